#include "stages/analyze/frames/deadlines.h"

#include <math.h>

#include "base/order.h"
#include "stages/analyze/frames/work.h"
#include "stages/analyze/percentile.h"

enum {
    KNOWN_TYPES = JANK_TYPES_APP | JANK_TYPES_SURFACEFLINGER | JANK_TYPE_DISPLAY_HAL |
                  JANK_TYPE_PREDICTION_ERROR | JANK_TYPE_DROPPED | JANK_TYPES_ON_TIME |
                  JANK_TYPES_EXCUSED,
};

static const struct {
    const char *scope;
    guint32 types;
} culprits[] = {
    {"app", JANK_TYPES_APP},
    {"surfaceflinger", JANK_TYPES_SURFACEFLINGER},
    {"display", JANK_TYPE_DISPLAY_HAL},
    {"prediction", JANK_TYPE_PREDICTION_ERROR},
    {"dropped", JANK_TYPE_DROPPED},
    {"other", ~(guint32)KNOWN_TYPES},
};

double frame_overrun_ms(const Frame *frame) {
    return frame->actual_end_ns && frame->expected_end_ns
               ? (double)(frame->actual_end_ns - frame->expected_end_ns) / NS_PER_MS
               : NAN;
}

char *frame_missed_by(const Frame *frame) {
    GString *scopes = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(culprits); i++)
        if (frame->jank_types & culprits[i].types)
            g_string_append_printf(scopes, "%s%s", scopes->len ? ", " : "", culprits[i].scope);
    return g_string_free(scopes, FALSE);
}

static char *basis_of(const Pacing *pacing) {
    return basis_new("frames", frame_kind_name(pacing->stream->kind));
}

void missed_by_measure(Analysis *analysis, const Pacing *pacing) {
    const FrameStream *stream = pacing->stream;
    if (stream->kind != FRAMES_TIMELINE || !pacing->judged)
        return;
    double counts[G_N_ELEMENTS(culprits)] = {0};
    for (guint i = 0; i < stream->frames->len; i++) {
        const Frame *frame = &g_array_index(stream->frames, Frame, i);
        if (frame->verdict == FRAME_MISSED && span_keeps(pacing->span, frame->present_ns))
            for (guint j = 0; j < G_N_ELEMENTS(culprits); j++)
                counts[j] += (frame->jank_types & culprits[j].types) != 0;
    }
    g_autofree char *basis = basis_of(pacing);
    for (guint i = 0; i < G_N_ELEMENTS(culprits); i++)
        analysis_add_metric(analysis, stream->source, "frames.missed_by", culprits[i].scope,
                            counts[i], pacing->coverage, basis, .owner = stream->name);
}

/* `percents` end with 0. */
static void add_percentiles(Analysis *analysis, const Pacing *pacing, const char *scope,
                            const char *what, GArray *values_ms, const int *percents) {
    enum { ENOUGH_FRAMES = 30 };
    g_array_sort(values_ms, order_doubles);
    g_autofree char *basis = basis_of(pacing);
    g_autofree char *caveat = caveat_if_few(values_ms->len, ENOUGH_FRAMES, "frame");
    for (; values_ms->len && *percents; percents++) {
        g_autofree char *name = *percents == 100
                                    ? g_strdup_printf("frames.%s_max", what)
                                    : g_strdup_printf("frames.%s_p%d", what, *percents);
        analysis_add_metric(analysis, pacing->stream->source, name, scope,
                            doubles_percentile(values_ms, *percents), pacing->coverage, basis,
                            .owner = *scope ? NULL : pacing->stream->name, .caveat = caveat);
    }
}

void deadlines_measure(Analysis *analysis, const Pacing *pacing, const char *scope) {
    const FrameStream *stream = pacing->stream;
    const ProcessWork *slices = stream_work(analysis, stream);
    g_autoptr(GArray) overruns_ms = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) cpu_ms = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < stream->frames->len; i++) {
        const Frame *frame = &g_array_index(stream->frames, Frame, i);
        if (!span_keeps(pacing->span, frame->present_ns))
            continue;
        double overrun_ms = frame_overrun_ms(frame);
        if (!isnan(overrun_ms))
            g_array_append_val(overruns_ms, overrun_ms);
        FrameWork work = frame_work(slices, stream, frame);
        if (work.ui && work.draw) {
            double ms = interval_ms((Interval){work.ui->time.start_ns, work.draw->time.end_ns});
            g_array_append_val(cpu_ms, ms);
        }
    }
    add_percentiles(analysis, pacing, scope, "overrun", overruns_ms,
                    (int[]){50, 90, 95, 99, 100, 0});
    add_percentiles(analysis, pacing, scope, "cpu", cpu_ms, (int[]){50, 90, 95, 99, 0});
}
