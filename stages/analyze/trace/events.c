/* events: how long the trace is, and how often each kernel event occurred. */
#include <math.h>

#include "base/order.h"
#include "stages/analyze/ranking_chart.h"
#include "stages/analyze/time/span.h"
#include "stages/store/model/events.h"

static const MetricInfo metrics[] = {
    {"trace.duration", "s", BETTER_NEITHER, OVERALL_EMPTY, "none", "The span, suspend included",
     .headline = TRUE,
     .role = {.watch = WATCH_OVERALL, .watch_floor = 0.05, .cause = CAUSE_CONDITION}},
    {"event.count", "", BETTER_NEITHER, OVERALL_NONE, "event name",
     "Kernel events in the file, or inside the trim",
     .role = {.growth = GROWTH_TOTAL, .absence = ABSENCE_ZERO}},
    {0},
};

typedef struct {
    const char *name;
    const Source *source;
    gint64 count;
    gint64 counted_ns;
    double coverage;
} Total;

static void add_duration(Analysis *analysis) {
    const Source *source = analysis_timing_source(analysis);
    if (!source)
        return;
    /* The length of a marked phase is the app's doing, as a loading time is. Only with a
     * direction does `watch: auto` take it. */
    MetricInfo info = metrics[0];
    if (analysis->phase->name && analysis->phase->trim.marker)
        info.better = BETTER_LOWER;
    double seconds = (double)analysis_span(analysis, source)->duration_ns / NS_PER_S;
    analysis_add_metric(analysis, source, info.name, "", seconds, 1, .info = &info);
}

static gint64 count_kept(const EventTally *tally, const Span *span) {
    return tally->times.scratch ? spool_count_within(&tally->times, span->kept) : tally->count;
}

/* Events from before all CPUs were recorded count too, so their time must. */
static gint64 counting_time_ns(Analysis *analysis, const Source *source) {
    g_autoptr(Span) span = analysis_span_over(
        analysis, source,
        interval_exists(source->scheduling) ? source->scheduling : source->extent);
    return span->counted_ns;
}

static int most_first(gconstpointer a, gconstpointer b) {
    const Total *first = a;
    const Total *second = b;
    int order = ORDER(second->count, first->count);
    return order ? order : strcmp(first->name, second->name);
}

/* Two traces of one run can both hold an event, so the higher count stands, not the sum. */
static GArray *find_totals(Analysis *analysis) {
    GArray *totals = g_array_new(FALSE, FALSE, sizeof(Total));
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++) {
        const Span *span = analysis_span(analysis, source);
        gint64 counted_ns = counting_time_ns(analysis, source);
        double coverage = analysis_recorded_share(analysis, source);
        for (guint j = 0; span->kept->len && j < source->events->len; j++) {
            const EventTally *tally = source->events->pdata[j];
            Total total = {names_text(analysis->store->names, tally->name), source,
                           count_kept(tally, span), counted_ns, coverage};
            if (tally->count)
                g_array_append_val(totals, total);
        }
    }
    g_array_sort(totals, most_first);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < totals->len; i++)
        if (g_hash_table_add(seen, (gpointer)g_array_index(totals, Total, i).name))
            g_array_index(totals, Total, kept++) = g_array_index(totals, Total, i);
    gboolean any = kept && g_array_index(totals, Total, 0).count;
    return g_array_set_size(totals, any ? kept : 0);
}

static gboolean has_total(const GArray *totals, const char *name) {
    for (guint i = 0; i < totals->len; i++)
        if (g_array_index(totals, Total, i).name == name)
            return TRUE;
    return FALSE;
}

/* For checks on events that were recorded, and did not occur in the span. */
static void add_zeros(Analysis *analysis, const GArray *totals) {
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++) {
        for (guint j = 0; j < source->events->len; j++) {
            const EventTally *tally = source->events->pdata[j];
            const char *name = names_text(analysis->store->names, tally->name);
            if ((tally->enabled || tally->count) &&
                analysis_checks(analysis, "event.count", name, NULL) && !has_total(totals, name) &&
                analysis_span(analysis, source)->duration_ns)
                analysis_add_metric(analysis, source, "event.count", name, 0,
                                    analysis_recorded_share(analysis, source));
        }
    }
}

DEFINE_CACHE(GArray, cached_totals, g_array_unref)

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    add_duration(analysis);
    const GArray *totals =
        cached_totals_keep(analysis->phase->cache, CACHE_ONLY, find_totals(analysis));
    for (guint i = 0; i < totals->len; i++) {
        const Total *total = &g_array_index(totals, Total, i);
        analysis_add_metric(analysis, total->source, "event.count", total->name,
                            (double)total->count, total->coverage);
    }
    add_zeros(analysis, totals);
    return TRUE;
}

static gboolean present(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    static const Column columns[] = {
        {"event", COLUMN_TEXT}, {"count", COLUMN_INT}, {"rate", COLUMN_REAL, "1/s"}, {0}};
    const GArray *totals = cached_totals_find(analysis->phase->cache, CACHE_ONLY);
    if (!totals->len)
        return TRUE;
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "Kernel events", TABLE_RANKED);
    table_add_columns(table, columns);
    Chart *chart = ranking_chart_new(module->name, "Kernel events", "Events", NULL, totals->len);
    chart_new_series(chart, "Events", SERIES_LINE);
    for (guint i = 0; i < totals->len; i++) {
        const Total *total = &g_array_index(totals, Total, i);
        double count = (double)total->count;

        table_put_text(table, total->name);
        table_put_int(table, total->count);
        table_put_real(table,
                       total->counted_ns ? count * NS_PER_S / (double)total->counted_ns : NAN);
        ranking_chart_add(chart, total->name, &count);
    }
    analysis_add_chart(analysis, chart);
    return TRUE;
}

const Module events_module = {
    .name = "events",
    .summary = "Length of the trace, and the total of each kernel event",
    .needs = "a kernel trace",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
