/* The memory that the recorder read from /proc, and GPU memory as it stood when the trace began. */
#include "stages/parse/perfetto/memory_polls.h"

#include <math.h>

#include "stages/parse/kernel/memory_events.h"
#include "stages/store/model/memory.h"
#include "stages/store/model/unread.h"

enum { PROCESS_STATS = 9, GPU_MEM_TOTAL_EVENT = 71 };

/* By MeminfoCounters, and named as in /proc/meminfo. */
static const char *const meminfo_names[] = {
    NULL,
    "MemTotal",
    "MemFree",
    "MemAvailable",
    "Buffers",
    "Cached",
    "SwapCached",
    "Active",
    "Inactive",
    "Active(anon)",
    "Inactive(anon)",
    "Active(file)",
    "Inactive(file)",
    "Unevictable",
    "Mlocked",
    "SwapTotal",
    "SwapFree",
    "Dirty",
    "Writeback",
    "AnonPages",
    "Mapped",
    "Shmem",
    "Slab",
    "SReclaimable",
    "SUnreclaim",
    "KernelStack",
    "PageTables",
    "CommitLimit",
    "Committed_AS",
    "VmallocTotal",
    "VmallocUsed",
    "VmallocChunk",
    "CmaTotal",
    "CmaFree",
    "Gpu",
    "Zram",
    "Misc",
    "ION_heap",
    "ION_heap_pool",
};

typedef struct {
    MeminfoChange meminfo[G_N_ELEMENTS(meminfo_names)]; /* the last stored; no name before that */
    gint64 other_stats;
} Polls;

static gpointer open_polls(G_GNUC_UNUSED PerfettoReader *reader) {
    return g_new0(Polls, 1);
}

static void close_polls(PerfettoReader *reader, gpointer state) {
    Polls *polls = state;
    if (polls->other_stats)
        source_count_unread(reader->source, TEXT("process_stats.other"), polls->other_stats);
    g_free(polls);
}

static gboolean read_meminfo(PerfettoReader *reader, gint64 ts_ns, Text message) {
    enum { KEY = 1, KIB = 2 };
    ProtoFlat line;
    if (!proto_flatten(message, KIB, &line))
        return FALSE;
    guint64 key = line.ints[KEY];
    if (!key || key >= G_N_ELEMENTS(meminfo_names)) {
        source_count_unread(reader->source, TEXT("sys_stats.meminfo"), 1);
        return TRUE;
    }
    Memory *memory = source_memory(reader->source);
    interval_include(&memory->meminfo_time, ts_ns);
    interval_include(&memory->extent, ts_ns);
    MeminfoChange *last = &((Polls *)perfetto_state(reader, PROCESS_STATS))->meminfo[key];
    if (last->name && last->kib == line.ints[KIB] && last->ts_ns <= ts_ns)
        return TRUE;
    *last = (MeminfoChange){ts_ns, meminfo_names[key], line.ints[KIB]};
    memory_add_event(reader->source, &meminfo_events, last);
    return TRUE;
}

static gboolean read_pressure(Source *source, Text message, MemoryStall *stall) {
    enum { RESOURCE = 1, TOTAL_NS = 2 };
    enum { MEMORY_SOME = 5, MEMORY_FULL = 6 };
    ProtoFlat sample;
    if (!proto_flatten(message, TOTAL_NS, &sample))
        return FALSE;
    if (sample.ints[RESOURCE] == MEMORY_SOME)
        stall->some_ns = (double)sample.ints[TOTAL_NS];
    else if (sample.ints[RESOURCE] == MEMORY_FULL)
        stall->full_ns = (double)sample.ints[TOTAL_NS];
    else
        source_count_unread(source, TEXT("sys_stats.psi"), 1);
    return TRUE;
}

gboolean perfetto_read_system_memory(PerfettoReader *reader, gint64 ts_ns, Text message) {
    MemoryStall stall = {ts_ns, NAN, NAN};
    gboolean whole = TRUE;
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);) {
        if (field.number == SYS_STATS_MEMINFO)
            whole &= read_meminfo(reader, ts_ns, field.bytes);
        else if (field.number == SYS_STATS_PRESSURE)
            whole &= read_pressure(reader->source, field.bytes, &stall);
    }
    if (!isnan(stall.some_ns))
        memory_add_event(reader->source, &memory_stall_events, &stall);
    return whole;
}

/* Sets `has_sizes` if the process has any. */
static gboolean read_process(PerfettoReader *reader, gint64 ts_ns, Text message,
                             gboolean *has_sizes) {
    enum { PID = 1, FIELDS = 24 };
    enum { OTHER_STATS = 1 << 13 | 1 << 14 | 1 << 15 | 1 << 21 | 1 << 22 | 1 << 24 };
    static const guint8 numbers[MEMORY_KINDS] = {
        [MEMORY_RSS] = 3,  [MEMORY_ANON] = 4, [MEMORY_FILE] = 5,      [MEMORY_SHARED] = 6,
        [MEMORY_SWAP] = 7, [MEMORY_PSS] = 17, [MEMORY_SWAP_PSS] = 23, [MEMORY_OOM_SCORE] = 10};
    const guint32 sizes = 0x3fc; /* from the virtual size to the high-water mark */
    gint64 values[FIELDS + 1] = {0};
    guint32 present = 0;
    Proto proto = proto_open(message);
    for (ProtoField field; proto_next(&proto, &field);) {
        if (field.number <= FIELDS) {
            values[field.number] = (gint64)field.value;
            present |= 1U << field.number;
        }
    }
    if (proto.broken || (gint32)values[PID] <= 0)
        return !proto.broken;
    Source *source = reader->source;
    ((Polls *)perfetto_state(reader, PROCESS_STATS))->other_stats += (present & OTHER_STATS) != 0;
    *has_sizes |= (present & sizes) != 0;
    if (present & sizes && ~present & (1U << numbers[MEMORY_RSS] | 1U << numbers[MEMORY_SWAP]))
        source_memory(source)->polls_are_sparse = TRUE;
    const Task *task = memory_process_task(source, ts_ns, (gint32)values[PID]);
    for (MemoryKind kind = 0; kind < MEMORY_KINDS; kind++) {
        gint64 value = values[numbers[kind]];
        if (!(present >> numbers[kind] & 1))
            continue;
        if (value < (kind == MEMORY_OOM_SCORE ? G_MININT16 : 0) || value > G_MAXINT32)
            return FALSE;
        memory_add_report(source,
                          (MemoryReport){ts_ns, task, (gint32)value, 0, kind, MEMORY_POLLED});
    }
    return TRUE;
}

static gboolean read_process_stats(PerfettoReader *reader, gint64 ts_ns, Text message) {
    enum { PROCESSES = 1 };
    gboolean whole = TRUE;
    gboolean has_sizes = FALSE;
    Proto proto = proto_open(message);
    for (ProtoField field; proto_next(&proto, &field);)
        if (field.number == PROCESSES)
            whole &= read_process(reader, ts_ns, field.bytes, &has_sizes);
    if (has_sizes)
        g_array_append_val(source_memory(reader->source)->polls_ns, ts_ns);
    return whole && !proto.broken;
}

static gboolean read_gpu_memory(PerfettoReader *reader, gint64 ts_ns, Text message) {
    enum { GPU = 1, PID = 2, BYTES = 3 };
    ProtoFlat total;
    return proto_flatten(message, BYTES, &total) &&
           memory_report_gpu(reader->source, ts_ns, total.ints[GPU], (gint32)total.ints[PID],
                             total.ints[BYTES]);
}

const PacketHandler process_stats_handler = {
    .field = PROCESS_STATS,
    .read_timed = read_process_stats,
    .open = open_polls,
    .close = close_polls,
};
const PacketHandler gpu_memory_handler = {.field = GPU_MEM_TOTAL_EVENT,
                                          .read_timed = read_gpu_memory};
