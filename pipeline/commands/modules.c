#include <stdio.h>

#include "pipeline/commands/command.h"
#include "pipeline/config/spelling.h"
#include "stages/analyze/module.h"
#include "stages/parse/format.h"

static void print_metric_line(const MetricInfo *info) {
    printf("  %-26s %s%s%s%s\n", info->name, info->help, *info->unit ? " (" : "", info->unit,
           *info->unit ? ")" : "");
}

static void list_all(void) {
    puts("Formats, told by content, also inside gzip, zstd, xz and zip:");
    for (const Format *const *format = all_formats; *format; format++)
        printf("  %-26s %s\n", (*format)->name, (*format)->description);
    puts("\nModules:");
    for (const Module *const *module = all_modules; *module; module++)
        printf("  %-26s %s\n", (*module)->name, (*module)->summary);
    puts("\nMetrics:");
    for (const Module *const *module = all_modules; *module; module++)
        for (const MetricInfo *info = (*module)->metrics; info && info->name; info++)
            if (module_for_metric(info->name) == *module)
                print_metric_line(info);
    puts("\n`sppipe modules NAME` explains any of these.");
}

static void explain_metric(const MetricInfo *info) {
    print_metric_line(info);
    printf("  %-26s scope: %s; better: %s\n", "", info->scopes, better_name(info->better));
}

static void explain_module(const Module *module) {
    static const char *const parameters[] = {[PLOT_TAKES_NOTHING] = "",
                                             [PLOT_TAKES_CPUS] = "(CPU, RANGE or CLUSTER, ...)",
                                             [PLOT_TAKES_NAMES] = "(NAME, ...)"};
    printf("%s: %s.\nIt needs %s.\n", module->name, module->summary, module->needs);
    if (module->on_request)
        puts("It runs only when it is named.");
    if (module->help)
        printf("\n%s", module->help);
    if (module->plot)
        printf("\nChart: %s%s\n", module->name, parameters[module->plot_parameters]);
    if (module->metrics)
        puts("\nMetrics:");
    for (const MetricInfo *info = module->metrics; info && info->name; info++)
        explain_metric(info);
}

static gboolean explain(const char *name) {
    const Module *module = module_find(name);
    if (module) {
        explain_module(module);
        return TRUE;
    }
    if ((module = module_for_metric(name))) {
        printf("From the module %s:\n", module->name);
        explain_metric(module_metric(module, name));
        return TRUE;
    }
    const Format *const *format = all_formats;
    while (*format && !g_str_equal((*format)->name, name))
        format++;
    if (*format)
        printf("%s: %s.\n", name, (*format)->description);
    return *format != NULL;
}

static ExitCode run(const Command *command, char **arguments) {
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_parse(command, arguments, NULL, 0, 1, &error);
    if (!operands)
        return message_error(error);
    if (!*operands) {
        list_all();
    } else if (!explain(*operands)) {
        g_autofree char *complaint = spelling_unknown_module(*operands);
        message("%s", complaint);
        return EXIT_USAGE;
    }
    return EXIT_PASSED;
}

const Command modules_command = {
    .name = "modules",
    .operands = "[NAME]",
    .summary = "List the formats, modules and metrics, or explain one",
    .run = run,
};
