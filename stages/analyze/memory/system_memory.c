#include "stages/analyze/memory/system_memory.h"

#include "stages/analyze/time/time_chart.h"
#include "stages/store/model/events.h"
#include "stages/store/model/memory.h"

/* Makes a track of one line of /proc/meminfo, so that Steps can walk it. */
static void read_meminfo(const Source *source, const char *name, Track *track) {
    spool_init(&track->samples, source->store->scratch, sizeof(TrackValue));
    g_auto(SpoolCursor) cursor = spool_cursor(source_events(source, &meminfo_events));
    double last = NAN;
    for (const MeminfoChange *change; (change = spool_next(&cursor));)
        if (g_str_equal(change->name, name))
            track_add(track, change->ts_ns, last = (double)change->kib);
    if (!isnan(last))
        track_add(track, source->memory->meminfo_time.end_ns, last);
}

static void free_line(Track *track) {
    spool_clear(&track->samples);
    g_free(track);
}

DEFINE_CACHE(Track, cached_line, free_line)

static const char available_line[] = "MemAvailable";

static const Track *meminfo_line(Analysis *analysis, const Source *source, const char *name) {
    CacheKey key = {name, source->id};
    Track *track = cached_line_find(analysis->cache, key);
    if (!track)
        read_meminfo(source, name,
                     track = cached_line_keep(analysis->cache, key, g_new0(Track, 1)));
    return track;
}

static double coverage_of(Analysis *analysis, const Source *source, gint64 known_ns) {
    gint64 whole_ns = analysis_span(analysis, source)->counted_ns;
    return whole_ns ? (double)known_ns / (double)whole_ns : 1;
}

static void measure_available(Analysis *analysis, const Source *source) {
    const Track *track = meminfo_line(analysis, source, available_line);
    g_autoptr(Span) span = analysis_span_over(analysis, source, track->samples.extent);
    double lowest = NAN;
    g_auto(Steps) steps = steps_of_track(span, track);
    while (steps_next(&steps))
        lowest = fmin(lowest, steps.value);
    g_auto(SpoolCursor) cursor = spool_cursor_within(&track->samples, span->kept);
    for (const TrackValue *reading; (reading = spool_next(&cursor));)
        lowest = fmin(lowest, reading->value);
    analysis_add_metric(analysis, source, "memory.available", "", lowest,
                        coverage_of(analysis, source, span->counted_ns));
}

/* The totals run on, so each stretch between two polls counts by the share of it in the span. */
static void measure_pressure(Analysis *analysis, const Source *source) {
    const Spool *stalls = source_events(source, &memory_stall_events);
    if (!stalls)
        return;
    g_autoptr(Span) span = analysis_span_over(analysis, source, stalls->extent);
    Average some = AVERAGE_EMPTY;
    Average full = AVERAGE_EMPTY;
    MemoryStall last = {TIME_LIMIT_NS};
    g_auto(SpoolCursor) cursor = spool_cursor(stalls);
    for (const MemoryStall *stall; (stall = spool_next(&cursor)); last = *stall) {
        Interval time = {last.ts_ns, stall->ts_ns};
        gint64 counted_ns = interval_length(time) ? span_counted_ns(span, time) : 0;
        if (!counted_ns || stall->some_ns < last.some_ns)
            continue;
        double awake_ns = (double)analysis_awake_ns(analysis, source, time);
        average_add(&some, 100 * (stall->some_ns - last.some_ns) / awake_ns, counted_ns);
        average_add(&full, 100 * (stall->full_ns - last.full_ns) / awake_ns, counted_ns);
    }
    double coverage = coverage_of(analysis, source, (gint64)some.known_ns);
    analysis_add_metric(analysis, source, "memory.pressure", "", average_mean(&some), coverage);
    analysis_add_metric(analysis, source, "memory.pressure", "full", average_mean(&full), coverage);
}

static const char *victim_name(const Analysis *analysis, const MemoryKill *kill) {
    ThreadId thread = task_thread_at(kill->victim, kill->ts_ns);
    ProcessId process = store_thread(analysis->store, thread)->process;
    return process == PROCESS_NONE ? store_thread_name(analysis->store, thread)
                                   : analysis_process_name(analysis, process);
}

/* lmkd writes its markers whatever categories are on, so any marker shows that they would be seen.
 */
static gboolean would_show_kills(const Source *source) {
    static const char *const signs[] = {"print", "tracing_mark_write", "lowmemory_kill", NULL};
    for (guint i = 0; i < source->events->len; i++) {
        const EventTally *tally = source->events->pdata[i];
        const char *name = names_text(source->store->names, tally->name);
        if (g_strv_contains(signs, name) || g_str_equal(name, "mark_victim"))
            return TRUE;
    }
    return source->memory->kills->len > 0;
}

static void measure_kills(Analysis *analysis, const Source *source) {
    const Span *span = analysis_span(analysis, source);
    const GArray *kills = source->memory->kills;
    if (!would_show_kills(source) || !span->kept->len)
        return;
    g_autoptr(GTree) counts = g_tree_new((GCompareFunc)strcmp);
    guint total = 0;
    for (guint i = 0; i < kills->len; i++) {
        const MemoryKill *kill = &g_array_index(kills, MemoryKill, i);
        if (!span_keeps(span, kill->ts_ns))
            continue;
        gpointer name = (gpointer)victim_name(analysis, kill);
        g_tree_insert(counts, name,
                      GUINT_TO_POINTER(GPOINTER_TO_UINT(g_tree_lookup(counts, name)) + 1));
        total++;
    }
    double coverage = analysis_recorded_share(analysis, source);
    analysis_add_metric(analysis, source, "memory.kills", "all", total, coverage,
                        .headline = total > 0);
    for (GTreeNode *node = g_tree_node_first(counts); node; node = g_tree_node_next(node))
        analysis_add_metric(analysis, source, "memory.kills", g_tree_node_key(node),
                            GPOINTER_TO_UINT(g_tree_node_value(node)), coverage);
    const char *app = analysis->options->app;
    if (app && !g_tree_lookup(counts, app))
        analysis_add_metric(analysis, source, "memory.kills", app, 0, coverage);
}

void system_memory_measure(Analysis *analysis, const Source *source) {
    measure_available(analysis, source);
    measure_pressure(analysis, source);
    measure_kills(analysis, source);
}

static void add_kill_table(Analysis *analysis, const Source *source) {
    static const Column columns[] = {{"time", COLUMN_REAL, "s"},  {"victim", COLUMN_TEXT},
                                     {"pid", COLUMN_INT},         {"oom_score", COLUMN_INT},
                                     {"rss", COLUMN_REAL, "MiB"}, {"killer", COLUMN_TEXT},
                                     {"reason", COLUMN_TEXT},     {0}};
    const Span *span = analysis_span(analysis, source);
    const GArray *kills = source->memory->kills;
    if (!kills->len)
        return;
    g_autoptr(Table) table =
        analysis_new_table(analysis, "kills", "Low-memory kills", TABLE_RANKED);
    table_add_columns(table, columns);
    for (guint i = 0; i < kills->len; i++) {
        const MemoryKill *kill = &g_array_index(kills, MemoryKill, i);
        if (!span_keeps(span, kill->ts_ns))
            continue;
        table_put_real(table, span_seconds(span, kill->ts_ns));
        table_put_text(table, victim_name(analysis, kill));
        table_put_int(table, kill->victim->tid);
        table_put_real(table, kill->oom_score == MEMORY_UNKNOWN ? NAN : (double)kill->oom_score);
        table_put_real(table, kill->rss_kib == MEMORY_UNKNOWN ? NAN : kill->rss_kib / 1024.0);
        table_put_text(table, kill->killer);
        table_put_text(table, kill->reason);
    }
}

static void mark_kills(Chart *chart, const Span *span, const GArray *kills) {
    Series *marks = chart_new_series(chart, "a kill", SERIES_MARKS);
    marks->alarming = TRUE;
    for (guint i = 0; i < kills->len; i++)
        if (span_keeps(span, g_array_index(kills, MemoryKill, i).ts_ns))
            series_add(marks, span_seconds(span, g_array_index(kills, MemoryKill, i).ts_ns), 0);
}

static void add_system_chart(Analysis *analysis, const Source *source) {
    static const struct {
        const char *line;
        const char *name;
    } lines[] = {{available_line, "available"}, {"MemFree", "free"}, {"SwapFree", "free swap"}};
    g_autoptr(Span) span = analysis_span_over(analysis, source, source->memory->meminfo_time);
    if (!span->counted_ns)
        return;
    Chart *chart =
        time_chart_new("memory_system", "Memory left on the device", span, "Memory", "MiB");
    chart->y[0].min = 0;
    time_chart_include(chart, analysis_span(analysis, source));
    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_auto(Steps) steps = steps_of_track(span, meminfo_line(analysis, source, lines[i].line));
        time_chart_add_steps(chart, lines[i].name, span, &steps, 1.0 / 1024);
    }
    mark_kills(chart, span, source->memory->kills);
    analysis_add_chart(analysis, chart);
}

void system_memory_present(Analysis *analysis, const Source *source) {
    add_kill_table(analysis, source);
    add_system_chart(analysis, source);
}
