/* procfs.data and sysfs.data. Each period has a job, so that slow nodes hold up no faster ones. */
#include <errno.h>

#include "base/error.h"
#include "base/files.h"
#include "base/program.h"
#include "stages/capture/embedded.h"
#include "stages/capture/sampler/sampler.h"
#include "stages/capture/sources/sources.h"
#include "stages/capture/sources/survey.h"

typedef enum { FILE_PROCFS, FILE_SYSFS, FILE_COUNT } SampleFile;

static const char *const file_names[FILE_COUNT] = {"procfs/procfs.data", "sysfs/sysfs.data"};

/* The metrics that share a period. */
typedef struct {
    Sampling *sampling;
    gint64 period_ms;
    Tick *tick;
} Group;

struct Sampling {
    Recording *recording;
    Survey survey;
    Group groups[NODE_METRIC_COUNT];
    guint group_count;
    JsonWriter files[FILE_COUNT]; /* with no stream until the first sample */
    gboolean unwritable[FILE_COUNT];
};

static SampleFile file_of(NodeMetric metric) {
    return metric == NODE_STAT ? FILE_PROCFS : FILE_SYSFS;
}

static gint64 period_of(const Sampling *sampling, NodeMetric metric) {
    return sampling->recording->request->period_ms[metric];
}

static gboolean belongs(const Sampling *sampling, NodeMetric metric, SampleFile file,
                        gboolean sampled) {
    return sampling->survey.choices[metric].node && file_of(metric) == file &&
           (period_of(sampling, metric) > 0) == sampled;
}

static void list_metrics(Sampling *sampling, SampleFile file, gboolean sampled) {
    JsonWriter *json = &sampling->files[file];
    fprintf(json->stream, "# %s METRICS:\n", sampled ? "DATA" : "INFO");
    json_open_object(json);
    for (NodeMetric metric = 0; metric < NODE_METRIC_COUNT; metric++) {
        if (!belongs(sampling, metric, file, sampled))
            continue;
        json_open_object(json_key(json, node_metrics[metric].name));
        json_put_string(json_key(json, "type"), "NODES");
        json_open_array(json_key(json, "source"));
        json_put_string(json, sampling->survey.choices[metric].node->path);
        json_close_array(json);
        if (sampled)
            json_put_int(json_key(json, "period"), period_of(sampling, metric));
        else
            json_put_null(json_key(json, "period"));
        json_close_object(json);
    }
    json_close_object(json);
    json_finish(json);
}

static void fail_to_write(Sampling *sampling, SampleFile file) {
    if (!sampling->unwritable[file])
        recording_fail(sampling->recording, "cannot write %s: %s", file_names[file],
                       g_strerror(errno));
    sampling->unwritable[file] = TRUE;
}

/* The file's writer, past the headings and what is read once. NULL if it cannot be written. */
static JsonWriter *open_file(Sampling *sampling, SampleFile file) {
    JsonWriter *json = &sampling->files[file];
    if (json->stream || sampling->unwritable[file])
        return sampling->unwritable[file] ? NULL : json;
    g_autofree char *path = recording_path(sampling->recording, file_names[file]);
    FILE *stream = file_open(path, "wx");
    if (!stream) {
        fail_to_write(sampling, file);
        return NULL;
    }
    json_start(json, stream, JSON_FOR_FILE);
    list_metrics(sampling, file, FALSE);
    list_metrics(sampling, file, TRUE);
    fputs("# INFO RESULTS:\n", stream);
    for (NodeMetric metric = 0; metric < NODE_METRIC_COUNT; metric++) {
        const Choice *choice = &sampling->survey.choices[metric];
        if (belongs(sampling, metric, file, FALSE))
            tick_write(sampling->survey.tick, choice->node, choice->members, json);
    }
    fputs("# DATA RESULTS:\n", stream);
    return json;
}

static gboolean is_in_group(const Group *group, NodeMetric metric) {
    return group->sampling->survey.choices[metric].node &&
           period_of(group->sampling, metric) == group->period_ms;
}

static void read_line(gpointer data, Text line) {
    Group *group = data;
    if (!tick_read_line(group->tick, line))
        return;
    for (NodeMetric metric = 0; metric < NODE_METRIC_COUNT; metric++) {
        const Choice *choice = &group->sampling->survey.choices[metric];
        JsonWriter *json =
            is_in_group(group, metric) ? open_file(group->sampling, file_of(metric)) : NULL;
        if (!json)
            continue;
        tick_write(group->tick, choice->node, choice->members, json);
        if (fflush(json->stream) != 0)
            fail_to_write(group->sampling, file_of(metric));
    }
}

/* Puts the sampler on the phone, and returns its path. */
static char *push_sampler(const Target *target, gint64 period_ms, GError **error) {
    g_autofree char *ending = g_strdup_printf("-sampler-%" G_GINT64_FORMAT, period_ms);
    g_autofree char *path = target_scratch_path(target, ending);
    if (!embedded_arm64_sampler.size)
        g_set_error(error, SPPIPE_ERROR, ERROR_UNSUPPORTED,
                    "this sppipe was built without aarch64-linux-gnu-gcc, and so has no sampler");
    else if (!g_str_equal(target->abi, "arm64-v8a"))
        g_set_error(error, SPPIPE_ERROR, ERROR_UNSUPPORTED,
                    "the sampler is for arm64, and the device is %s", target->abi);
    else if (target_push(target, embedded_arm64_sampler, path, error))
        return g_steal_pointer(&path);
    return NULL;
}

static Job *add_sampler(Recording *recording, gint64 period_ms) {
    gboolean android = recording->target->kind == TARGET_ADB;
    g_autoptr(GError) error = NULL;
    g_autofree char *program =
        android ? push_sampler(recording->target, period_ms, &error) : program_path(&error);
    if (!program) {
        recording_fail(recording, "%s; use --sampling-mode online", error->message);
        return NULL;
    }
    g_autoptr(GString) command = g_string_new(NULL);
    append_quoted(command, program);
    if (!android)
        g_string_append(command, " trace " CAPTURE_SAMPLER_FLAG);
    Job *job = recording_add_job(recording, "the sampler", embedded_sampler_sh, NULL);
    job_set(job, "QUOTED_SAMPLER", command->str);
    job_set(job, "PUSHED", android ? program : NULL);
    job_set_number(job, "PERIOD_MS", period_ms);
    job->hint = "try --sampling-mode online";
    return job;
}

static gboolean add_group(Sampling *sampling, gint64 period_ms) {
    Recording *recording = sampling->recording;
    Job *job =
        recording->request->online
            ? recording_add_poller(recording, "sampling", embedded_online_sh, NULL, period_ms)
            : add_sampler(recording, period_ms);
    if (!job)
        return FALSE;
    Group *group = &sampling->groups[sampling->group_count++];
    *group = (Group){sampling, period_ms, tick_new()};
    g_autoptr(GString) paths = g_string_new(NULL);
    for (NodeMetric metric = 0; metric < NODE_METRIC_COUNT; metric++) {
        const GArray *members = sampling->survey.choices[metric].members;
        for (guint i = 0; is_in_group(group, metric) && i < members->len; i++) {
            tick_expect(group->tick, g_array_index(members, Member, i).path);
            append_quoted(paths, g_array_index(members, Member, i).path);
        }
    }
    job_set(job, "QUOTED_NODES", paths->str);
    job->read_line = read_line;
    job->reader = group;
    return TRUE;
}

static gboolean needs_group(const Sampling *sampling, NodeMetric metric) {
    for (guint i = 0; i < sampling->group_count; i++)
        if (is_in_group(&sampling->groups[i], metric))
            return FALSE;
    return sampling->survey.choices[metric].node && period_of(sampling, metric);
}

Sampling *sampling_begin(Recording *recording) {
    Sampling *sampling = g_new0(Sampling, 1);
    sampling->recording = recording;
    survey_take(&sampling->survey, recording);
    for (NodeMetric metric = 0; metric < NODE_METRIC_COUNT; metric++)
        if (needs_group(sampling, metric) && !add_group(sampling, period_of(sampling, metric)))
            break;
    return sampling;
}

void sampling_end(Sampling *sampling) {
    /* A frequency table is of use even when the frequencies come from a trace. */
    if (sampling->recording->jobs->len && sampling->survey.choices[NODE_CPU_FREQ_TABLE].node)
        open_file(sampling, FILE_SYSFS);
    for (SampleFile file = 0; file < FILE_COUNT; file++)
        if (sampling->files[file].stream && fclose(sampling->files[file].stream) != 0)
            fail_to_write(sampling, file);
    for (guint i = 0; i < sampling->group_count; i++)
        tick_free(sampling->groups[i].tick);
    survey_clear(&sampling->survey);
    g_free(sampling);
}
