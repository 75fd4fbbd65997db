/* GPU timers: whole frames of them before Unreal 5.6, and breadcrumbs on queues since. */
#include "stages/parse/input/bytes.h"
#include "stages/parse/unreal/utrace/trace.h"

static void read_spec(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    g_autofree char *name = event_string(event, "Name");
    trace_define(trace, SPEC_GPU_TIMER, event_number(event, "EventType"), name);
}

/* These times are microseconds on the clock that the cycles count. */
static gboolean time_of_us(Trace *trace, const Event *event, guint64 time_us, gint64 *ts_ns) {
    gint64 zero_ns = 0;
    if (time_us >= TIME_LIMIT_NS / NS_PER_US || !trace_time(trace, event, 0, &zero_ns))
        return FALSE;
    *ts_ns = zero_ns + (gint64)time_us * NS_PER_US;
    interval_include(&trace->gpu_time, *ts_ns);
    return TRUE;
}

static void read_frame(Trace *trace, const Event *event, int track) {
    Source *source = trace->source;
    Task *task = source_task(source, GPU_TID - track);
    task_slice_track(source, task)->kind = SLICE_TRACK_GPU;
    task_list_name(source, task, 0, track ? TEXT("GPU 2") : TEXT("GPU"));
    guint64 time_us = event_number(event, "TimestampBase") + event_number(event, "CalibrationBias");
    for (Text data = event_bytes(event, "Data"); data.size;) {
        guint64 word = 0;
        guint64 id = 0;
        gint64 ts_ns = 0;
        if (!bytes_take_varint(&data, &word) || (word & 1 && !bytes_take_number(&data, 4, &id)) ||
            !time_of_us(trace, event, time_us += word >> 1, &ts_ns)) {
            trace_damage(trace, event, "GPU frames could not be read to their end");
            return;
        }
        if (word & 1)
            task_begin_slice(source, task, ts_ns,
                             trace_spec(trace, SPEC_GPU_TIMER, id, event)->name, 0);
        else
            task_end_slice(source, task, ts_ns);
    }
}

/* Queues take thread ids in the order that they are met. */
static Task *task_of_queue(Trace *trace, Spec *queue) {
    if (!queue->detail)
        queue->detail = GPU_TID + 1 - g_hash_table_size(trace->specs[SPEC_GPU_QUEUE]);
    Task *task = source_task(trace->source, queue->detail);
    task_slice_track(trace->source, task)->kind = SLICE_TRACK_GPU;
    task_list_name(trace->source, task, 0,
                   text_of(names_text(trace->source->store->names, queue->name)));
    return task;
}

static void read_queue(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    g_autofree char *kind = event_string(event, "TypeString");
    g_autofree char *name = g_strchomp(g_strconcat("GPU ", kind, NULL));
    task_of_queue(trace, trace_define(trace, SPEC_GPU_QUEUE, event_number(event, "QueueId"), name));
}

static void read_breadcrumb_spec(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    trace_define_with_fields(trace, SPEC_BREADCRUMB, event_number(event, "SpecId"), event,
                             "StaticName");
}

static void read_breadcrumb(Trace *trace, const Event *event, int begins) {
    guint64 cycle = event_number(event, begins ? "GPUTimestampTOP" : "GPUTimestampBOP");
    gint64 ts_ns = 0;
    if (!cycle || !trace_time(trace, event, cycle, &ts_ns))
        return; /* 0: the GPU gave no time for it */
    interval_include(&trace->gpu_time, ts_ns);
    Task *task = task_of_queue(
        trace, trace_spec(trace, SPEC_GPU_QUEUE, event_number(event, "QueueId"), event));
    if (!begins) {
        task_end_slice(trace->source, task, ts_ns);
        return;
    }
    const Spec *spec = trace_spec(trace, SPEC_BREADCRUMB, event_number(event, "SpecId"), event);
    task_begin_slice(trace->source, task, ts_ns, spec->name,
                     trace_add_metadata(trace, event, spec));
}

const EventHandler utrace_gpu_handlers[] = {
    {"GpuProfiler.EventSpec", read_spec, PASS_DEFINITIONS},
    {"GpuProfiler.Frame", read_frame, PASS_TIMES, 0},
    {"GpuProfiler.Frame2", read_frame, PASS_TIMES, 1},
    {"GpuProfiler.QueueSpec", read_queue, PASS_DEFINITIONS},
    {"GpuProfiler.EventBreadcrumbSpec", read_breadcrumb_spec, PASS_DEFINITIONS},
    {"GpuProfiler.EventBeginBreadcrumb", read_breadcrumb, PASS_TIMES, TRUE},
    {"GpuProfiler.EventEndBreadcrumb", read_breadcrumb, PASS_TIMES, FALSE},
    {0},
};
