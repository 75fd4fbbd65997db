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

/* The texts of one repeated field on one line. NULL when there are none. */
static char *list_texts(Text message, guint32 number) {
    enum { MAX_BYTES = 400 };
    GString *list = g_string_new(NULL);
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);) {
        Text text = text_trim(field.bytes);
        if (field.number == number && text.size && list->len <= MAX_BYTES)
            g_string_append_printf(list, "%s%.*s", list->len ? ", " : "", (int)text.size, text.at);
    }
    if (list->len > MAX_BYTES)
        g_string_append(g_string_truncate(list, MAX_BYTES), "...");
    g_strdelimit(list->str, "\r\n", ' ');
    return g_string_free(list, !list->len);
}

/* What the config asked for and the trace lacks. One config serves many devices, so an event that
 * this kernel does not have is a fact, and no issue. */
static void report_setup(Source *source, Text message) {
    enum { ATRACE_ERRORS = 5, UNKNOWN_EVENTS = 6, FAILED_EVENTS = 7, EXCLUSIVE_ERROR = 13 };
    g_autofree char *atrace = list_texts(message, ATRACE_ERRORS);
    g_autofree char *unknown = list_texts(message, UNKNOWN_EVENTS);
    g_autofree char *failed = list_texts(message, FAILED_EVENTS);
    g_autofree char *exclusive = list_texts(message, EXCLUSIVE_ERROR);
    if (atrace)
        source_add_issue(source, ISSUE_DATA_LOSS, "atrace failed, so slices may be missing: %s",
                         atrace);
    if (failed)
        source_add_issue(source, ISSUE_DATA_LOSS,
                         "the recorder could not turn on these kernel events: %s", failed);
    if (exclusive)
        source_add_issue(source, ISSUE_DATA_LOSS, "the recorder could not set up ftrace: %s",
                         exclusive);
    if (unknown)
        source_set_info(source, "Events that the kernel lacks", text_of(unknown));
}

static gboolean read_ftrace_stats(PerfettoReader *reader, Text message) {
    enum { CPU_STATS = 2 };
    report_setup(reader->source, message);
    perfetto_note_ftrace_setup(reader, message);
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
static gboolean read_trace_stats(PerfettoReader *reader, Text message) {
    enum { BUFFER_STATS = 1, FINAL_FLUSH_OUTCOME = 15, FLUSH_FAILED = 2 };
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        if (field.number == BUFFER_STATS && !proto_is_whole(field.bytes))
            return FALSE;
        if (field.number == BUFFER_STATS && buffer_lost_data(field.bytes))
            perfetto_count_damage(reader, ISSUE_DATA_LOSS,
                                  "reports of a trace buffer that filled up; raise its size_kb");
        else if (field.number == FINAL_FLUSH_OUTCOME && field.value == FLUSH_FAILED)
            perfetto_count_damage(reader, ISSUE_DATA_LOSS,
                                  "reports that the last flush failed, so the end may be missing");
    }
    return !proto.broken;
}

const PacketHandler ftrace_stats_handler = {.field = 34, .read = read_ftrace_stats};
const PacketHandler trace_stats_handler = {.field = 35, .read = read_trace_stats};
