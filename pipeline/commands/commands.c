/* The command table. */
#include <stdio.h>

#include "pipeline/commands/command.h"
#include "pipeline/config/spelling.h"
#include "stages/analyze/module.h"

extern const Command run_command, check_command, init_command, modules_command, query_command,
    explain_command, report_command, compare_command, accept_command, forget_command, prune_command,
    export_command, trace_command, parse_command, chart_command;

static const Command *const commands[] = {
    &run_command,     &check_command,  &init_command,    &modules_command, &query_command,
    &explain_command, &report_command, &compare_command, &accept_command,  &forget_command,
    &prune_command,   &export_command, &trace_command,   &parse_command,   &chart_command,
};

static void print_usage(FILE *stream) {
    fputs("sppipe turns performance captures into statistics, charts, workbooks and verdicts.\n\n"
          "Usage: sppipe COMMAND [ARGUMENT...]\n\n",
          stream);
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`sppipe COMMAND --help` explains a command, and `sppipe -h MODULE` a module.\n"
          "Exit codes: 0 passed, 1 a check failed, 2 bad usage or config, 3 incomplete.\n",
          stream);
}

static const Command *find_command(const char *name) {
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(commands[i]->name, name))
            return commands[i];
    return NULL;
}

static ExitCode help(char **topics) {
    if (!*topics) {
        print_usage(stdout);
        return EXIT_PASSED;
    }
    const Command *command = find_command(*topics);
    char flag[] = "--help";
    return command ? command->run(command, (char *[]){flag, NULL})
                   : modules_command.run(&modules_command, topics);
}

static ExitCode refuse(const char *name) {
    const char *names[G_N_ELEMENTS(commands) + 1] = {NULL};
    for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i]->name;
    g_autofree char *complaint = spelling_complaint("command", name, names);
    message("%s", complaint);
    return EXIT_USAGE;
}

/* tracecat's guide also starts a recording with no stage at all. */
static gboolean names_module(const char *text) {
    g_autofree char *first = g_strndup(text, strcspn(text, "(,"));
    return module_find(first) != NULL;
}

ExitCode commands_dispatch(char **arguments) {
    const char *name = *arguments;
    if (!name) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (g_strv_contains((const char *const[]){"-h", "--help", "-help", "help", NULL}, name))
        return help(arguments + 1);
    if (g_str_equal(name, "--version")) {
        puts("sppipe " SPPIPE_VERSION);
        return EXIT_PASSED;
    }
    /* tracecat's spelling is "STAGE:MODULES". */
    g_auto(GStrv) parts = g_strsplit(name, ":", 2);
    const Command *command = *parts ? find_command(g_strstrip(parts[0])) : NULL;
    if (!command && names_module(name))
        return trace_command.run(&trace_command, arguments);
    if (!command)
        return refuse(*parts ? parts[0] : name);
    if (!parts[1])
        return command->run(command, arguments + 1);
    g_autofree char **spelled_out =
        g_memdup2(arguments, (g_strv_length(arguments) + 1) * sizeof *arguments);
    spelled_out[0] = parts[1];
    return command->run(command, spelled_out);
}
