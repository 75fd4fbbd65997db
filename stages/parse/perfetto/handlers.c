/* The table of packet handlers. A payload with no row here is counted as unread. */
#include "stages/parse/perfetto/reader.h"

extern const PacketHandler track_event_handler, track_descriptor_handler, thread_descriptor_handler,
    process_descriptor_handler;
extern const PacketHandler perf_sample_handler, power_rails_handler, battery_counters_handler,
    ftrace_events_handler, process_tree_handler, clock_snapshot_handler, sys_stats_handler,
    ftrace_stats_handler, trace_stats_handler, system_info_handler, gpu_counters_handler,
    cpu_info_handler, service_event_handler, process_stats_handler, gpu_memory_handler,
    trace_config_handler;

static void close_frames(PerfettoReader *reader, G_GNUC_UNUSED gpointer state) {
    perfetto_close_frames(reader);
}

static const PacketHandler frame_timeline_handler = {
    .field = 76,
    .read_timed = perfetto_frame_event,
    .close = close_frames,
    .lose = perfetto_lose_frames,
};

const PacketHandler *const packet_handlers[] = {
    &ftrace_events_handler,      &process_tree_handler,
    &clock_snapshot_handler,     &sys_stats_handler,
    &ftrace_stats_handler,       &trace_stats_handler,
    &system_info_handler,        &gpu_counters_handler,
    &cpu_info_handler,           &service_event_handler,
    &frame_timeline_handler,     &process_stats_handler,
    &gpu_memory_handler,         &perf_sample_handler,
    &trace_config_handler,       &power_rails_handler,
    &battery_counters_handler,   &track_event_handler,
    &track_descriptor_handler,   &thread_descriptor_handler,
    &process_descriptor_handler, NULL,
};
