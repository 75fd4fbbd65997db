#include "stages/analyze/frames/coverage.h"

#include "stages/analyze/frames/activity.h"
#include "stages/store/model/poll_silences.h"

static gint64 longest_trace_ns(Analysis *analysis) {
    gint64 longest_ns = 0;
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++)
        if (interval_exists(source->scheduling))
            longest_ns = MAX(longest_ns, analysis_span(analysis, source)->counted_ns);
    return longest_ns;
}

static void add_up(G_GNUC_UNUSED guint part, G_GNUC_UNUSED ThreadId thread, gint64 time_ns,
                   gpointer sum_ns) {
    *(double *)sum_ns += (double)time_ns;
}

static gboolean busy_while_idle(Analysis *analysis, const Pacing *pacing) {
    const double cores = 0.25;
    const Source *source = activity_source(analysis, pacing);
    if (!source || !pacing->idle->len)
        return FALSE;
    gint64 seen_ns = 0;
    for (guint i = 0; i < pacing->idle->len; i++)
        seen_ns += interval_length(
            interval_overlap(g_array_index(pacing->idle, Interval, i), source_span(source)));
    double busy_ns = 0;
    activity_walk(analysis, pacing, source, pacing->idle, add_up, &busy_ns);
    return busy_ns > cores * (double)seen_ns;
}

/* An app that does not answer its polls is not resting: it may be dead. */
static gint64 silent_idle_ns(const Pacing *pacing, const GArray *silences) {
    gint64 silent_ns = 0;
    for (guint i = 0, j = 0; i < pacing->idle->len && j < silences->len;) {
        Interval idle = g_array_index(pacing->idle, Interval, i);
        Interval silence = g_array_index(silences, Interval, j);
        if (interval_length(interval_overlap(idle, silence)))
            silent_ns += span_counted_ns(pacing->span, interval_overlap(idle, silence));
        if (idle.end_ns < silence.end_ns)
            i++;
        else
            j++;
    }
    return silent_ns;
}

double pacing_coverage(Analysis *analysis, const Pacing *pacing, gboolean check_activity) {
    const Span *span = pacing->span;
    gint64 all_ns = MAX(span->counted_ns, longest_trace_ns(analysis));
    gint64 drawn_ns = 0;
    for (guint i = 0; i < pacing->times->len; i++)
        drawn_ns += span_counted_ns(span, g_array_index(pacing->times, FrameTime, i).time);
    g_autoptr(GArray) silences = source_silences(pacing->stream->source);
    gint64 idle_ns = pacing->whole && !silences->len ? all_ns - span->counted_ns : 0;
    idle_ns -= silent_idle_ns(pacing, silences);
    for (guint i = 0; i < pacing->idle->len; i++)
        idle_ns += span_counted_ns(span, g_array_index(pacing->idle, Interval, i));

    gboolean sliver = drawn_ns < NS_PER_S && drawn_ns < all_ns / 10;
    if (sliver || (check_activity && busy_while_idle(analysis, pacing)))
        idle_ns = 0;
    return all_ns ? (double)(drawn_ns + idle_ns) / (double)all_ns : 0;
}
