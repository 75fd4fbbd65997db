#include "stages/analyze/pmu/count_tables.h"

static void put_cpu(Table *table, int cpu) {
    if (cpu == ANY_CPU)
        table_put_text(table, NULL);
    else
        table_put_int(table, cpu);
}

static void kept_share(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values) {
    Interval time = {sqlite3_value_int64(values[0]), sqlite3_value_int64(values[1])};
    sqlite3_result_double(context, tallies_kept_share(sqlite3_user_data(context), time));
}

static void add_threads(Analysis *analysis, const Tallies *tallies) {
    static const Column columns[] = {{"event", COLUMN_TEXT},      {"thread", COLUMN_TEXT},
                                     {"total", COLUMN_REAL},      {"unit", COLUMN_TEXT},
                                     {"share", COLUMN_REAL, "%"}, {0}};
    Database *database = analysis->store->database;
    sqlite3_create_function(database_handle(database), "kept_share", 2, SQLITE_UTF8,
                            (gpointer)tallies, kept_share, NULL, NULL);
    g_autoptr(Table) table =
        analysis_new_table(analysis, "threads", "Events by thread", TABLE_RANKED);
    table_add_columns(table, columns);
    g_autoptr(Query) rows = database_query(
        database,
        "SELECT event, thread, total, unit, 100 * total / sum(total) OVER events FROM"
        " (SELECT event, thread, sum(count * kept_share(ts, ts + dur)) AS total, unit,"
        "  min(rowid) AS first FROM counted_event WHERE source = ? AND thread NOTNULL"
        "  GROUP BY event, thread) WHERE total > 0"
        " WINDOW events AS (PARTITION BY event) ORDER BY min(first) OVER events, total DESC, "
        "thread",
        tallies->source->id);
    while (database_next(database, rows)) {
        table_put_text(table, query_text(rows, 0));
        table_put_text(table, query_text(rows, 1));
        table_put_real(table, query_double(rows, 2));
        table_put_text(table, query_text(rows, 3));
        table_put_real(table, query_double(rows, 4));
    }
}

void count_tables_add_totals(Analysis *analysis, const Tallies *tallies) {
    static const Column columns[] = {{"event", COLUMN_TEXT},
                                     {"cpu", COLUMN_INT},
                                     {"total", COLUMN_REAL},
                                     {"estimate", COLUMN_REAL},
                                     {"unit", COLUMN_TEXT},
                                     {"per_second", COLUMN_REAL},
                                     {"min_running", COLUMN_REAL, "%"},
                                     {0}};
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "Counted events", TABLE_RANKED);
    table_add_columns(table, columns);
    g_autoptr(GPtrArray) all = tallies_list(tallies);
    for (int of_cpus = FALSE; of_cpus <= TRUE; of_cpus++) {
        for (guint i = 0; i < all->len; i++) {
            const Tally *tally = all->pdata[i];
            if ((tally->cpu != ANY_CPU) != of_cpus)
                continue;
            table_put_text(table, tally->event);
            put_cpu(table, tally->cpu);
            table_put_real(table, tally->count);
            table_put_real(table, tally->estimate);
            table_put_text(table, tally->unit);
            table_put_real(table, per_second(tally->estimate, tally->whole->listed_ns));
            table_put_real(table, tally->running * 100);
        }
    }
    add_threads(analysis, tallies);
}

static const TallyPoint *point_at(const Tally *tally, guint index) {
    return index < tally->points->len ? &g_array_index(tally->points, TallyPoint, index) : NULL;
}

/* Steps through the points of several tallies together. */
typedef struct {
    const GPtrArray *tallies;
    guint *next; /* for each tally */
    Interval time;
} Walk;

/* The tally's point in the current interval, or NULL. */
static const TallyPoint *walk_point(const Walk *walk, guint index) {
    const TallyPoint *point = point_at(walk->tallies->pdata[index], walk->next[index]);
    return point && point->time.end_ns == walk->time.end_ns ? point : NULL;
}

static gboolean walk_next(Walk *walk) {
    const TallyPoint *earliest = NULL;
    for (guint i = 0; i < walk->tallies->len; i++) {
        walk->next[i] += walk_point(walk, i) != NULL;
        const TallyPoint *point = point_at(walk->tallies->pdata[i], walk->next[i]);
        if (point && (!earliest || point->time.end_ns < earliest->time.end_ns))
            earliest = point;
    }
    if (earliest)
        walk->time = earliest->time;
    return earliest != NULL;
}

static void add_rates(Analysis *analysis, const Tallies *tallies) {
    g_autoptr(Table) table = analysis_new_table(analysis, "rates", "Event rates", TABLE_SERIES);
    table_add_column(table, "time", COLUMN_REAL, "s");
    for (guint i = 0; i < tallies->events->len; i++) {
        const Tally *tally = tallies->events->pdata[i];
        g_autofree char *unit = g_strconcat(tally->unit, "/s", NULL);
        table_add_column(table, tally->name, COLUMN_REAL, unit);
    }
    g_autofree guint *next = g_new0(guint, tallies->events->len);
    for (Walk walk = {tallies->events, next, INTERVAL_NONE}; walk_next(&walk);) {
        table_put_real(table, span_seconds(tallies->span, walk.time.end_ns));
        for (guint i = 0; i < tallies->events->len; i++) {
            const TallyPoint *point = walk_point(&walk, i);
            table_put_real(table, point ? tally_point_rate(point) : NAN);
        }
    }
}

static void add_intervals(Analysis *analysis, const Tallies *tallies) {
    static const Column columns[] = {{"timestamp", COLUMN_INT, "ns"},
                                     {"duration", COLUMN_INT, "ns"},
                                     {"event", COLUMN_TEXT},
                                     {"cpu", COLUMN_INT},
                                     {"count", COLUMN_REAL},
                                     {"estimate", COLUMN_REAL},
                                     {0}};
    g_autoptr(Table) table =
        analysis_new_table(analysis, "intervals", "Counts by interval and CPU", TABLE_DETAIL);
    table_add_columns(table, columns);
    g_autoptr(GPtrArray) all = tallies_list(tallies);
    for (guint i = 0; i < all->len; i++) {
        const Tally *tally = all->pdata[i];
        const TallyPoint *point = NULL;
        for (guint j = 0; (point = point_at(tally, j)); j++) {
            table_put_int(table, point->time.end_ns);
            table_put_int(table, interval_length(point->time));
            table_put_text(table, tally->event);
            put_cpu(table, tally->cpu);
            table_put_real(table, point->count);
            table_put_real(table, point->estimate);
        }
    }
}

void count_tables_add_series(Analysis *analysis, const Tallies *tallies) {
    add_rates(analysis, tallies);
    add_intervals(analysis, tallies);
}
