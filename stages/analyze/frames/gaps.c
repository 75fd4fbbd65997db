#include "stages/analyze/frames/gaps.h"

#include "base/order.h"
#include "stages/analyze/percentile.h"

static gboolean is_present(const Frame *frame, const Frame *last) {
    return !frame->dropped && !(last && frame->present_ns == last->present_ns);
}

static double median_gap_ns(const GArray *frames) {
    g_autoptr(GArray) gaps_ns = g_array_new(FALSE, FALSE, sizeof(double));
    const Frame *last = NULL;
    for (guint i = 0; i < frames->len; i++) {
        const Frame *frame = &g_array_index(frames, Frame, i);
        if (!is_present(frame, last))
            continue;
        if (last)
            g_array_append_vals(gaps_ns, &(double){(double)(frame->present_ns - last->present_ns)},
                                1);
        last = frame;
    }
    g_array_sort(gaps_ns, order_doubles);
    return doubles_percentile(gaps_ns, 50);
}

static Gap gap_between(const Frame *last, const Frame *frame, double median_ns) {
    Gap gap = {{last->present_ns, frame->present_ns}, GAP_DRAWING, frame->verdict};
    gint64 wait_ns = frame->has_intended ? frame->intended_ns - last->present_ns : 0;
    if (wait_ns > FRAMES_IDLE_NS) {
        gap.kind = GAP_IDLE;
    } else if (frame->verdict == FRAME_ON_TIME && (double)wait_ns > 2 * median_ns) {
        gap.kind = GAP_IDLE;
        gap.corrected = TRUE;
    }
    return gap;
}

static void find_gaps(const FrameStream *stream, GArray *gaps) {
    double median_ns = median_gap_ns(stream->frames);
    const Frame *last = NULL;
    gboolean after_gap = FALSE;
    for (guint i = 0; i < stream->frames->len; i++) {
        const Frame *frame = &g_array_index(stream->frames, Frame, i);
        after_gap |= frame->after_gap;
        if (!is_present(frame, last))
            continue;
        Gap gap = last ? gap_between(last, frame, median_ns)
                       : (Gap){{-TIME_LIMIT_NS, frame->present_ns}, GAP_IDLE};
        if (after_gap || (!last && !frame->has_intended)) {
            gap.kind = GAP_UNKNOWN;
            gap.corrected = last && stream->kind == FRAMES_GFXINFO; /* by an unfinished row */
        }
        g_array_append_val(gaps, gap);
        last = frame;
        after_gap = FALSE;
    }
    if (last && last->has_intended)
        g_array_append_vals(gaps,
                            &(Gap){.time = {last->present_ns, TIME_LIMIT_NS}, .kind = GAP_IDLE}, 1);
}

Presents *presents_new(FrameStream *stream) {
    Presents *presents = g_new(Presents, 1);
    *presents = (Presents){stream, g_array_new(FALSE, FALSE, sizeof(Gap)), INTERVAL_NONE, TRUE};
    for (guint i = 0; i < stream->frames->len; i++) {
        const Frame *frame = &g_array_index(stream->frames, Frame, i);
        interval_include(&presents->extent, frame->present_ns);
        presents->whole &= frame->has_intended && !frame->after_gap;
    }
    find_gaps(stream, presents->gaps);
    return presents;
}

void presents_free(Presents *presents) {
    frame_stream_free(presents->stream);
    g_array_unref(presents->gaps);
    g_free(presents);
}
