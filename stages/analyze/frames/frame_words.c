#include "stages/analyze/frames/frame_words.h"

#include <math.h>

#include "base/short_names.h"
#include "stages/analyze/frames/deadlines.h"
#include "stages/analyze/frames/frame_path.h"
#include "stages/analyze/waits/path_sum.h"

char *ms_words(double ms) {
    return g_strdup_printf("%.*f ms", ms >= 100 ? 0 : ms >= 1 ? 1 : 2, ms);
}

/* The thread's name if it is of the stream's process, else NULL. */
static const char *own_thread(const FrameStream *stream, const char *label) {
    Text rest = text_of(label);
    return text_take(&rest, text_of(stream->process)) && text_take(&rest, TEXT("/")) ? rest.at
                                                                                     : NULL;
}

const char *brief_label(const FrameStream *stream, const char *label) {
    const char *thread = own_thread(stream, label);
    if (!thread)
        return label_without_folder(label);
    return stream_is_of(stream, thread) ? "the main thread" : thread;
}

static void say(GString *words, const char *before, double ms, const char *after) {
    g_autofree char *time = ms_words(ms);
    g_string_append_printf(words, "%s%s%s", before, time, after);
}

static const char *who_showed_it_late(guint32 jank_types) {
    if (jank_types & JANK_TYPES_SURFACEFLINGER)
        return ", but SurfaceFlinger was late and showed the frame ";
    if (jank_types & JANK_TYPE_DISPLAY_HAL)
        return ", but the display was late and showed the frame ";
    if (jank_types & JANK_TYPE_BUFFER_STUFFING)
        return ", but the frame queued behind earlier ones and was shown ";
    if (jank_types & JANK_TYPE_PREDICTION_ERROR)
        return ", but the vsync was mispredicted and the frame was shown ";
    return ", and the frame was shown ";
}

/* Each of these two returns the part of the frame's life that is to blame. */
static Interval say_deadline(GString *words, const JudgedFrame *judged, double budget_ms) {
    const Frame *frame = judged->frame;
    Interval making = {judged->life.start_ns, frame_handed_in_ns(judged)};
    Interval showing = {making.end_ns, judged->life.end_ns};
    double overrun_ms = frame_overrun_ms(frame);
    double unasked_ms = interval_ms((Interval){making.start_ns, frame->intended_ns});
    if (unasked_ms > fmax(overrun_ms, interval_ms(showing))) {
        say(words, "The app asked for no frame for ", unasked_ms, "");
        return making;
    }
    if (overrun_ms > 0)
        say(words, "The app was ", overrun_ms, " past its deadline");
    else
        g_string_append(words, "The app was on time");
    if (frame->dropped) {
        g_string_append(words, ", and the frame was never shown");
        return making;
    }
    if (budget_ms <= 0)
        budget_ms = interval_ms((Interval){frame->intended_ns, frame->expected_end_ns});
    /* A frame that is ready takes up to two refreshes to be shown even when all is well. */
    double usual_ms = frame->jank_types & JANK_TYPES_APP ? 2 * budget_ms : budget_ms;
    if (overrun_ms > 0 && interval_ms(showing) - usual_ms <= overrun_ms)
        return making;
    say(words, who_showed_it_late(frame->jank_types), interval_ms(showing), " after it was ready");
    return showing;
}

static Interval say_budget(GString *words, const JudgedFrame *judged, double budget_ms) {
    say(words, "It took ", judged_frame_ms(judged), "");
    if (budget_ms > 0)
        say(words, " against a budget of ", budget_ms, "");
    return judged->life;
}

static void shorten(const FrameStream *stream, PathSegment *segment) {
    gboolean is_own = own_thread(stream, segment->label) != NULL;
    /* The app's threads hand a frame on, and with no reason to give that is no wait to tell of. */
    if (is_own && segment->depth == 1 && !*segment->reason) {
        segment->waiter = segment->label;
        segment->awaited = segment->reason;
    }
    segment->label = brief_label(stream, segment->label);
    segment->waiter = brief_label(stream, segment->waiter);
    segment->awaited = brief_label(stream, segment->awaited);
    if (segment->state == THREAD_STATE_RUNNABLE)
        segment->detail = brief_label(stream, segment->detail);
}

static void say_path(GString *words, const FrameStream *stream, const GArray *path,
                     Interval blamed) {
    g_autoptr(GArray) on_threads = g_array_new(FALSE, FALSE, sizeof(PathSegment));
    gint64 gpu_ns = 0;
    for (guint i = 0; i < path->len; i++) {
        PathSegment segment = g_array_index(path, PathSegment, i);
        segment.time = interval_overlap(segment.time, blamed);
        shorten(stream, &segment);
        if (g_str_equal(segment.label, GPU_LABEL))
            gpu_ns += interval_length(segment.time);
        else if (segment.thread != THREAD_UNKNOWN && interval_length(segment.time))
            g_array_append_val(on_threads, segment);
    }
    if (2 * gpu_ns > interval_length(blamed)) {
        say(words, ": the GPU or the buffer queue held it for ", (double)gpu_ns / NS_PER_MS,
            " after it was drawn");
    } else if (on_threads->len) {
        g_autoptr(PathSum) sum = path_sum_new();
        path_sum_add(sum, on_threads);
        g_autofree char *sentence = path_sentence(sum);
        sentence[0] = g_ascii_tolower(sentence[0]);
        g_string_append_printf(words, ": %.*s", (int)strlen(sentence) - 1, sentence);
    }
}

char *frame_sentence(const FrameStream *stream, const JudgedFrame *judged, gint64 budget_ns,
                     const GArray *path) {
    GString *words = g_string_new(NULL);
    double budget_ms = (double)budget_ns / NS_PER_MS;
    Interval blamed = isnan(frame_overrun_ms(judged->frame))
                          ? say_budget(words, judged, budget_ms)
                          : say_deadline(words, judged, budget_ms);
    if (path)
        say_path(words, stream, path, blamed);
    g_string_append_c(words, '.');
    return g_string_free(words, FALSE);
}
