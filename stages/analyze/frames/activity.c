#include "stages/analyze/frames/activity.h"

const Source *stream_scheduler(const Analysis *analysis, const FrameStream *stream) {
    const Source *own = stream->source;
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++)
        if (source_has_switches(source) && sources_share_clock(source, own) &&
            interval_length(interval_overlap(source_span(source), own->extent)))
            break;
    return source;
}

void activity_walk(Analysis *analysis, const Pacing *pacing, const Source *source, GArray *parts,
                   ThreadRan ran, gpointer data) {
    const Store *store = analysis->store;
    const char *process = activity_process(analysis, pacing->stream);
    g_autofree gboolean *chosen = g_new0(gboolean, store->processes->len);
    for (guint id = 1; id < store->processes->len; id++)
        chosen[id] = g_strcmp0(analysis_process_name(analysis, (ProcessId)id), process) == 0;

    const Span span = {.parts = parts};
    Interval recorded = source_span(source);
    for (int cpu = 0; cpu < source->cpu_count; cpu++) {
        g_auto(Steps) steps = steps_of_switches(&span, source, cpu, READ_THREAD);
        while (steps_next(&steps)) {
            gint64 time_ns = interval_length(interval_overlap(steps.time, recorded));
            if (time_ns && steps.value > THREAD_IDLE &&
                chosen[store_thread(store, (ThreadId)steps.value)->process])
                ran(steps.part, (ThreadId)steps.value, time_ns, data);
        }
    }
}
