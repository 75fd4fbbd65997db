/* Perfetto, with the user's config, the defaults that it leaves open, and what the modules need. */
#include "stages/capture/embedded.h"
#include "stages/capture/sources/sources.h"

/* The first Android versions, by API level, whose Perfetto knows these. */
enum { API_FRAME_TIMELINE = 31, API_CPUFREQ_POLLING = 33 };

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

/* Copies the user's config without its own duration, and counts its outermost fields. */
static void copy_user_config(GString *config, const char *text, guint *counts) {
    /* Comments and strings, a duration with its value, any other word, or any one byte. */
    g_autoptr(GRegex) tokens =
        g_regex_new("#[^\\n]*|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|duration_ms\\s*:\\s*\\d+[,;]?|\\w+|.",
                    G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int depth = 0;
    for (g_regex_match(tokens, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *token = g_match_info_fetch(match, 0);
        depth += (*token == '{') - (*token == '}');
        for (guint i = 0; !depth && i < G_N_ELEMENTS(defaults); i++)
            counts[i] += g_str_equal(token, defaults[i].field);
        if (*token != '\r' && (depth || !g_str_has_prefix(token, "duration_ms")))
            g_string_append(config, token);
    }
    g_string_append_c(config, '\n');
}

static void append_ftrace_source(GString *config, const CaptureRequest *request) {
    g_string_append(config, "data_sources { config {\n  name: \"linux.ftrace\"\n"
                            "  ftrace_config {\n    buffer_size_kb: 4096\n"
                            "    drain_period_ms: 250\n");
    for (const Tracepoint *event = kernel_events; event->name; event++)
        if (event->part_of & request->events)
            g_string_append_printf(config, "    ftrace_events: \"%s\"\n", event->name);
    if (request->events & EVENTS_SLICES) {
        g_autofree char *app = g_strescape(request->slices_app ? request->slices_app : "*", NULL);
        g_string_append_printf(config,
                               "    atrace_categories: \"gfx\"\n    atrace_categories: \"view\"\n"
                               "    atrace_apps: \"%s\"\n",
                               app);
    }
    g_string_append(config, "  }\n} }\n");
}

static void append_sources(GString *config, const CaptureRequest *request, int api_level) {
    append_ftrace_source(config, request);
    if (request->events & (EVENTS_SCHED | EVENTS_SLICES))
        g_string_append(config, "data_sources { config {\n  name: \"linux.process_stats\"\n"
                                "  target_buffer: 1\n"
                                "  process_stats_config { scan_all_processes_on_start: true }\n"
                                "} }\n");
    /* A CPU whose frequency never changes has no event. */
    if (request->events & EVENTS_FREQ && api_level >= API_CPUFREQ_POLLING)
        g_string_append(config, "data_sources { config {\n  name: \"linux.sys_stats\"\n"
                                "  sys_stats_config { cpufreq_period_ms: 1000 }\n} }\n");
    if (request->frames.wanted && api_level >= API_FRAME_TIMELINE)
        g_string_append(
            config, "data_sources { config { name: \"android.surfaceflinger.frametimeline\" } }\n");
}

void perfetto_add_job(Recording *recording) {
    const CaptureRequest *request = recording->request;
    if (!request->events || request->use_ftrace)
        return;
    g_autoptr(GString) config = g_string_new(NULL);
    guint counts[G_N_ELEMENTS(defaults)] = {0};
    if (request->perfetto_conf)
        copy_user_config(config, request->perfetto_conf, counts);
    for (guint i = 0; i < G_N_ELEMENTS(defaults); i++)
        if (counts[i] < defaults[i].count)
            g_string_append_printf(config, "%s%s\n", defaults[i].field, defaults[i].value);
    append_sources(config, request, recording->target->api_level);
    g_string_append_printf(config, "duration_ms: %" G_GINT64_FORMAT "\n", request->duration_ms);
    recording_write(recording, "perfetto/perfetto.config", config->str);

    Job *job =
        recording_add_job(recording, "perfetto", embedded_perfetto_sh, "perfetto/perfetto.trace");
    job_set(job, "CONFIG", config->str);
    job_keep(job, g_strconcat("/data/misc/perfetto-traces/", recording->target->name, NULL));
    job->hint = "before Android 11, name the module ftrace to record without Perfetto";
}
