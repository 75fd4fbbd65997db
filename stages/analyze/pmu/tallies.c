#include "stages/analyze/pmu/tallies.h"

#include "stages/analyze/analysis.h"

static void tally_free(gpointer data) {
    Tally *tally = data;
    if (!tally)
        return;
    g_free(tally->name);
    g_free(tally->event);
    g_free(tally->unit);
    g_ptr_array_unref(tally->cpus);
    g_array_unref(tally->points);
    g_free(tally);
}

static Tally *tally_new(const char *event, const char *unit, const Tally *whole, int cpu) {
    Tally *tally = g_new(Tally, 1);
    *tally = (Tally){
        .name = whole ? g_strdup_printf("%s(cpu%d)", event, cpu) : g_strdup(event),
        .event = g_strdup(event),
        .unit = g_strdup(unit),
        .cpu = cpu,
        .whole = whole ? whole : tally,
        .cpus = g_ptr_array_new_with_free_func(tally_free),
        .count = NAN,
        .estimate = NAN,
        .running = NAN,
        .points = g_array_new(FALSE, FALSE, sizeof(TallyPoint)),
    };
    return tally;
}

static void tallies_free(gpointer data) {
    Tallies *tallies = data;
    g_ptr_array_unref(tallies->events);
    g_free(tallies);
}

double tallies_kept_share(const Tallies *tallies, Interval time) {
    if (!tallies->span || !trim_is_set(tallies->trim))
        return 1;
    gint64 kept_ns = span_kept_ns(tallies->span, time);
    return kept_ns ? (double)kept_ns / (double)interval_length(time) : 0;
}

/* A row that was not counted adds nothing; one that cannot be scaled leaves no estimate. */
static void accumulate(double *count, double *estimate, TallyPoint point, double share) {
    if (isnan(point.count))
        return;
    if (isnan(*count))
        *count = *estimate = 0;
    *count += point.count * share;
    *estimate += point.estimate * share;
}

static void tally_add(Tally *tally, TallyPoint point, double share, double running) {
    accumulate(&tally->count, &tally->estimate, point, share);
    tally->running = fmin(tally->running, running);
    GArray *points = tally->points;
    TallyPoint *last = points->len ? &g_array_index(points, TallyPoint, points->len - 1) : NULL;
    if (last && last->time.end_ns == point.time.end_ns) {
        accumulate(&last->count, &last->estimate, point, 1);
        return;
    }
    g_array_append_val(points, point);
    tally->listed_ns += llround((double)interval_length(point.time) * share);
}

static Tally *core_of(Tally *whole, int cpu) {
    if ((guint)cpu >= whole->cpus->len)
        g_ptr_array_set_size(whole->cpus, cpu + 1);
    if (!whole->cpus->pdata[cpu])
        whole->cpus->pdata[cpu] = tally_new(whole->event, whole->unit, whole, cpu);
    return whole->cpus->pdata[cpu];
}

static GHashTable *load_events(Tallies *tallies, Database *database) {
    GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Query) rows =
        database_query(database,
                       "SELECT event, max(unit) FROM counted_event WHERE source = ?"
                       " GROUP BY event ORDER BY min(rowid)",
                       tallies->source->id);
    while (database_next(database, rows)) {
        Tally *tally = tally_new(query_text(rows, 0), query_text(rows, 1), NULL, ANY_CPU);
        g_ptr_array_add(tallies->events, tally);
        g_hash_table_insert(by_name, tally->event, tally);
    }
    return by_name;
}

static void load(Tallies *tallies, Database *database) {
    g_autoptr(GHashTable) by_name = load_events(tallies, database);
    g_autoptr(Query) rows =
        database_query(database,
                       "SELECT ts, ts + dur, count, estimate, event, ifnull(cpu, -1),"
                       " running FROM counted_event WHERE source = ? ORDER BY rowid",
                       tallies->source->id);
    while (database_next(database, rows)) {
        TallyPoint point = {{sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1)},
                            query_double(rows, 2),
                            query_double(rows, 3)};
        double share = tallies_kept_share(tallies, point.time);
        if (share == 0)
            continue;
        Tally *whole = g_hash_table_lookup(by_name, query_text(rows, 4));
        int cpu = sqlite3_column_int(rows, 5);
        tally_add(whole, point, share, query_double(rows, 6));
        if (cpu != ANY_CPU)
            tally_add(core_of(whole, cpu), point, share, query_double(rows, 6));
        tallies->duration_ns = MAX(tallies->duration_ns, whole->listed_ns);
    }
}

DEFINE_CACHE(Tallies, cached_tallies, tallies_free)

const Tallies *tallies_get(Analysis *analysis) {
    Tallies *tallies = cached_tallies_find(analysis->phase->cache, CACHE_ONLY);
    if (tallies)
        return tallies;
    const Source *source = analysis_source_of_rows(analysis, "SELECT source FROM counted_event");
    if (!source)
        return NULL;
    tallies = g_new(Tallies, 1);
    *tallies = (Tallies){
        .source = source,
        .trim = &analysis->phase->trim,
        .span = interval_exists(source->extent) ? analysis_span(analysis, source) : NULL,
        .events = g_ptr_array_new_with_free_func(tally_free),
    };
    load(tallies, analysis->store->database);
    return cached_tallies_keep(analysis->phase->cache, CACHE_ONLY, tallies);
}

const Tally *tally_on_cpu(const Tally *whole, int cpu) {
    if (cpu == ANY_CPU)
        return whole;
    return (guint)cpu < whole->cpus->len ? whole->cpus->pdata[cpu] : NULL;
}

GPtrArray *tallies_list(const Tallies *tallies) {
    GPtrArray *list = g_ptr_array_new();
    for (guint i = 0; i < tallies->events->len; i++) {
        const Tally *whole = tallies->events->pdata[i];
        for (int cpu = ANY_CPU; cpu < (int)whole->cpus->len; cpu++) {
            const Tally *tally = tally_on_cpu(whole, cpu);
            if (tally && !isnan(tally->count))
                g_ptr_array_add(list, (gpointer)tally);
        }
    }
    return list;
}
