/* --app NAME, which several commands take. */
#pragma once

#include "pipeline/config/config.h"

/* An entry for a GOptionEntry array. `app` is a char *. */
#define APP_FLAG_ENTRY(app)                                                                        \
    { "app", 0, 0, G_OPTION_ARG_FILENAME, &(app), "The process that the results are about", "NAME" }

/* config_load(), with the flag's value, which can be NULL, in place of the config's `app`. */
Config *config_load_for_app(const char *path, char **settings, const char *app, GError **error);
