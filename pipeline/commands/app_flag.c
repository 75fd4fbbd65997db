#include "pipeline/commands/app_flag.h"

#include "base/error.h"
#include "pipeline/config/quoting.h"

Config *config_load_for_app(const char *path, char **settings, const char *app, GError **error) {
    if (!app)
        return config_load(path, settings, error);
    if (!*app) {
        g_set_error(error, SPPIPE_ERROR, ERROR_USAGE, "--app is empty");
        return NULL;
    }
    g_autofree char *quoted = quote_for_config(app);
    g_autofree char *setting = g_strconcat("app=", quoted, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (settings)
        g_strv_builder_addv(builder, (const char **)settings);
    g_strv_builder_add(builder, setting);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    return config_load(path, all, error);
}
