#include "pipeline/commands/input_flags.h"

#include "pipeline/config/values.h"

void input_flags_clear(InputFlags *flags) {
    g_free(flags->out);
    g_strfreev(flags->runs);
    g_free(flags->only);
    g_free(flags->app);
    g_strfreev(flags->labels);
    g_strfreev(flags->settings);
}

static void add_roots(Config *config, char **paths) {
    for (; paths && *paths; paths++)
        g_ptr_array_add(config->roots, g_strdup(*paths));
}

static gboolean apply(const InputFlags *flags, char **captures, Config *config, GError **error) {
    for (char **path = captures; path && *path; path++)
        if (config_is_path(*path))
            return FAIL(error, ERROR_USAGE,
                        "a config file comes alone; name its captures with --runs");
    if (flags->runs)
        g_ptr_array_set_size(config->roots, 0);
    add_roots(config, captures);
    add_roots(config, flags->runs);
    if (flags->out && !*flags->out)
        return FAIL(error, ERROR_USAGE, "--out is empty");
    if (flags->out) {
        g_free(config->output);
        config->output = g_strdup(flags->out);
    }
    return config->roots->len ||
           node_fail(config->root, error,
                     "the key \"runs\" is missing; it names the folder of captures");
}

Config *input_flags_load_config(const InputFlags *flags, char **operands, GError **error) {
    gboolean has_config = config_is_path(operands[0]) && !operands[1];
    g_autoptr(Config) config =
        config_load_for_app(has_config ? operands[0] : NULL, flags->settings, flags->app, error);
    return config && apply(flags, has_config ? NULL : operands, config, error)
               ? g_steal_pointer(&config)
               : NULL;
}
