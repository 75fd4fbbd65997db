#include <stdio.h>

#include "pipeline/commands/command.h"
#include "pipeline/commands/input_flags.h"
#include "pipeline/discovery/plan.h"
#include "stages/report/text/printable.h"

static void G_GNUC_PRINTF(1, 2) print_line(const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *line = printable_text(text);
    puts(line);
}

static gboolean append_label(gpointer key, gpointer value, gpointer line) {
    g_string_append_printf(line, "  %s=%s", (const char *)key, (const char *)value);
    return FALSE;
}

/* Returns whether the run can be expected to work. */
static gboolean print_run(const PlannedRun *run) {
    g_autoptr(GString) labels = g_string_new(NULL);
    g_tree_foreach(run->entry->labels, append_label, labels);
    print_line("%s%s", run->entry->name, labels->str);
    if (run->label_problem)
        print_line("  fails    %s", run->label_problem);
    if (!run->recordings->len && !run->unreadable->len)
        print_line("  fails    it holds no capture");
    for (guint i = 0; i < run->recordings->len; i++) {
        const GPtrArray *files = run->recordings->pdata[i];
        for (guint j = 0; j < files->len; j++) {
            const CaptureFile *file = files->pdata[j];
            print_line("  read     %s (%s)", file->name, file->format->name);
        }
    }
    for (guint i = 0; i < run->unreadable->len; i++) {
        const CaptureFile *file = run->unreadable->pdata[i];
        print_line("  fails    %s: %s", file->name,
                   file->problem ? file->problem->message : "not in a known format");
    }
    return run->recordings->len && !run->label_problem && !run->unreadable->len;
}

static ExitCode run(const Command *command, char **arguments) {
    g_auto(InputFlags) input = {0};
    const GOptionEntry flags[] = {INPUT_FLAG_ENTRIES(input), {0}};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_parse(command, arguments, flags, 1, G_MAXUINT, &error);
    g_autoptr(Config) config = operands ? input_flags_load_config(&input, operands, &error) : NULL;
    g_autoptr(Plan) plan = config ? plan_new(config, input.labels, input.only, &error) : NULL;
    if (!plan)
        return message_error(error);

    gboolean sound = plan->runs->len && !plan->walk->incomplete;
    for (guint i = 0; i < plan->runs->len; i++)
        sound &= print_run(plan->runs->pdata[i]);
    const GArray *skipped = plan->walk->skipped;
    for (guint i = 0; i < skipped->len; i++)
        print_line("skipped    %s: %s", g_array_index(skipped, KeyValue, i).key,
                   g_array_index(skipped, KeyValue, i).value);
    print_line("The config is valid. Runs: %u. Skipped: %u.", plan->runs->len, skipped->len);
    if (!plan->runs->len)
        message("no runs were found");
    return sound ? EXIT_PASSED : EXIT_INCOMPLETE;
}

const Command check_command = {
    .name = "check",
    .operands = "CONFIG.yaml | PATH...",
    .summary = "Validate a config, and list the runs and files that it would read or skip",
    .run = run,
};
