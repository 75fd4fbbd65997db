/* The processes, threads, timers and functions that moved most. Two captures are rarely of one
 * length, so each is compared as a rate or a share, never as a total. */
#include <math.h>

#include "base/order.h"
#include "stages/analyze/compare/compare.h"
#include "stages/analyze/module.h"
#include "stages/analyze/ranking_chart.h"
#include "stages/store/model/issue.h"
#include "stages/store/results/table.h"

/* A timer that only waits takes up whatever time is left over, and would hide the work. */
#define WAITS                                                                                      \
    "(timer NOT LIKE '%install%' AND (timer LIKE '%wait%' OR timer LIKE '%stall%' OR timer LIKE "  \
    "'%sleep%' OR timer LIKE '%poll%' OR timer LIKE '%idle time%' OR timer LIKE '%idle' OR timer " \
    "LIKE '%LookingForWork%'))"
#define TIMERS(cost) "SELECT timer, " cost ", count, total FROM timers WHERE "
#define SELF_TIMES TIMERS("coalesce(self, total)")
#define MAIN_EVENT "SELECT event FROM hotspots LIMIT 1"

typedef struct {
    const char *section;
    const char *title;
    const char *subject;
    const char *label; /* of the cost */
    const char *sql;   /* a name, its cost and, for timers, its calls and total time */
    const char *unit;  /* NULL for timers, which are scaled */
} Kind;

static const Kind threads = {
    "threads", "Threads, by change in load (100% is one core)",          "thread",
    "Load",    "SELECT process || '/' || thread, load FROM thread_load", "%"};
static const Kind processes = {"processes",
                               "Processes, by change in load (100% is one core)",
                               "process",
                               "Load",
                               "SELECT process, load FROM app_load",
                               "%"};
static const Kind functions = {"functions",
                               "Functions, by change in share of the samples",
                               "function",
                               "Share",
                               "SELECT function, self FROM hotspots WHERE event = (" MAIN_EVENT ")",
                               "%"};
static const Kind by_self_time[] = {
    {"timers", "Timers, by change in self time", "timer", "Self time", SELF_TIMES "NOT " WAITS},
    {"waits", "Timers that wait, by change in self time", "timer", "Self time", SELF_TIMES WAITS},
};
static const Kind by_total_time[] = {
    {"timers", "Timers, by change in total time", "timer", "Total time",
     TIMERS("total") "NOT " WAITS},
    {"waits", "Timers that wait, by change in total time", "timer", "Total time",
     TIMERS("total") WAITS},
};

typedef struct {
    char *name;
    double cost[SIDES];
    double calls[SIDES];
    double total[SIDES];
} Mover;

static void mover_free(gpointer mover) {
    g_free(((Mover *)mover)->name);
    g_free(mover);
}

static double change_of(const Mover *mover) {
    return mover->cost[AFTER] - mover->cost[BEFORE];
}

static int most_moved_first(gconstpointer a, gconstpointer b) {
    return ORDER(fabs(change_of(*(Mover *const *)b)), fabs(change_of(*(Mover *const *)a)));
}

static gboolean both_have(const Side *sides, const char *table) {
    const char *sql = "SELECT 1 FROM view_table WHERE name = ?";
    return database_int(sides[BEFORE].database, sql, table) &&
           database_int(sides[AFTER].database, sql, table);
}

/* The overall value if it is of the capture that the timers are, and covers it; else 0. */
static double beside_timers(const Side *side, const char *name) {
    const Metric *metric = side_metric(side, name, "");
    /* A fingerprint starts with the source's format. */
    return metric && metric->coverage >= USABLE_COVERAGE &&
                   database_int(side->database,
                                "SELECT 1 FROM metric WHERE name = 'timer.total' AND "
                                "instr(fingerprint, substr(?1, 1, instr(?1, ';'))) = 1",
                                metric->fingerprint)
               ? metric->value
               : 0;
}

static double frames_of(const Side *side) {
    gint64 ticks =
        database_int(side->database, "SELECT count FROM timers WHERE timer = 'FEngineLoop::Tick'");
    return ticks ? (double)ticks : beside_timers(side, "frames.count");
}

static double seconds_of(const Side *side) {
    return beside_timers(side, "trace.duration");
}

/* What timers are divided by: the first that both sides have. Returns their unit. */
static const char *choose_divisors(const Side *sides, double *divisors) {
    static const struct {
        double (*measure)(const Side *side);
        const char *unit;
    } choices[] = {{frames_of, "ms/frame"}, {seconds_of, "ms/s"}};
    for (guint i = 0; i < G_N_ELEMENTS(choices); i++) {
        double before = choices[i].measure(&sides[BEFORE]);
        double after = choices[i].measure(&sides[AFTER]);
        if (before > 0 && after > 0) {
            divisors[BEFORE] = before;
            divisors[AFTER] = after;
            return choices[i].unit;
        }
    }
    return "ms";
}

static GPtrArray *find_movers(const Side *sides, const Kind *kind, const double *divisors) {
    GPtrArray *movers = g_ptr_array_new_with_free_func(mover_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (int side = BEFORE; side < SIDES; side++) {
        g_autoptr(Query) rows = database_query(sides[side].database, kind->sql);
        while (database_next(sides[side].database, rows)) {
            const char *name = query_text(rows, 0);
            if (!name || sqlite3_column_double(rows, 1) == 0)
                continue;
            Mover *mover = g_hash_table_lookup(by_name, name);
            if (!mover) {
                mover = g_new0(Mover, 1);
                mover->name = g_strdup(name);
                g_hash_table_insert(by_name, mover->name, mover);
                g_ptr_array_add(movers, mover);
            }
            mover->cost[side] += sqlite3_column_double(rows, 1) / divisors[side];
            if (!kind->unit) {
                mover->calls[side] += query_double(rows, 2) / divisors[side];
                mover->total[side] += query_double(rows, 3) / divisors[side];
            }
        }
    }
    g_ptr_array_sort(movers, most_moved_first);
    return movers;
}

static void add_table(Database *database, const Kind *kind, const char *unit,
                      const GPtrArray *movers) {
    const char *per = unit + strcspn(unit, "/");
    const Column columns[] = {{kind->subject, COLUMN_TEXT}, {"before", COLUMN_REAL, unit},
                              {"after", COLUMN_REAL, unit}, {"change", COLUMN_REAL, unit},
                              {"factor", COLUMN_REAL},      {0}};
    g_autofree char *calls = g_strconcat("calls", per, NULL);
    const Column timer_columns[] = {{"calls_before", COLUMN_REAL, calls},
                                    {"calls_after", COLUMN_REAL, calls},
                                    {"total_before", COLUMN_REAL, unit},
                                    {"total_after", COLUMN_REAL, unit},
                                    {0}};
    g_autoptr(Table) table =
        table_new(database, kind->section, kind->section, kind->title, TABLE_RANKED);
    table_add_columns(table, columns);
    if (!kind->unit)
        table_add_columns(table, timer_columns);
    for (guint i = 0; i < movers->len; i++) {
        const Mover *mover = movers->pdata[i];
        const double values[] = {
            mover->cost[BEFORE],
            mover->cost[AFTER],
            change_of(mover),
            mover->cost[BEFORE] ? mover->cost[AFTER] / mover->cost[BEFORE] : NAN,
            mover->calls[BEFORE],
            mover->calls[AFTER],
            mover->total[BEFORE],
            mover->total[AFTER]};
        table_put_text(table, mover->name);
        for (guint j = 0; j < G_N_ELEMENTS(values) / (kind->unit ? 2 : 1); j++)
            table_put_real(table, values[j]);
    }
}

static Chart *chart_of(const Kind *kind, const char *unit, const GPtrArray *movers) {
    Chart *chart = ranking_chart_new(kind->section, kind->title, kind->label, unit, movers->len);
    for (int side = BEFORE; side < SIDES; side++)
        chart_new_series(chart, side_names[side], SERIES_LINE);
    for (guint i = 0; i < movers->len; i++) {
        const Mover *mover = movers->pdata[i];
        ranking_chart_add(chart, mover->name, mover->cost);
    }
    return chart;
}

/* An engine's frame is the number that everything else is weighed against. */
static void add_frame_time(Comparison *comparison) {
    static const Column columns[] = {{"timer", COLUMN_TEXT},
                                     {"before", COLUMN_REAL, "ms/frame"},
                                     {"after", COLUMN_REAL, "ms/frame"},
                                     {"frames_before", COLUMN_INT},
                                     {"frames_after", COLUMN_INT},
                                     {0}};
    const Metric *totals[SIDES];
    for (int side = BEFORE; side < SIDES; side++)
        if (!(totals[side] =
                  side_metric(&comparison->sides[side], "timer.total", "FEngineLoop::Tick")))
            return;
    g_autoptr(Table) table = table_new(comparison->store->database, "frame_time", "frame_time",
                                       "The engine's frame", TABLE_RANKED);
    table_add_columns(table, columns);
    table_put_text(table, totals[BEFORE]->scope);
    for (int side = BEFORE; side < SIDES; side++)
        table_put_real(table, totals[side]->value / frames_of(&comparison->sides[side]));
    for (int side = BEFORE; side < SIDES; side++)
        table_put_int(table, (gint64)frames_of(&comparison->sides[side]));
}

static void add_movers(Comparison *comparison, const Kind *kind) {
    double divisors[SIDES] = {1, 1};
    const char *unit = kind->unit ? kind->unit : choose_divisors(comparison->sides, divisors);
    g_autoptr(GPtrArray) movers = find_movers(comparison->sides, kind, divisors);
    if (!movers->len)
        return;
    add_table(comparison->store->database, kind, unit, movers);
    comparison_add_chart(comparison, kind->section, chart_of(kind, unit, movers));
}

static void add_timers(Comparison *comparison) {
    gboolean both_have_self = TRUE;
    for (int side = BEFORE; side < SIDES; side++)
        both_have_self &=
            database_int(comparison->sides[side].database, "SELECT count(self) FROM timers") > 0;
    for (guint i = 0; i < G_N_ELEMENTS(by_self_time); i++)
        add_movers(comparison, both_have_self ? &by_self_time[i] : &by_total_time[i]);
}

static void add_functions(Comparison *comparison) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(64);
    const char *events[SIDES];
    for (int side = BEFORE; side < SIDES; side++) {
        Database *database = comparison->sides[side].database;
        g_autoptr(Query) event = database_query(database, MAIN_EVENT);
        events[side] = database_next(database, event) ? query_keep(event, 0, texts) : "";
    }
    if (!g_str_equal(events[BEFORE], events[AFTER]))
        store_add_issue(comparison->store, ISSUE_UNSUPPORTED, "",
                        "functions are compared by their share of %s before, and of %s after",
                        events[BEFORE], events[AFTER]);
    add_movers(comparison, &functions);
}

void compare_movers(Comparison *comparison) {
    const Side *sides = comparison->sides;
    add_frame_time(comparison);
    if (both_have(sides, "thread_load"))
        add_movers(comparison, &threads);
    if (both_have(sides, "app_load"))
        add_movers(comparison, &processes);
    if (both_have(sides, "timers"))
        add_timers(comparison);
    if (both_have(sides, "hotspots"))
        add_functions(comparison);
}
