/* `export` hands over to a command for each kind, named "export KIND". */
#include <stdio.h>
#include <string.h>

#include "pipeline/commands/command.h"
#include "pipeline/config/spelling.h"

extern const Command export_chrome_command, export_folded_command, export_timing_command,
    export_ir_command;

static const Command *const kinds[] = {
    &export_chrome_command,
    &export_folded_command,
    &export_timing_command,
    &export_ir_command,
    NULL,
};

static const char *kind_name(const Command *kind) {
    return strchr(kind->name, ' ') + 1;
}

static void print_help(const Command *command, FILE *stream) {
    fprintf(stream, "Usage: sppipe export %s\n\n%s.\n\n", command->operands, command->summary);
    for (const Command *const *kind = kinds; *kind; kind++)
        fprintf(stream, "  %-8s %s\n", kind_name(*kind), (*kind)->summary);
    fputs("\n- is standard input or output. `sppipe export KIND --help` lists a kind's flags.\n",
          stream);
}

static ExitCode run(const Command *command, char **arguments) {
    const char *name = *arguments;
    if (!name || g_str_equal(name, "--help") || g_str_equal(name, "-h")) {
        print_help(command, name ? stdout : stderr);
        return name ? EXIT_PASSED : EXIT_USAGE;
    }
    const char *names[G_N_ELEMENTS(kinds)] = {NULL};
    for (guint i = 0; kinds[i]; i++) {
        names[i] = kind_name(kinds[i]);
        if (g_str_equal(names[i], name))
            return kinds[i]->run(kinds[i], arguments + 1);
    }
    g_autofree char *complaint = spelling_complaint("kind of export", name, names);
    message("%s", complaint);
    return EXIT_USAGE;
}

const Command export_command = {
    .name = "export",
    .operands = "KIND INPUT OUTPUT",
    .summary = "Convert a capture for another tool",
    .run = run,
};
