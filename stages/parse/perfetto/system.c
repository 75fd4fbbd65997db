/* What the recorder read from /proc and /sys: processes, polled values and facts of the device. */
#include <math.h>

#include "stages/parse/kernel/devices.h"
#include "stages/parse/perfetto/memory_polls.h"
#include "stages/store/model/unread.h"

static gboolean read_process(Source *source, gint64 ts_ns, Text message) {
    enum { PID = 1, CMDLINE = 3, IS_KTHREAD = 8, CMDLINE_IS_COMM = 9 };
    ProtoFlat process;
    if (!proto_flatten(message, CMDLINE_IS_COMM, &process))
        return FALSE;
    Text command = TEXT("");
    ProtoField field;
    for (Proto proto = proto_open(message); !command.size && proto_next(&proto, &field);)
        if (field.number == CMDLINE)
            command = field.bytes;
    /* A program that rewrites its title puts all its arguments in the first. */
    if (!process.ints[IS_KTHREAD] && !process.ints[CMDLINE_IS_COMM])
        command = text_take_word(&command);
    gint32 pid = (gint32)process.ints[PID];
    if (pid > 0)
        task_saw_command(source, source_task(source, pid), ts_ns, command);
    return TRUE;
}

static gboolean read_thread(Source *source, gint64 ts_ns, Text message) {
    enum { TID = 1, NAME = 2, TGID = 3 };
    ProtoFlat thread;
    if (!proto_flatten(message, TGID, &thread))
        return FALSE;
    Task *task = source_task(source, (gint32)thread.ints[TID]);
    task_list_name(source, task, ts_ns, thread.texts[NAME]);
    if ((gint32)thread.ints[TGID] > 0)
        task_saw_process(source, task, ts_ns, (gint32)thread.ints[TGID]);
    return TRUE;
}

static gboolean read_process_tree(PerfettoReader *reader, gint64 ts_ns, Text message) {
    enum { PROCESSES = 1, THREADS = 2 };
    gboolean whole = TRUE;
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        if (field.number == PROCESSES)
            whole &= read_process(reader->source, ts_ns, field.bytes);
        else if (field.number == THREADS)
            whole &= read_thread(reader->source, ts_ns, field.bytes);
    }
    return whole && !proto.broken;
}

static void poll_cpu(Source *source, TrackKind kind, int cpu, gint64 ts_ns, double value) {
    Track *track = source_cpu_track(source, kind, cpu);
    track->polled = TRUE;
    track_add(track, ts_ns, value);
}

static gboolean read_cpu_times(PerfettoReader *reader, gint64 ts_ns, Text message) {
    enum { CPU_ID = 1, USER = 2, IDLE = 5, IO_WAIT = 6, STEAL = 9 };
    ProtoFlat times;
    if (!proto_flatten(message, STEAL, &times))
        return FALSE;
    if (!perfetto_admit_cpu(reader, times.ints[CPU_ID]))
        return TRUE;
    Source *source = reader->source;
    double total = 0;
    for (int field = USER; field <= STEAL; field++)
        total += (double)times.ints[field];
    int cpu = (int)times.ints[CPU_ID];
    poll_cpu(source, TRACK_CPU_TICKS_TOTAL, cpu, ts_ns, total);
    poll_cpu(source, TRACK_CPU_TICKS_IDLE, cpu, ts_ns,
             (double)times.ints[IDLE] + (double)times.ints[IO_WAIT]);
    return TRUE;
}

static gboolean read_devfreq(Source *source, gint64 ts_ns, Text message) {
    enum { KEY = 1, VALUE = 2 };
    ProtoFlat device;
    if (!proto_flatten(message, VALUE, &device))
        return FALSE;
    device_devfreq(source, ts_ns, device.texts[KEY], (double)device.ints[VALUE])->polled = TRUE;
    return TRUE;
}

static gboolean read_thermal_zone(Source *source, gint64 ts_ns, Text message) {
    enum { NAME = 1, TEMP = 2, TYPE = 3 };
    ProtoFlat zone;
    if (!proto_flatten(message, TYPE, &zone))
        return FALSE;
    Text name = text_trim(zone.texts[TYPE]);
    if (!name.size) {
        name = zone.texts[NAME];
        text_take(&name, TEXT("thermal_"));
    }
    device_temperature(source, ts_ns, name, (double)zone.ints[TEMP])->polled = TRUE;
    return TRUE;
}

static void count_unread_stat(Source *source, guint32 field) {
    enum { COLLECTION_END = 9 };
    static const char *const names[] = {
        [2] = "vmstat",      [4] = "num_forks",         [5] = "num_irq_total",
        [6] = "num_irq",     [7] = "num_softirq_total", [8] = "num_softirq",
        [12] = "buddy_info", [13] = "disk_stat",        [16] = "cpuidle_state",
        [18] = "slab_info"};
    const char *name = field < G_N_ELEMENTS(names) && names[field] ? names[field] : "other";
    if (field != COLLECTION_END && field != SYS_STATS_MEMINFO && field != SYS_STATS_PRESSURE)
        source_count_unread_of(source, "sys_stats", text_of(name), 1);
}

static gboolean read_sys_stats(PerfettoReader *reader, gint64 ts_ns, Text message) {
    enum { CPU_STAT = 3, DEVFREQ = 10, CPUFREQ_KHZ = 11, THERMAL_ZONE = 15, GPUFREQ_MHZ = 17 };
    Source *source = reader->source;
    g_autoptr(GArray) cpus_khz = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(GArray) gpus_mhz = g_array_new(FALSE, FALSE, sizeof(guint64));
    gboolean whole = perfetto_read_system_memory(reader, ts_ns, message);
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        if (field.number == CPU_STAT)
            whole &= read_cpu_times(reader, ts_ns, field.bytes);
        else if (field.number == DEVFREQ)
            whole &= read_devfreq(source, ts_ns, field.bytes);
        else if (field.number == THERMAL_ZONE)
            whole &= read_thermal_zone(source, ts_ns, field.bytes);
        else if (field.number == CPUFREQ_KHZ || field.number == GPUFREQ_MHZ)
            proto_append_ints(&field, field.number == CPUFREQ_KHZ ? cpus_khz : gpus_mhz);
        else
            count_unread_stat(source, field.number);
    }
    for (guint cpu = 0; cpu < cpus_khz->len && perfetto_admit_cpu(reader, cpu); cpu++) {
        guint32 freq_khz = (guint32)g_array_index(cpus_khz, guint64, cpu);
        poll_cpu(source, TRACK_CPU_FREQ_POLL, (int)cpu, ts_ns, freq_khz ? (double)freq_khz : NAN);
    }
    if (gpus_mhz->len)
        device_gpu_poll(source, ts_ns, (double)g_array_index(gpus_mhz, guint64, 0) * 1000);
    return whole && !proto.broken;
}

static void read_frequency_table(Source *source, int cpu, Text message) {
    enum { FREQUENCIES = 2 };
    g_autoptr(GArray) steps_khz = g_array_new(FALSE, FALSE, sizeof(guint64));
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);)
        if (field.number == FREQUENCIES)
            proto_append_ints(&field, steps_khz);
    for (guint i = 0; i < steps_khz->len; i++)
        track_add_step(source_cpu_track(source, TRACK_CPU_FREQ, cpu),
                       (guint32)g_array_index(steps_khz, guint64, i));
}

static gboolean read_cpu_info(PerfettoReader *reader, Text message) {
    enum { CPUS = 1 };
    int cpu = 0;
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        if (field.number != CPUS || !perfetto_admit_cpu(reader, cpu))
            continue;
        if (!proto_is_whole(field.bytes))
            return FALSE;
        read_frequency_table(reader->source, cpu++, field.bytes);
    }
    return !proto.broken;
}

static gboolean read_system_info(PerfettoReader *reader, Text message) {
    enum { UTSNAME = 1, FINGERPRINT = 2, RECORDER = 4, SOC = 9, MANUFACTURER = 14 };
    enum { RELEASE = 3, MACHINE = 4 };
    ProtoFlat info;
    ProtoFlat uname;
    if (!proto_flatten(message, MANUFACTURER, &info) ||
        !proto_flatten(info.texts[UTSNAME], MACHINE, &uname))
        return FALSE;
    Source *source = reader->source;
    /* Some builds store an error message here, and a real fingerprint has slashes. */
    if (text_find(info.texts[FINGERPRINT], TEXT("/")))
        source_set_info(source, "Android build", info.texts[FINGERPRINT]);
    source_set_info(source, "Manufacturer", info.texts[MANUFACTURER]);
    source_set_info(source, "SoC", info.texts[SOC]);
    source_set_info(source, "Kernel", uname.texts[RELEASE]);
    source_set_info(source, "Architecture", uname.texts[MACHINE]);
    source_set_info(source, "Recorder", info.texts[RECORDER]);
    perfetto_note_version(reader, info.texts[RECORDER]);
    return TRUE;
}

static gboolean read_service_event(PerfettoReader *reader, gint64 ts_ns, Text message) {
    enum { TRACING_STARTED = 2 };
    ProtoFlat event;
    gboolean whole = proto_flatten(message, TRACING_STARTED, &event);
    if (event.ints[TRACING_STARTED] && reader->tracing_started_ns == -TIME_LIMIT_NS)
        reader->tracing_started_ns = ts_ns;
    return whole;
}

const PacketHandler process_tree_handler = {.field = 2, .read_timed = read_process_tree};
const PacketHandler sys_stats_handler = {.field = 7, .read_timed = read_sys_stats};
const PacketHandler system_info_handler = {.field = 45, .read = read_system_info};
const PacketHandler cpu_info_handler = {.field = 67, .read = read_cpu_info};
const PacketHandler service_event_handler = {.field = 69, .read_timed = read_service_event};
