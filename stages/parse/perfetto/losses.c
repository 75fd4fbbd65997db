/* The recorder's own statistics, which tell whether anything was lost. */
#include "stages/parse/perfetto/reader.h"

static gboolean read_cpu_stats(PerfettoReader *reader, Text message) {
    enum { CPU = 1, OVERRUN = 3, COMMIT_OVERRUN = 4, DROPPED_EVENTS = 8 };
    ProtoFlat stats;
    if (!proto_flatten(message, DROPPED_EVENTS, &stats))
        return FALSE;
    if (!perfetto_admit_cpu(reader, stats.ints[CPU]))
        return TRUE;
    int cpu = (int)stats.ints[CPU];
    reader->source->cpu_count = MAX(reader->source->cpu_count, cpu + 1);

    /* The counts run from before the trace, so only a rise is a loss in it. */
    guint64 lost = (guint64)stats.ints[OVERRUN] + (guint64)stats.ints[COMMIT_OVERRUN] +
                   (guint64)stats.ints[DROPPED_EVENTS];
    PerfettoCpu *state = &reader->cpus[cpu];
    if (!state->has_stats)
        state->first_lost = lost;
    else if (lost > state->first_lost)
        perfetto_count_damage(reader, ISSUE_DATA_LOSS,
                              "reports of a kernel buffer that overflowed; raise buffer_size_kb");
    state->has_stats = TRUE;
    return TRUE;
}

gboolean perfetto_ftrace_stats(PerfettoReader *reader, Text message) {
    enum { CPU_STATS = 2 };
    gboolean whole = TRUE;
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field))
        if (field.number == CPU_STATS)
            whole &= read_cpu_stats(reader, field.bytes);
    return whole && !proto.broken;
}

static gboolean buffer_lost_data(Text message) {
    enum {
        CHUNKS_OVERWRITTEN = 3,
        BYTES_OVERWRITTEN = 13,
        CHUNKS_DISCARDED = 18,
        PACKET_LOSS = 19
    };
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);)
        if (field.value &&
            (field.number == CHUNKS_OVERWRITTEN || field.number == BYTES_OVERWRITTEN ||
             field.number == CHUNKS_DISCARDED || field.number == PACKET_LOSS))
            return TRUE;
    return FALSE;
}

/* The counts outside the buffers' are of all sessions since boot, and say nothing of this one. */
gboolean perfetto_trace_stats(PerfettoReader *reader, Text message) {
    enum { BUFFER_STATS = 1, FINAL_FLUSH_OUTCOME = 15, FLUSH_FAILED = 2 };
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        if (field.number == BUFFER_STATS && buffer_lost_data(field.bytes))
            perfetto_count_damage(reader, ISSUE_DATA_LOSS,
                                  "reports of a trace buffer that filled up; raise its size_kb");
        else if (field.number == FINAL_FLUSH_OUTCOME && field.value == FLUSH_FAILED)
            perfetto_count_damage(reader, ISSUE_DATA_LOSS,
                                  "reports that the last flush failed, so the end may be missing");
    }
    return !proto.broken;
}
