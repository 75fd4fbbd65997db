#include "stages/analyze/time/phase_shades.h"

#include "stages/analyze/time/span.h"

enum { MOST_ROWS = 4, MOST_SHADES_OF_PHASE = 250 };

DEFINE_CACHE(GArray, cached_shades, g_array_unref)

/* Appends the phase's Shades. Where they are very many, those with next to no gap are joined. */
static void add_stretches(Analysis *analysis, const Source *source, guint index, GArray *shades) {
    g_autoptr(Phase) phase =
        phase_new_named(&g_array_index(analysis->options->phases, NamedTrim, index));
    Phase *running = analysis->phase;
    analysis->phase = phase;
    const Span *span = analysis_span(analysis, source);
    analysis->phase = running;
    gint64 least_gap_ns = span->kept->len > MOST_SHADES_OF_PHASE
                              ? interval_length(span->whole) / MOST_SHADES_OF_PHASE
                              : 0;
    gint64 last_end_ns = -TIME_LIMIT_NS;
    for (guint i = 0; i < span->kept->len; i++) {
        Interval kept = interval_overlap(g_array_index(span->kept, Interval, i), span->whole);
        if (!interval_length(kept))
            continue;
        Shade shade = {span_seconds(span, kept.start_ns), span_seconds(span, kept.end_ns), 0, index,
                       phase->name};
        if (kept.start_ns < last_end_ns + least_gap_ns)
            g_array_index(shades, Shade, shades->len - 1).end = shade.end;
        else
            g_array_append_val(shades, shade);
        last_end_ns = kept.end_ns;
    }
}

/* The lowest row in which the shades from `first` on meet none of those before. */
static guint free_row(const GArray *shades, guint first) {
    const Shade *all = (const Shade *)shades->data;
    gboolean taken[MOST_ROWS + 1] = {0};
    for (guint i = 0; i < first; i++)
        for (guint j = first; j < shades->len; j++)
            taken[all[i].row] |= all[i].start < all[j].end && all[j].start < all[i].end;
    guint row = 0;
    while (row < MOST_ROWS && taken[row])
        row++;
    return row;
}

/* Shade: those in the row MOST_ROWS found no room. */
static const GArray *shades_of(Analysis *analysis, const Source *source) {
    GArray *shades = cached_shades_find(analysis->cache, (CacheKey){source});
    if (shades)
        return shades;
    shades = g_array_new(FALSE, FALSE, sizeof(Shade));
    for (guint i = 0; i < analysis->options->phases->len; i++) {
        guint first = shades->len;
        add_stretches(analysis, source, i, shades);
        for (guint row = free_row(shades, first); first < shades->len; first++)
            g_array_index(shades, Shade, first).row = row;
    }
    return cached_shades_keep(analysis->cache, (CacheKey){source}, shades);
}

void chart_shade_phases(Analysis *analysis, Chart *chart) {
    if (!analysis->options->phases || !chart->clock || chart->shades->len)
        return;
    const GArray *shades = shades_of(analysis, chart->clock);
    gboolean left_out = FALSE;
    for (guint i = 0; i < shades->len; i++) {
        Shade shade = g_array_index(shades, Shade, i);
        if (shade.end <= chart->x.min || shade.start >= chart->x.max)
            continue;
        if (shade.row < MOST_ROWS)
            chart_add_shade(chart, shade);
        else
            left_out = TRUE;
    }
    if (left_out)
        chart_extend_note(chart, "More phases overlap than are shown");
}
