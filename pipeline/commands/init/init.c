#include <stdio.h>

#include "base/error.h"
#include "base/output_file.h"
#include "pipeline/commands/command.h"
#include "pipeline/commands/init/fitted_config.h"

static const char starter[] =
    "# Only `runs` is required. Paths are relative to this file; ${NAME} reads the environment.\n"
    "# `sppipe check` validates this file, and `sppipe modules` lists modules and metrics.\n"
    "\n"
    "runs: runs                      # a folder, or a list; each folder of captures in it is a "
    "run\n"
    "output: sppipe-out\n"
    "# layout: \"{scenario}/{build}\"  # labels from each run's path\n"
    "\n"
    "# app: com.example.game         # the process that the reports are about\n"
    "# window: 1s                    # bucket for load series\n"
    "# trim: {start: 2s, end: 1s}    # or {marker: Gameplay}: the time inside that slice\n"
    "# clusters: {little: 0-3, mid: 4-6, big: 7}  # default: inferred from the frequencies\n"
    "# modules: [cpu_load, cpu_freq_stat]         # default: each one that has data\n"
    "# charts:                       # besides each module's own\n"
    "#   - cpu_load(0-3,4-6,7),cpu_freq(0,4,7)\n"
    "# overrides:                    # app, window, trim and clusters for some runs\n"
    "#   - {where: {device: pixel8}, clusters: {little: 0-3, mid: 4-7, big: 8}}\n"
    "\n"
    "# history: history/perf.db      # default: history.db in the output. Keep it between jobs\n"
    "# expect: {scenario: [battle, lobby], repeats: 1}    # what must be there each night\n"
    "# valid_if:                     # a run that breaks one of these counts as no data\n"
    "#   - {metric: thermal.max, scope: skin, max: 48}\n"
    "# budgets:\n"
    "#   - {metric: frames.fps, min: 55}\n"
    "#   - {metric: cpu_load.avg, scope: big, max: 70, where: {scenario: battle}}\n"
    "regression:\n"
    "  watch: auto                   # or [auto, {metric: cpu_load.avg, scope: big, min_change: "
    "5%}]\n"
    "  confirm: true                 # a first bad build is only suspect\n"
    "#   builds: 20                  # in the baseline\n"
    "#   min_change: 3%              # a bare number is absolute\n"
    "#   max_drift: 10%\n"
    "#   restart_on: [os]            # labels whose change starts a new baseline\n"
    "# tables:                       # across runs: a summary sheet and chart each\n"
    "#   - {metric: cpu_freq.residency, scope: \"big@*\", rows: scenario}\n"
    "# mail:\n"
    "#   smtp: smtps://smtp.example.com\n"
    "#   from: perf@example.com\n"
    "#   to: [team@example.com]\n"
    "#   user: ${SMTP_USER}\n"
    "#   password: ${SMTP_PASSWORD}\n"
    "#   when: always                # or failure, or change\n";

static ExitCode run(const Command *command, char **arguments) {
    g_autofree char *runs = NULL;
    const GOptionEntry flags[] = {{"runs", 0, 0, G_OPTION_ARG_FILENAME, &runs,
                                   "Fit it to the captures in this folder", "DIR"},
                                  {0}};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_parse(command, arguments, flags, 0, 1, &error);
    if (!operands)
        return message_error(error);
    const char *path = *operands ? *operands : "sppipe.yaml";
    gboolean prints = g_str_equal(path, "-");
    if (!prints && g_file_test(path, G_FILE_TEST_EXISTS)) {
        message("%s exists already; name another file", path);
        return EXIT_USAGE;
    }
    g_autofree char *text =
        runs ? fitted_config(runs, prints ? "sppipe.yaml" : path, &error) : g_strdup(starter);
    if (!text || (!prints && !output_file_write(path, text, strlen(text), &error)))
        return message_error(error);
    if (prints)
        fputs(text, stdout);
    else if (runs)
        printf("Wrote %s. Look over its guesses, then try `sppipe run %s`.\n", path, path);
    else
        printf("Wrote %s. Set `runs` in it, then try `sppipe check %s`.\n", path, path);
    return EXIT_PASSED;
}

const Command init_command = {
    .name = "init",
    .operands = "[FILE]",
    .summary = "Write a starter config, or one that fits a folder of captures",
    .details =
        "FILE is sppipe.yaml by default, and - for standard output. It is never overwritten.\n",
    .run = run,
};
