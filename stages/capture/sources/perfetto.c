/* Perfetto, with the user's config, the defaults that it leaves open, and what the modules need. */
#include "stages/capture/embedded.h"
#include "stages/capture/sources/events.h"
#include "stages/capture/sources/sources.h"
#include "stages/capture/sources/text_proto.h"

#define SOURCE(name, settings) "data_sources { config { name: \"" name "\" " settings " } }"
#define FTRACE(settings) SOURCE("linux.ftrace", "ftrace_config { " settings " }")
#define SYS_STATS(settings) SOURCE("linux.sys_stats", "sys_stats_config { " settings " }")
#define POWER(settings) SOURCE("android.power", "android_power_config { " settings " }")
#define PROCESS_STATS(settings)                                                                    \
    SOURCE("linux.process_stats", "target_buffer: 1 process_stats_config { " settings " }")

/* Each is added unless the user's config has that many of the field. Writing as it goes keeps a
 * long trace from overrunning its buffer. */
static const struct {
    const char *field;
    guint count;
    const char *value;
} defaults[] = {
    {"buffers", 1, " { size_kb: 63488 fill_policy: RING_BUFFER }"},
    {"buffers", 2, " { size_kb: 2048 fill_policy: RING_BUFFER }"},
    {"write_into_file", 1, ": true"},
    {"file_write_period_ms", 1, ": 2500"},
    {"flush_period_ms", 1, ": 30000"},
    {"incremental_state_config", 1, " { clear_period_ms: 5000 }"},
};

/* Perfetto refuses a whole config for one field that is newer than itself. */
static const struct {
    EventGroups part_of;
    int since;
    const char *source;
} settings[] = {
    {EVENTS_WAITS, ANDROID_12, FTRACE("symbolize_ksyms: true")},
    {EVENTS_SCHED | EVENTS_SLICES, 0, PROCESS_STATS("scan_all_processes_on_start: true")},
    /* Without switches, nothing else names the threads that were there before. */
    {EVENTS_SLICES, 0, PROCESS_STATS("record_thread_names: true")},
    /* A CPU whose frequency never changes has no event. */
    {EVENTS_FREQ, ANDROID_13, SYS_STATS("cpufreq_period_ms: 1000")},
    {EVENTS_FRAME_TIMELINE, ANDROID_12, SOURCE("android.surfaceflinger.frametimeline", "")},
    {EVENTS_MEMORY, 0, FTRACE("atrace_apps: \"lmkd\"")},
    {EVENTS_MEMORY, ANDROID_13, FTRACE("throttle_rss_stat: true")},
    {EVENTS_MEMORY, 0, PROCESS_STATS("proc_stats_poll_ms: 1000")},
    {EVENTS_MEMORY, 0, SYS_STATS("meminfo_period_ms: 1000")},
    {EVENTS_MEMORY, ANDROID_15, SYS_STATS("psi_period_ms: 1000")},
    {EVENTS_MEMORY, ANDROID_12, SOURCE("android.gpu.memory", "")},
    {EVENTS_ENERGY, 0,
     POWER("battery_poll_ms: 250 collect_power_rails: true "
           "battery_counters: BATTERY_COUNTER_CAPACITY_PERCENT "
           "battery_counters: BATTERY_COUNTER_CHARGE battery_counters: BATTERY_COUNTER_CURRENT")},
    {EVENTS_ENERGY, ANDROID_15, POWER("battery_counters: BATTERY_COUNTER_VOLTAGE")},
};

/* The fields that repeat in the data sources that are merged. */
static const char *const lists[] = {"ftrace_events",    "atrace_categories", "atrace_apps",
                                    "battery_counters", "syscall_events",    "meminfo_counters",
                                    "vmstat_counters",  "stat_counters",     NULL};

/* NULL for a source that is never merged: one on a trace buffer of its own, or no source at all. */
static const char *source_name(const ProtoField *field) {
    const ProtoField *config =
        g_str_equal(field->name, "data_sources") ? text_proto_find(field, "config") : NULL;
    const ProtoField *name = text_proto_find(config, "name");
    return name && !text_proto_find(text_proto_find(config, "ftrace_config"), "instance_name")
               ? name->value
               : NULL;
}

/* Takes `field`. A second data source of one name would record everything twice, so it joins the
 * first, which stays in its own buffer. */
static void add_field(ProtoField *config, ProtoField *field) {
    for (guint i = 0; source_name(field) && i < config->fields->len; i++) {
        if (g_strcmp0(source_name(config->fields->pdata[i]), source_name(field)) != 0)
            continue;
        text_proto_remove(text_proto_find(field, "config"), "target_buffer");
        text_proto_merge(config->fields->pdata[i], field, lists);
        proto_field_free(field);
        return;
    }
    g_ptr_array_add(config->fields, field);
}

static G_GNUC_PRINTF(2, 3) void add(ProtoField *config, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autoptr(ProtoField) parsed = text_proto_parse(text, NULL);
    add_field(config, g_ptr_array_steal_index(parsed->fields, 0));
}

/* The user's other sources may come twice on purpose, each with settings of its own. */
static ProtoField *read_user_config(const char *text) {
    g_autoptr(ProtoField) given = text_proto_parse(text ? text : "", NULL);
    ProtoField *config = text_proto_parse("", NULL);
    text_proto_remove(given, "duration_ms");
    while (given->fields->len) {
        ProtoField *field = g_ptr_array_steal_index(given->fields, 0);
        if (g_strcmp0(source_name(field), "\"linux.ftrace\"") == 0)
            add_field(config, field);
        else
            g_ptr_array_add(config->fields, field);
    }
    return config;
}

static void add_sources(ProtoField *config, const CaptureRequest *request, int api_level) {
    add(config, FTRACE("buffer_size_kb: 4096 drain_period_ms: 250"));
    for (const Tracepoint *event = kernel_events; event->name; event++)
        if (event->part_of & request->events)
            add(config, FTRACE("ftrace_events: \"%s\""), event->name);
    g_auto(GStrv) categories = atrace_categories(request->events, FALSE);
    for (char **category = categories; *category; category++)
        add(config, FTRACE("atrace_categories: \"%s\""), *category);
    g_autofree char *app = g_strescape(request->slices_app ? request->slices_app : "*", NULL);
    if (request->events & EVENTS_SLICES)
        add(config, FTRACE("atrace_apps: \"%s\""), app);
    for (guint i = 0; i < G_N_ELEMENTS(settings); i++)
        if (settings[i].part_of & request->events && api_level >= settings[i].since)
            add(config, "%s", settings[i].source);
}

void perfetto_add_job(Recording *recording) {
    const CaptureRequest *request = recording->request;
    if (!request->events || request->use_ftrace)
        return;
    g_autoptr(ProtoField) config = read_user_config(request->perfetto_conf);
    for (guint i = 0; i < G_N_ELEMENTS(defaults); i++)
        if (text_proto_count(config, defaults[i].field) < defaults[i].count)
            add(config, "%s%s", defaults[i].field, defaults[i].value);
    add_sources(config, request, recording->target->api_level);
    add(config, "duration_ms: %" G_GINT64_FORMAT, request->duration_ms);
    g_autofree char *text = text_proto_print(config);
    recording_write(recording, "perfetto/perfetto.config", text);

    Job *job =
        recording_add_job(recording, "perfetto", embedded_perfetto_sh, "perfetto/perfetto.trace");
    job_set(job, "CONFIG", text);
    job_set(job, "MAY_BE_OFF", recording->target->api_level < ANDROID_11 ? "yes" : NULL);
    job_keep(job, g_strconcat("/data/misc/perfetto-traces/", recording->target->name, NULL));
    job->hint = "add the module ftrace to record without Perfetto";
}
