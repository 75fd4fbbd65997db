#include "pipeline/commands/command.h"

#include "base/error.h"

char **command_parse(const Command *command, char **arguments, const GOptionEntry *flags,
                     guint fewest, guint most, GError **error) {
    g_autofree char *program = g_strconcat("sppipe ", command->name, NULL);
    g_set_prgname(program);
    g_auto(GStrv) operands = NULL;
    const GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, command->operands},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    g_option_context_add_main_entries(context, rest, NULL);
    if (flags)
        g_option_context_add_main_entries(context, flags, NULL);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    if (!g_option_context_parse_strv(context, &all, error))
        return NULL;
    guint count = operands ? g_strv_length(operands) : 0;
    if (count >= fewest && count <= most)
        return operands ? g_steal_pointer(&operands) : g_new0(char *, 1);
    g_set_error(error, SPPIPE_ERROR, ERROR_USAGE, "usage: %s %s; see --help", program,
                command->operands);
    return NULL;
}
