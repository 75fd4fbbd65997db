#include "stages/analyze/frames/pacing.h"

#include <math.h>

#include "base/order.h"

enum { JANK_MS = 84, BIG_JANK_MS = 125, JANK_HISTORY = 3 };

/* PerfDog's rule. `history` is how many frames directly before it are there to compare with. */
static Jank judge(const GArray *times, guint history, gint64 length_ns) {
    if (history < JANK_HISTORY || length_ns <= JANK_MS * NS_PER_MS)
        return JANK_NONE;
    Interval before = {g_array_index(times, FrameTime, times->len - JANK_HISTORY).time.start_ns,
                       g_array_index(times, FrameTime, times->len - 1).time.end_ns};
    if ((double)length_ns * JANK_HISTORY <= 2 * (double)interval_length(before))
        return JANK_NONE;
    return length_ns > BIG_JANK_MS * NS_PER_MS ? JANK_BIG : JANK_SMALL;
}

/* Returns the history for the next frame. */
static guint add_time(Pacing *pacing, Interval time, FrameVerdict verdict, guint history) {
    gint64 length_ns = interval_length(time);
    FrameTime frame = {time, judge(pacing->times, history, length_ns), verdict};
    g_array_append_val(pacing->times, frame);
    double length_ms = interval_ms(time);
    g_array_append_val(pacing->sorted_ms, length_ms);
    pacing->drawn_ns += length_ns;
    if (frame.jank == JANK_NONE)
        return history + 1;
    pacing->janks++;
    pacing->big_janks += frame.jank == JANK_BIG;
    pacing->jank_ns += length_ns;
    return 0;
}

static void add_idle(Pacing *pacing, Interval time) {
    time = interval_overlap(time, pacing->span->whole);
    if (interval_length(time))
        g_array_append_val(pacing->idle, time);
}

static void find_times(Pacing *pacing, const GArray *gaps, const Span *awake) {
    guint history = 0;
    for (guint i = 0; i < gaps->len; i++) {
        const Gap *gap = &g_array_index(gaps, Gap, i);
        gboolean counts =
            !gap_is_open(gap) && span_counted_ns(awake, gap->time) == interval_length(gap->time);
        pacing->times_corrected |= counts && gap->corrected;
        if (gap->kind == GAP_IDLE)
            add_idle(pacing, gap->time);
        if (counts && (gap->kind == GAP_DRAWING || gap->kind == GAP_HANG))
            history = add_time(pacing, gap->time, gap->verdict, history);
        else
            history = 0;
    }
}

Pacing *pacing_new(Analysis *analysis, const Presents *presents) {
    const FrameStream *stream = presents->stream;
    Pacing *pacing = g_new(Pacing, 1);
    *pacing = (Pacing){.stream = stream,
                       .span = analysis_span(analysis, stream->source),
                       .is_app = analysis_is_app(analysis, stream->process),
                       .times = g_array_new(FALSE, FALSE, sizeof(FrameTime)),
                       .sorted_ms = g_array_new(FALSE, FALSE, sizeof(double)),
                       .idle = g_array_new(FALSE, FALSE, sizeof(Interval)),
                       .whole = presents->whole};
    for (guint i = 0; i < stream->frames->len; i++) {
        const Frame *frame = &g_array_index(stream->frames, Frame, i);
        gboolean only_starts = stream->kind == FRAMES_ENGINE && i == 0;
        if (only_starts || !span_keeps(pacing->span, frame->present_ns))
            continue;
        pacing->count++;
        pacing->judged += frame->verdict != FRAME_UNJUDGED;
        pacing->missed += frame->verdict == FRAME_MISSED;
        pacing->missed_corrected |=
            frame->verdict == FRAME_ON_TIME && frame->jank_types & JANK_TYPES_EXCUSED;
    }
    g_autoptr(Span) awake = analysis_span_over(analysis, stream->source, presents->extent);
    find_times(pacing, presents->gaps, awake);
    g_array_sort(pacing->sorted_ms, order_doubles);
    return pacing;
}

void pacing_free(Pacing *pacing) {

    g_array_unref(pacing->times);
    g_array_unref(pacing->sorted_ms);
    g_array_unref(pacing->idle);
    g_free(pacing);
}

double pacing_fps(const Pacing *pacing) {
    return pacing->drawn_ns ? (double)pacing->times->len * NS_PER_S / (double)pacing->drawn_ns
                            : NAN;
}

double pacing_low1(const Pacing *pacing) {
    const GArray *sorted = pacing->sorted_ms;
    guint slowest = (sorted->len + 99) / 100;
    double sum_ms = 0;
    for (guint i = sorted->len - slowest; i < sorted->len; i++)
        sum_ms += g_array_index(sorted, double, i);
    return slowest ? 1000.0 * slowest / sum_ms : NAN;
}
