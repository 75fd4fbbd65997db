/* The processes, threads, timers, functions and subsystems that moved most. Two captures are rarely
 * of one length, so each is compared as a rate or a share, never as a total. Repeats are averaged.
 */
#include <math.h>

#include "base/order.h"
#include "base/short_names.h"
#include "stages/analyze/analysis.h"
#include "stages/analyze/compare/compare.h"
#include "stages/analyze/compare/lengths.h"
#include "stages/analyze/module.h"
#include "stages/analyze/ranking_chart.h"
#include "stages/store/model/issue.h"
#include "stages/store/results/metric_title.h"
#include "stages/store/results/table.h"

/* A timer that only waits takes up whatever time is left over, and would hide the work. */
#define WAITS                                                                                      \
    "(timer NOT LIKE '%install%' AND (timer LIKE '%wait%' OR timer LIKE '%stall%' OR timer LIKE "  \
    "'%sleep%' OR timer LIKE '%poll%' OR timer LIKE '%idle time%' OR timer LIKE '%idle' OR timer " \
    "LIKE '%LookingForWork%'))"
#define TIMERS(cost) "SELECT timer, " cost ", count, total FROM timers WHERE "
#define SELF_TIMES TIMERS("coalesce(self, total)")
#define MAIN_EVENT "SELECT event FROM hotspots LIMIT 1"

/* Put before a Kind's SQL, these stand in for a run's tables with the metrics of the phase ?1. */
#define FIGURE(metric) "max(iif(name = '" metric "', value, NULL))"
#define TABLES_OF_PHASE                                                                            \
    "WITH own AS (SELECT * FROM phase_metric WHERE phase = ?1),"                                   \
    " app_load AS (SELECT scope AS process, value AS load FROM own WHERE name = 'app_load.avg'),"  \
    " thread_load AS (SELECT substr(scope, 1, instr(scope, '/') - 1) AS process,"                  \
    " substr(scope, instr(scope, '/') + 1) AS thread,"                                             \
    " value / 10 / (SELECT value FROM own WHERE name = 'trace.duration') AS load"                  \
    " FROM own WHERE name = 'thread_load.time'),"                                                  \
    " hotspots AS (SELECT '' AS event, scope AS function, value AS self FROM own"                  \
    " WHERE name = 'samples.self'),"                                                               \
    " timers AS (SELECT scope AS timer, " FIGURE("timer.count") " AS count, " FIGURE(              \
        "timer.total") " AS total, " FIGURE("timer.self") " AS self FROM own WHERE name GLOB "     \
                                                          "'timer.*' GROUP BY 1) "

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
static const Kind subsystems = {"subsystems",
                                "Subsystems, by change in mean power",
                                "subsystem",
                                "Power",
                                "SELECT subsystem, power FROM energy_subsystems",
                                "mW"};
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
    double cutoffs; /* of the runs that list it; see Tally */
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

/* The overall value if it is of the capture that the timers are, and covers it; else 0. */
static double beside_timers(const ComparedRun *run, const char *name) {
    const Metric *metric = compared_metric(run, name, "");
    /* A fingerprint starts with the source's format. */
    return metric && metric->coverage >= USABLE_COVERAGE &&
                   database_int(run->database,
                                "SELECT 1 FROM metric WHERE name = 'timer.total' AND "
                                "instr(fingerprint, substr(?1, 1, instr(?1, ';'))) = 1",
                                metric->fingerprint)
               ? metric->value
               : 0;
}

static double frames_of(const ComparedRun *run) {
    return engine_ticks(run) ? engine_ticks(run) : beside_timers(run, "frames.count");
}

static double seconds_of(const ComparedRun *run) {
    return beside_timers(run, "trace.duration");
}

static double one(G_GNUC_UNUSED const ComparedRun *run) {
    return 1;
}

/* What a run's costs are divided by. */
typedef struct {
    double (*measure)(const ComparedRun *run);
    const char *unit;
} Divisor;

static gboolean all_have(const Side *sides, double (*measure)(const ComparedRun *run)) {
    for (int side = BEFORE; side < SIDES; side++)
        for (guint i = 0; i < sides[side].runs->len; i++)
            if (measure(side_run(&sides[side], i)) <= 0)
                return FALSE;
    return TRUE;
}

static Divisor divisor_for_timers(const Side *sides) {
    if (all_have(sides, frames_of))
        return (Divisor){frames_of, "ms/frame"};
    return all_have(sides, seconds_of) ? (Divisor){seconds_of, "ms/s"} : (Divisor){one, "ms"};
}

typedef struct {
    const Kind *kind;
    GPtrArray *movers;
    GHashTable *by_name;
    double cutoffs; /* the sum, over runs that list only their largest, of the least cost listed */
} Tally;

/* How much a name that the run does not list may have cost. */
static double cutoff_of(const Kind *kind, const ComparedRun *run) {
    if (!run->lone_phase)
        return 0;
    g_autofree char *sql =
        g_strconcat(TABLES_OF_PHASE, kind->sql, " ORDER BY 2 DESC LIMIT 1 OFFSET ?2", NULL);
    g_autoptr(Query) row = database_query(run->database, sql, run->lone_phase, TOP_SCOPES - 1);
    return database_next(run->database, row) ? sqlite3_column_double(row, 1) : 0;
}

static void tally_run(Tally *tally, const ComparedRun *run, int side, double divisor) {
    Database *database = run->database;
    double cutoff = cutoff_of(tally->kind, run) / divisor;
    tally->cutoffs += cutoff;
    g_autofree char *sql = g_strconcat(TABLES_OF_PHASE, tally->kind->sql, NULL);
    g_autoptr(Query) rows = run->lone_phase ? database_query(database, sql, run->lone_phase)
                                            : database_query(database, tally->kind->sql);
    while (database_next(database, rows)) {
        const char *name = query_text(rows, 0);
        if (!name || sqlite3_column_double(rows, 1) == 0)
            continue;
        Mover *mover = g_hash_table_lookup(tally->by_name, name);
        if (!mover) {
            mover = g_new0(Mover, 1);
            mover->name = g_strdup(name);
            g_hash_table_insert(tally->by_name, mover->name, mover);
            g_ptr_array_add(tally->movers, mover);
        }
        mover->cutoffs += cutoff;
        mover->cost[side] += sqlite3_column_double(rows, 1) / divisor;
        if (!tally->kind->unit) {
            mover->calls[side] += query_double(rows, 2) / divisor;
            mover->total[side] += query_double(rows, 3) / divisor;
        }
    }
}

static GPtrArray *find_movers(const Side *sides, const Kind *kind, Divisor divisor) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    Tally tally = {kind, g_ptr_array_new_with_free_func(mover_free), by_name};
    for (int side = BEFORE; side < SIDES; side++) {
        for (guint i = 0; i < sides[side].runs->len; i++) {
            const ComparedRun *run = side_run(&sides[side], i);
            tally_run(&tally, run, side, divisor.measure(run) * sides[side].runs->len);
        }
    }
    /* A name at the edge of a list only seems to come or go. */
    const double most_doubt = 0.1;
    for (guint i = tally.movers->len; i-- > 0;) {
        const Mover *mover = tally.movers->pdata[i];
        if (tally.cutoffs - mover->cutoffs > most_doubt * fabs(change_of(mover)))
            g_ptr_array_remove_index(tally.movers, i);
    }
    g_ptr_array_sort(tally.movers, most_moved_first);
    return tally.movers;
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
        chart_new_series(chart, side_words[side], SERIES_LINE);
    for (guint i = 0; i < movers->len; i++) {
        const Mover *mover = movers->pdata[i];
        ranking_chart_add(chart, mover->name, mover->cost);
    }
    return chart;
}

static double engine_time(const ComparedRun *run) {
    const Metric *total = compared_metric(run, "timer.total", ENGINE_TICK);
    return total ? total->value : 0;
}

static double mean_of(const Side *side, double (*measure)(const ComparedRun *run)) {
    double sum = 0;
    for (guint i = 0; i < side->runs->len; i++)
        sum += measure(side_run(side, i));
    return sum / side->runs->len;
}

/* An engine's frame is the number that everything else is weighed against. */
static void add_frame_time(Comparison *comparison) {
    static const Column columns[] = {{"timer", COLUMN_TEXT},
                                     {"before", COLUMN_REAL, "ms/frame"},
                                     {"after", COLUMN_REAL, "ms/frame"},
                                     {"frames_before", COLUMN_INT},
                                     {"frames_after", COLUMN_INT},
                                     {0}};
    const Side *sides = comparison->sides;
    if (!all_have(sides, engine_ticks) || !all_have(sides, engine_time))
        return;
    g_autoptr(Table) table = table_new(comparison->store->database, "frame_time", "frame_time",
                                       "The engine's frame", TABLE_RANKED);
    table_add_columns(table, columns);
    table_put_text(table, ENGINE_TICK);
    for (int side = BEFORE; side < SIDES; side++)
        table_put_real(table,
                       mean_of(&sides[side], engine_time) / mean_of(&sides[side], engine_ticks));
    for (int side = BEFORE; side < SIDES; side++)
        table_put_int(table, llround(mean_of(&sides[side], engine_ticks)));
}

static Divisor divisor_for(const Side *sides, const Kind *kind) {
    return kind->unit ? (Divisor){one, kind->unit} : divisor_for_timers(sides);
}

static void add_movers(Comparison *comparison, const Kind *kind) {
    Divisor divisor = divisor_for(comparison->sides, kind);
    g_autoptr(GPtrArray) movers = find_movers(comparison->sides, kind, divisor);
    if (!movers->len)
        return;
    add_table(comparison->store->database, kind, divisor.unit, movers);
    comparison_add_chart(comparison, kind->section, chart_of(kind, divisor.unit, movers));
}

static double self_times_of(const ComparedRun *run) {
    return (double)database_int(run->database, "SELECT count(self) FROM timers");
}

/* Those that work, then those that wait. */
static const Kind *timer_kinds(const Side *sides) {
    return all_have(sides, self_times_of) ? by_self_time : by_total_time;
}

static void add_timers(Comparison *comparison) {
    for (guint i = 0; i < G_N_ELEMENTS(by_self_time); i++)
        add_movers(comparison, &timer_kinds(comparison->sides)[i]);
}

static void add_functions(Comparison *comparison) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(64);
    const char *events[SIDES];
    for (int side = BEFORE; side < SIDES; side++) {
        Database *database = comparison->sides[side].typical->database;
        g_autoptr(Query) event = database_query(database, MAIN_EVENT);
        events[side] = database_next(database, event) ? query_keep(event, 0, texts) : "";
    }
    if (!g_str_equal(events[BEFORE], events[AFTER]))
        store_add_issue(comparison->store, ISSUE_UNSUPPORTED, "",
                        "functions are compared by their share of %s before, and of %s after",
                        events[BEFORE], events[AFTER]);
    add_movers(comparison, &functions);
}

static double subsystems_of(const ComparedRun *run) {
    return (double)database_int(run->database,
                                "SELECT count() FROM metric WHERE name = 'power.subsystem'");
}

char *comparison_power_movers(const Comparison *comparison) {
    enum { MOST_NAMED = 3 };
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) movers = all_have(comparison->sides, subsystems_of)
                                      ? find_movers(comparison->sides, &subsystems, (Divisor){one})
                                      : NULL;
    for (guint i = 0; movers && i < MIN(movers->len, MOST_NAMED); i++) {
        const Mover *mover = movers->pdata[i];
        g_string_append_printf(text, "%s%s %+.0f mW", i ? ", " : "", mover->name, change_of(mover));
    }
    return g_string_free(text, FALSE);
}

static void append_top_mover(GString *text, const Side *sides, const Kind *kind) {
    enum { NAME_LETTERS = 48 };
    Divisor divisor = divisor_for(sides, kind);
    g_autoptr(GPtrArray) movers = find_movers(sides, kind, divisor);
    const Mover *top = movers->len ? movers->pdata[0] : NULL;
    if (!top || fabs(change_of(top)) <= top->cost[BEFORE] * SMALL_CHANGE_PERCENT / 100)
        return;
    g_autofree char *name = short_name(top->name, NAME_LETTERS);
    g_autofree char *before = value_beside(top->cost[BEFORE], top->cost[AFTER], divisor.unit);
    g_autofree char *after = value_beside(top->cost[AFTER], top->cost[BEFORE], divisor.unit);
    g_string_append_printf(text, "%s%s %s (%s → %s)", text->len ? " and " : "", kind->subject, name,
                           before, after);
}

char *comparison_work_movers(const Comparison *comparison) {
    const Side *sides = comparison->sides;
    GString *text = g_string_new(NULL);
    if (sides_have(sides, "thread_load"))
        append_top_mover(text, sides, &threads);
    if (sides_have(sides, "timers"))
        append_top_mover(text, sides, timer_kinds(sides));
    else if (sides_have(sides, "hotspots"))
        append_top_mover(text, sides, &functions);
    return g_string_free(text, FALSE);
}

void compare_movers(Comparison *comparison) {
    const Side *sides = comparison->sides;
    add_frame_time(comparison);
    if (sides_have(sides, "thread_load"))
        add_movers(comparison, &threads);
    if (sides_have(sides, "app_load"))
        add_movers(comparison, &processes);
    if (sides_have(sides, "timers"))
        add_timers(comparison);
    if (sides_have(sides, "hotspots"))
        add_functions(comparison);
    if (all_have(sides, subsystems_of))
        add_movers(comparison, &subsystems);
}
