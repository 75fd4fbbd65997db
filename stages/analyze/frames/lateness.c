#include "stages/analyze/frames/lateness.h"

#include <math.h>

#include "base/order.h"
#include "stages/analyze/percentile.h"

/* NaN unless a usual frame rate is near. */
static double usual_period_ms(double ms) {
    static const double rates_hz[] = {240, 165, 144, 120, 90, 60, 45, 40, 30, 24, 20};
    double nearest_ms = NAN;
    double least_error = 0.1;
    for (guint i = 0; i < G_N_ELEMENTS(rates_hz); i++) {
        double error = fabs(ms * rates_hz[i] / 1000 - 1);
        if (error < least_error) {
            least_error = error;
            nearest_ms = 1000 / rates_hz[i];
        }
    }
    return nearest_ms;
}

/* The platform starts frames on vsyncs, however late it shows them. */
static double vsync_period_ms(const Pacing *pacing) {
    const GArray *frames = pacing->stream->frames;
    g_autoptr(GArray) gaps_ms = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 1; pacing->judged && i < frames->len; i++) {
        const Frame *frame = &g_array_index(frames, Frame, i);
        double gap_ms = interval_ms((Interval){frame[-1].intended_ns, frame->intended_ns});
        if (gap_ms > 0 && span_keeps(pacing->span, frame->present_ns))
            g_array_append_val(gaps_ms, gap_ms);
    }
    g_array_sort(gaps_ms, order_doubles);
    return usual_period_ms(doubles_percentile(gaps_ms, 25));
}

/* Swaps come early and late by turns, so a few frames are taken together. The lower quartile holds
 * even when most frames are slow. */
static double kept_pace_ms(const Pacing *pacing) {
    enum { TOGETHER = 4, ENOUGH = 5 * TOGETHER };
    const GArray *times = pacing->times;
    if (times->len < ENOUGH)
        return doubles_percentile(pacing->sorted_ms, 50);
    g_autoptr(GArray) means_ms = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i + TOGETHER <= times->len; i++) {
        double mean_ms = 0;
        for (guint j = i; j < i + TOGETHER; j++)
            mean_ms += interval_ms(g_array_index(times, FrameTime, j).time) / TOGETHER;
        g_array_append_val(means_ms, mean_ms);
    }
    g_array_sort(means_ms, order_doubles);
    /* Frequent hitches raise every mean, and leave the median alone. */
    return fmin(doubles_percentile(means_ms, 25), doubles_percentile(pacing->sorted_ms, 50));
}

gint64 pacing_budget_ns(const Pacing *pacing) {
    double ms = vsync_period_ms(pacing);
    if (isnan(ms)) {
        double pace_ms = kept_pace_ms(pacing);
        ms = isnan(usual_period_ms(pace_ms)) ? pace_ms : usual_period_ms(pace_ms);
    }
    return ms <= (double)FRAMES_IDLE_NS / NS_PER_MS ? llround(ms * NS_PER_MS) : 0;
}

static gboolean is_late(const JudgedFrame *judged, gint64 budget_ns) {
    FrameVerdict verdict = judged->frame->verdict;
    if (verdict == FRAME_UNJUDGED) /* nearer to two refreshes than to one */
        return judged_frame_ms(judged) > 1.5 * (double)budget_ns / NS_PER_MS;
    /* The frame that ends a hang is on time to the platform. */
    return verdict == FRAME_MISSED ||
           (interval_exists(judged->frame_time) &&
            judged->frame->intended_ns - judged->frame_time.start_ns > FRAMES_IDLE_NS);
}

static Interval life_of(const JudgedFrame *judged, FrameKind kind, gint64 budget_ns) {
    const Frame *frame = judged->frame;
    if (!frame->has_intended)
        return judged->frame_time;
    Interval life = {frame->intended_ns, frame->dropped ? frame->actual_end_ns : frame->present_ns};
    /* A frame that was asked for late lost its time before its start. */
    gint64 shown_before_ns = judged->frame_time.start_ns;
    if (kind != FRAMES_TIMELINE || (judged->late && life.start_ns - shown_before_ns > budget_ns))
        life.start_ns = MIN(life.start_ns, shown_before_ns);
    return life;
}

GArray *pacing_judge(const Pacing *pacing) {
    const FrameStream *stream = pacing->stream;
    gint64 budget_ns = pacing_budget_ns(pacing);
    GArray *all = g_array_new(FALSE, FALSE, sizeof(JudgedFrame));
    guint next = 0;
    for (guint i = 0; i < stream->frames->len; i++) {
        JudgedFrame judged = {&g_array_index(stream->frames, Frame, i), INTERVAL_NONE};
        const Frame *frame = judged.frame;
        if (next < pacing->times->len && !frame->dropped &&
            g_array_index(pacing->times, FrameTime, next).time.end_ns == frame->present_ns)
            judged.frame_time = g_array_index(pacing->times, FrameTime, next++).time;
        judged.life = life_of(&judged, stream->kind, budget_ns);
        if (!span_keeps(pacing->span, frame->present_ns) || !interval_length(judged.life) ||
            (frame->verdict == FRAME_UNJUDGED && !budget_ns))
            continue;
        judged.late = is_late(&judged, budget_ns);
        judged.life = life_of(&judged, stream->kind, budget_ns);
        g_array_append_val(all, judged);
    }
    return all;
}
