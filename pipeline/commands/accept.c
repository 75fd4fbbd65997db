#include "pipeline/commands/amend.h"
#include "pipeline/config/spelling.h"
#include "stages/analyze/module.h"

static ExitCode run(const Command *command, char **arguments) {
    g_auto(AmendFlags) chosen = {0};
    g_autofree char *metric = NULL;
    g_autofree char *phase = NULL;
    g_autofree char *reason = NULL;
    const GOptionEntry flags[] = {
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric, "Only this metric (default: all)", "NAME"},
        {"phase", 0, 0, G_OPTION_ARG_FILENAME, &phase,
         "Only in this phase (default: all, and the whole span)", "NAME"},
        {"reason", 0, 0, G_OPTION_ARG_FILENAME, &reason, "Why, for the reports", "TEXT"},
        {"build", 0, 0, G_OPTION_ARG_FILENAME, &chosen.build, "This build, not the newest", "ID"},
        AMEND_FLAG_ENTRIES(chosen),
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_parse(command, arguments, flags, 1, 1, &error);
    if (!operands)
        return message_error(error);
    if (metric && !module_for_metric(metric)) {
        g_autofree char *complaint = spelling_unknown_metric(metric);
        message("%s", complaint);
        return EXIT_USAGE;
    }
    g_autofree char *text = reason ? g_utf8_make_valid(reason, -1) : NULL;
    return amend_history(
        *operands, &chosen,
        (Amendment){AMEND_ACCEPT, .metric = metric, .phase = phase, .reason = text}, "Accepted");
}

const Command accept_command = {
    .name = "accept",
    .operands = "CONFIG.yaml",
    .summary = "Make the newest build's level the baseline",
    .details = "It ends a regression or a drift. A budget holds until the config changes.\n",
    .run = run,
};
