/* The operands and flags that say what a job reads, which `run` and `check` share. */
#pragma once

#include "pipeline/commands/app_flag.h"

typedef struct {
    char *out;
    char **runs;
    char *only;
    char *app;
    char **labels;
    char **settings;
} InputFlags;

void input_flags_clear(InputFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(InputFlags, input_flags_clear)

/* Entries for a GOptionEntry array. */
/* clang-format off */
#define INPUT_FLAG_ENTRIES(flags)                                                                  \
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &(flags).out,                                             \
     "Write here (default: the config's output, else sppipe-out)", "DIR"},                         \
    {"runs", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags).runs,                                     \
     "Read this folder in place of the config's runs", "DIR"},                                     \
    {"only", 0, 0, G_OPTION_ARG_FILENAME, &(flags).only,                                           \
     "Take only the runs whose names match", "GLOB"},                                              \
    APP_FLAG_ENTRY((flags).app),                                                                   \
    {"label", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags).labels,                                  \
     "Give every run this label", "KEY=VALUE"},                                                    \
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags).settings,                                  \
     "Override a config key, as in trim.start=2s", "KEY=VALUE"}
/* clang-format on */

/* `operands` are one config file, or capture files and folders. */
Config *input_flags_load_config(const InputFlags *flags, char **operands, GError **error);
