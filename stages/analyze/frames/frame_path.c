#include "stages/analyze/frames/frame_path.h"

#include <math.h>

DEFINE_CACHE(GArray, cached_threads, g_array_unref)

/* ThreadId. `name` is a constant, whose address is the cache's key. */
static const GArray *threads_named(Analysis *analysis, const Source *source, const char *name) {
    CacheKey key = {name, source->id};
    GArray *threads = cached_threads_find(analysis->cache, key);
    if (threads)
        return threads;
    threads = g_array_new(FALSE, FALSE, sizeof(ThreadId));
    for (guint i = 0; i < source->tasks->all->len; i++) {
        const Task *task = source->tasks->all->pdata[i];
        ThreadId last = task_thread_at(task, TIME_LIMIT_NS);
        for (ThreadId id = MAX(task->first_thread, THREAD_IDLE + 1); id <= last; id++)
            if (g_str_equal(store_thread_name(source->store, id), name))
                g_array_append_val(threads, id);
    }
    return cached_threads_keep(analysis->cache, key, threads);
}

static void find_threads(Analysis *analysis, FrameTracer *tracer) {
    const Store *store = analysis->store;
    const GArray *named = threads_named(analysis, tracer->trace, "RenderThread");
    for (guint i = 0; i < named->len; i++) {
        ThreadId id = g_array_index(named, ThreadId, i);
        if (stream_is_of(tracer->stream,
                         analysis_process_name(analysis, store_thread(store, id)->process)))
            g_array_append_val(tracer->render_threads, id);
    }
    named = threads_named(analysis, tracer->trace, "surfaceflinger");
    for (guint i = 0; i < named->len; i++) {
        const Thread *thread = store_thread(store, g_array_index(named, ThreadId, i));
        if (g_array_index(store->processes, Process, thread->process).pid == thread->tid)
            g_array_append_val(tracer->compositors, g_array_index(named, ThreadId, i));
    }
}

FrameTracer frame_tracer(Analysis *analysis, const FrameStream *stream) {
    gboolean has_threads = stream->kind == FRAMES_TIMELINE || stream->kind == FRAMES_SWAPS;
    Waits *waits = has_threads ? waits_get(analysis, stream->source) : NULL;
    FrameTracer tracer = {stream,
                          waits ? stream->source : NULL,
                          waits,
                          stream_work(analysis, stream),
                          g_array_new(FALSE, FALSE, sizeof(ThreadId)),
                          g_array_new(FALSE, FALSE, sizeof(ThreadId))};
    if (waits && stream->kind == FRAMES_TIMELINE)
        find_threads(analysis, &tracer);
    return tracer;
}

void frame_tracer_clear(FrameTracer *tracer) {
    g_array_unref(tracer->render_threads);
    g_array_unref(tracer->compositors);
}

/* THREAD_UNKNOWN when none ran. */
static ThreadId busiest(const FrameTracer *tracer, const GArray *threads, Interval time) {
    ThreadId found = THREAD_UNKNOWN;
    gint64 most_ns = 0;
    for (guint i = 0; i < threads->len; i++) {
        ThreadId thread = g_array_index(threads, ThreadId, i);
        gint64 ran_ns = thread_state_times(tracer->waits, thread, time).ns[THREAD_STATE_RUNNING];
        if (ran_ns > most_ns) {
            most_ns = ran_ns;
            found = thread;
        }
    }
    return found;
}

typedef struct {
    Waits *waits;
    GArray *path;
    Interval rest; /* of the frame's life */
} Relay;

static Interval take_until(Relay *relay, gint64 until_ns) {
    Interval leg = {relay->rest.start_ns,
                    CLAMP(until_ns, relay->rest.start_ns, relay->rest.end_ns)};
    relay->rest.start_ns = leg.end_ns;
    return leg;
}

static void follow(Relay *relay, ThreadId thread, gint64 until_ns) {
    g_autoptr(GArray) leg = critical_path(relay->waits, thread, take_until(relay, until_ns));
    g_array_append_vals(relay->path, leg->data, leg->len);
}

/* For time that belongs to no thread of the trace. */
static void wait_for(Relay *relay, const char *label, gint64 until_ns) {
    const char *none = waits_text(relay->waits, "");
    PathSegment segment = {.time = take_until(relay, until_ns),
                           .thread = THREAD_UNKNOWN,
                           .label = waits_text(relay->waits, label),
                           .state = THREAD_STATE_UNKNOWN,
                           .detail = none,
                           .slice = none,
                           .waiter = waits_text(relay->waits, label),
                           .awaited = none,
                           .reason = none,
                           .cpu = -1,
                           .cluster = none,
                           .freq_khz = NAN};
    if (interval_length(segment.time))
        g_array_append_val(relay->path, segment);
}

gint64 frame_handed_in_ns(const JudgedFrame *judged) {
    gint64 end_ns = judged->frame->actual_end_ns;
    return end_ns ? CLAMP(end_ns, judged->life.start_ns, judged->life.end_ns) : judged->life.end_ns;
}

static gboolean follow_app(Relay *relay, const FrameTracer *tracer, const JudgedFrame *judged) {
    FrameWork work = frame_work(tracer->work, tracer->stream, judged->frame);
    gint64 handed_in_ns = frame_handed_in_ns(judged);
    const WorkSlice *last = work.draw ? work.draw : work.swap ? work.swap : work.ui;
    if (!last) {
        /* With no slices, the render thread's wake-ups lead back to the UI thread. */
        ThreadId thread =
            busiest(tracer, tracer->render_threads, (Interval){relay->rest.start_ns, handed_in_ns});
        if (thread != THREAD_UNKNOWN)
            follow(relay, thread, handed_in_ns);
        return thread != THREAD_UNKNOWN;
    }
    if (work.ui && work.draw)
        follow(relay, work.ui->thread, MIN(work.draw->time.start_ns, handed_in_ns));
    follow(relay, last->thread, MIN(last->time.end_ns, handed_in_ns));
    wait_for(relay, GPU_LABEL, handed_in_ns);
    return TRUE;
}

gboolean frame_is_traced(const FrameTracer *tracer, const JudgedFrame *judged) {
    return tracer->trace &&
           interval_length(interval_overlap(judged->life, source_span(tracer->trace))) ==
               interval_length(judged->life);
}

GArray *frame_path(const FrameTracer *tracer, const JudgedFrame *judged) {
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(PathSegment));
    Relay relay = {tracer->waits, path, judged->life};
    if (!frame_is_traced(tracer, judged) || !follow_app(&relay, tracer, judged))
        return NULL;
    ThreadId compositor = busiest(tracer, tracer->compositors, relay.rest);
    if (compositor == THREAD_UNKNOWN)
        wait_for(&relay, "SurfaceFlinger or the display", relay.rest.end_ns);
    else
        follow(&relay, compositor, relay.rest.end_ns);
    return g_steal_pointer(&path);
}
