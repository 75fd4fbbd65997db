/* Counted events and call stacks: by simpleperf on a phone, and by perf on this machine. */
#include "stages/capture/embedded.h"
#include "stages/capture/sources/sources.h"

/* How long simpleperf stat runs past its last interval, which it otherwise never prints. */
enum { LAST_INTERVAL_SLACK_MS = 100 };

/* "a,b:k" gives "a:u,b:k". */
static char *outside_kernel(const char *events) {
    g_auto(GStrv) names = g_strsplit(events, ",", -1);
    GString *list = g_string_new(NULL);
    for (char **name = names; *name; name++)
        g_string_append_printf(list, "%s%s%s", name == names ? "" : ",", *name,
                               strchr(*name, ':') ? "" : ":u");
    return g_string_free(list, FALSE);
}

static Job *add_simpleperf(Recording *recording, const char *name, Text script, const char *output,
                           const char *events) {
    Job *job = recording_add_job(recording, name, embedded_simpleperf_sh, output);
    g_string_append_len(job->script, script.at, (gssize)script.size);
    g_autofree char *ending = g_strdup_printf("-%u.log", recording->jobs->len);
    g_autofree char *log = target_scratch_path(recording->target, ending);
    g_autofree char *user_events = outside_kernel(events);
    job_set(job, "LOG", log);
    job_set(job, "EVENTS", events);
    job_set(job, "USER_EVENTS", user_events);
    return job;
}

static void set_app(const Recording *recording, Job *job, const AppSource *source) {
    job_set(job, "APP", source->app);
    job->hint = source->app && recording->target->kind == TARGET_ADB
                    ? "the app must be running, and debuggable or profileable"
                    : recording_root_hint(recording);
}

/* simpleperf prints only whole intervals, so they are shortened to fill the recording. */
static void set_interval(Job *job, gint64 period_ms, gint64 duration_ms) {
    gint64 count = (duration_ms + period_ms - 1) / period_ms;
    char interval[G_ASCII_DTOSTR_BUF_SIZE];
    job_set(
        job, "INTERVAL_MS",
        g_ascii_formatd(interval, sizeof interval, "%.10g", (double)duration_ms / (double)count));
    job_set_duration(job, duration_ms + MIN(LAST_INTERVAL_SLACK_MS, duration_ms / count / 2));
}

static void add_counters(Recording *recording, const AppSource *source) {
    static const char output[] = "simpleperf/simpleperf.data";
    gint64 duration_ms = recording->request->duration_ms;
    if (recording->target->kind != TARGET_ADB) {
        Job *job = recording_add_job(recording, "perf stat", embedded_perf_stat_sh, output);
        job_set(job, "EVENTS", source->detail);
        job_set_number(job, "PERIOD_MS", MIN(source->period_ms, duration_ms));
        set_app(recording, job, source);
        return;
    }
    Job *job = add_simpleperf(recording, "simpleperf stat", embedded_simpleperf_stat_sh, output,
                              source->detail);
    gboolean per_core = recording->target->api_level >= ANDROID_11;
    if (!per_core && !source->app && recording->target->is_root)
        recording_lack(recording, "counts for each CPU are left out: they need Android 11");
    job_set(job, "PER_CORE", per_core ? "--per-core" : NULL);
    set_interval(job, source->period_ms, duration_ms);
    set_app(recording, job, source);
}

static void add_hotspots(Recording *recording, const AppSource *source) {
    static const char output[] = "simpleperf/perf.data";
    Job *job = recording->target->kind == TARGET_ADB
                   ? add_simpleperf(recording, "simpleperf record", embedded_simpleperf_record_sh,
                                    output, "cpu-clock")
                   : recording_add_job(recording, "perf record", embedded_perf_record_sh, output);
    job_keep(job, target_scratch_path(recording->target, ".data"));
    set_app(recording, job, source);
}

void simpleperf_add_jobs(Recording *recording) {
    const CaptureRequest *request = recording->request;
    if (request->counters.wanted)
        add_counters(recording, &request->counters);
    if (request->hotspots.wanted)
        add_hotspots(recording, &request->hotspots);
}
