#include "pipeline/commands/command.h"
#include "pipeline/run/load_run.h"
#include "stages/export/ir_export.h"
#include "stages/store/model/intake.h"

static char *choose_format(const char *flag, const char *output, GError **error) {
    const char *extension = strrchr(output, '.');
    const char *fallback = g_str_equal(output, "-") ? "json" : "";
    char *format = g_ascii_strdown(flag ? flag : extension ? extension + 1 : fallback, -1);
    if (g_strv_contains(ir_export_formats, format))
        return format;
    g_free(format);
    g_set_error(
        error, SPPIPE_ERROR, ERROR_USAGE,
        "no format is known for \"%s\": the output's extension, or --format, is one of json, "
        "dot, svg and png",
        flag ? flag : output);
    return NULL;
}

static ExitCode run(const Command *command, char **arguments) {
    g_autofree char *function = NULL;
    g_autofree char *pass = NULL;
    g_autofree char *format_flag = NULL;
    const GOptionEntry flags[] = {
        {"function", 0, 0, G_OPTION_ARG_FILENAME, &function, "NAME or FILE/NAME", "NAME"},
        {"pass", 0, 0, G_OPTION_ARG_FILENAME, &pass, "The pass's number, or part of its name",
         "PASS"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_flag,
         "json, dot, svg or png (default: the output's extension; json for -)", "FORMAT"},
        {0}};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_parse(command, arguments, flags, 2, 2, &error);
    g_autofree char *format = operands ? choose_format(format_flag, operands[1], &error) : NULL;
    g_autoptr(Store) store = format ? load_run(operands[0], &(Config){0}, &error) : NULL;
    IrExport request = {format, function, pass};
    return store && ir_export(store->database, &request, operands[1], &error)
               ? EXIT_PASSED
               : message_error(error);
}

const Command export_ir_command = {
    .name = "export ir",
    .operands = "LOG OUTPUT",
    .summary = "Write the graphs of an ArkCompiler log as JSON, DOT, SVG or PNG",
    .details = "JSON holds every graph that the flags select. The other formats show one function\n"
               "after one pass, by default its last. SVG and PNG are laid out by Graphviz's dot.",
    .run = run,
};
