#include "pipeline/commands/command.h"
#include "pipeline/commands/input_flags.h"
#include "pipeline/config/labels.h"
#include "pipeline/job/job.h"

static gboolean read_shard(const char *flag, JobOptions *options, GError **error) {
    if (!flag)
        return TRUE;
    Text text = text_of(flag);
    gint64 shard = 0;
    gint64 shards = 0;
    if (!text_take_int(&text, &shard) || !text_take(&text, TEXT("/")) ||
        !text_take_int(&text, &shards) || text.size || shard < 1 || shard > shards ||
        shards > G_MAXINT)
        return FAIL(error, ERROR_USAGE, "--shard takes I/N with I from 1 to N, not \"%s\"", flag);
    options->shard = shard;
    options->shards = shards;
    return TRUE;
}

static gboolean check_jobs(int jobs, GError **error) {
    return jobs >= 0 || FAIL(error, ERROR_USAGE, "--jobs cannot be negative");
}

static gboolean check_filled(const char *flag, const char *value, GError **error) {
    return !value || *value || FAIL(error, ERROR_USAGE, "%s is empty", flag);
}

static gboolean read_baseline(char **pairs, GTree *labels, GError **error) {
    if (!labels_add_pairs(labels, pairs, "--baseline", error))
        return FALSE;
    for (GTreeNode *node = g_tree_node_first(labels); node; node = g_tree_node_next(node))
        if (!g_strv_contains(series_labels, g_tree_node_key(node)))
            return FAIL(error, ERROR_USAGE,
                        "--baseline takes branch, device or scenario, not \"%s\"",
                        (const char *)g_tree_node_key(node));
    return TRUE;
}

static gboolean read_format(const char *name, const Format **format, GError **error) {
    *format = name ? format_named(name) : NULL;
    return !name || *format ||
           FAIL(error, ERROR_USAGE,
                "--format: no format is named \"%s\"; `sppipe modules` lists them", name);
}

static ExitCode run(const Command *command, char **arguments) {
    g_auto(InputFlags) input = {0};
    g_autofree char *shard = NULL;
    g_autofree char *history = NULL;
    g_autofree char *build = NULL;
    g_autofree char *format = NULL;
    g_auto(GStrv) baseline = NULL;
    JobOptions options = {0};
    ScheduleOptions *schedule = &options.schedule;
    JudgeRequest *judging = &options.judging;
    const GOptionEntry flags[] = {
        INPUT_FLAG_ENTRIES(input),
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format,
         "Read files that no format claims as this one", "NAME"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &schedule->jobs,
         "Runs at once, or threads for fewer runs (default: the cores)", "N"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &schedule->force, "Do unchanged runs again"},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard,
         "Do share I of N of the runs, and no summary", "I/N"},
        {"history", 0, 0, G_OPTION_ARG_FILENAME, &history,
         "The history (default: the config's, else history.db in the output)", "FILE"},
        {"build", 0, 0, G_OPTION_ARG_FILENAME, &build, "Judge this build, not the newest", "ID"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &baseline,
         "Judge against other series, as in branch=main", "KEY=VALUE"},
        {"no-record", 0, 0, G_OPTION_ARG_NONE, &judging->no_record, "Leave the history as it is"},
        {"no-mail", 0, 0, G_OPTION_ARG_NONE, &options.no_mail,
         "Write mail.eml, but do not send it"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &schedule->quiet, "Print only failures"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_parse(command, arguments, flags, 1, G_MAXUINT, &error);
    g_autoptr(GTree) baseline_labels = labels_new();
    g_autoptr(GTree) common_labels = labels_new();
    if (!operands || !read_shard(shard, &options, &error) || !check_jobs(schedule->jobs, &error) ||
        !check_filled("--history", history, &error) || !check_filled("--build", build, &error) ||
        !read_baseline(baseline, baseline_labels, &error) ||
        !labels_add_pairs(common_labels, input.labels, "--label", &error))
        return message_error(error);
    g_autoptr(Config) config = input_flags_load_config(&input, operands, &error);
    if (!config || !read_format(format, &config->parsing.assumed_format, &error))
        return message_error(error);
    options.labels = input.labels;
    options.only = input.only;
    g_autofree char *history_path = config_history_path(config, history, NULL);
    g_autofree char *build_name = build ? g_utf8_make_valid(build, -1) : NULL;
    *judging = (JudgeRequest){.name = config->name,
                              .history = history_path,
                              .no_record = judging->no_record,
                              .build = build_name,
                              .baseline = baseline_labels,
                              .common_labels = common_labels,
                              .partial = input.only != NULL};
    return job_run(config, &options);
}

const Command run_command = {
    .name = "run",
    .operands = "CONFIG.yaml | PATH...",
    .summary = "Analyse the captures of a config, or those named, judge them, and report",
    .run = run,
};
