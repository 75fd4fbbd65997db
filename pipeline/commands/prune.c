#include <stdio.h>

#include "base/folder_lock.h"
#include "pipeline/commands/command.h"
#include "pipeline/commands/input_flags.h"
#include "pipeline/job/spent_results.h"
#include "stages/judge/prune.h"
#include "stages/report/text/printable.h"

static void print_report(const PruneRequest *request, const Pruning *pruning,
                         const SpentResults *results) {
    const char *verb = request->for_real ? "Removed" : "Would remove";
    for (guint i = 0; i < results->folders->len; i++) {
        g_autofree char *folder = printable_text(results->folders->pdata[i]);
        printf("%s %s\n", verb, folder);
    }
    g_autofree char *output_size = g_format_size(results->bytes);
    g_autofree char *history_size = g_format_size(pruning->bytes);
    printf("%s the results of %u runs (%s) that are older than the newest %u builds, and whose "
           "captures are gone.\n",
           verb, results->folders->len, output_size, request->keep);
    if (results->with_captures)
        printf(
            "%u more stay until their captures are gone, as the next job would make them again.\n",
            results->with_captures);
    printf("%s %" G_GINT64_FORMAT " unchecked values from builds older than the newest %u, and "
           "%s of the history.\n",
           verb, pruning->values, pruning->whole_builds, history_size);
    if (!request->for_real)
        puts("Nothing was changed; --yes does it.");
}

static gboolean prune(const Config *config, const PruneRequest *request, GError **error) {
    g_autoptr(Plan) plan = plan_new(config, NULL, NULL, error);
    if (!plan)
        return FALSE;
    /* The captures on a disk that is not mounted are not gone. */
    if (plan->walk->incomplete)
        return FAIL(error, ERROR_IO, "nothing is pruned while a folder of runs is missing");
    gboolean locks = request->for_real && g_file_test(config->output, G_FILE_TEST_IS_DIR);
    g_autoptr(FolderLock) lock = locks ? folder_lock(config->output, error) : NULL;
    g_auto(Pruning) pruning = {0};
    if ((locks && !lock) || !judge_prune(request, &config->judging, &pruning, error))
        return FALSE;
    g_auto(SpentResults) results = spent_results_find(config->output, plan, pruning.spent_runs);
    if (request->for_real && !spent_results_remove(&results, config->output, error))
        return FALSE;
    print_report(request, &pruning, &results);
    return TRUE;
}

static ExitCode run(const Command *command, char **arguments) {
    g_auto(InputFlags) input = {0};
    g_autofree char *history = NULL;
    int keep = 7;
    gboolean yes = FALSE;
    const GOptionEntry flags[] = {
        {"yes", 0, 0, G_OPTION_ARG_NONE, &yes, "Remove it, and do not only say what would go"},
        {"keep", 0, 0, G_OPTION_ARG_INT, &keep,
         "Leave the newest N builds of each series whole (default: 7)", "N"},
        {"history", 0, 0, G_OPTION_ARG_FILENAME, &history, "The history, as for run", "FILE"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &input.out, "The output folder, as for run", "DIR"},
        {"runs", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &input.runs, "The captures, as for run", "DIR"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &input.settings, "Override a config key",
         "KEY=VALUE"},
        {0}};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_parse(command, arguments, flags, 1, 1, &error);
    if (operands && (keep < 1 || !config_is_path(*operands))) {
        message(keep < 1 ? "--keep must be 1 or more"
                         : "prune needs a config, whose checks say what to keep");
        return EXIT_USAGE;
    }
    g_autoptr(Config) config = operands ? input_flags_load_config(&input, operands, &error) : NULL;
    if (!config)
        return message_error(error);
    g_autofree char *path = config_history_path(config, history, NULL);
    return prune(config, &(PruneRequest){path, config->name, keep, yes}, &error)
               ? EXIT_PASSED
               : message_error(error);
}

const Command prune_command = {
    .name = "prune",
    .operands = "CONFIG.yaml",
    .summary = "Free space in the history and the output folder",
    .details = "It never touches a capture, nor a value that the config's checks, causes or tables "
               "read.\n",
    .run = run,
};
