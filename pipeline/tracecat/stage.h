/* What `parse` and `chart` share: tracecat's ways of naming modules and runs, and its log. */
#pragma once

#include "pipeline/config/config.h"
#include "pipeline/message.h"
#include "stages/analyze/module_call.h"

/* One run, for one of the two commands. */
typedef struct {
    const char *request; /* the modules as typed */
    GPtrArray *calls;    /* ModuleCall *; all name a module */
    Config *config;
    const char *folder;
    char *results; /* its modules/ */
    Store *store;
    gconstpointer data; /* the command's own */
} Stage;

typedef gboolean (*StageWork)(Stage *stage, GError **error);

/* `operands` are MODULES and an optional RUN, which is a name below runs/ or a folder's path, and
 * is the newest run by default. Calls `check` once, before anything is read, and then `work` for
 * the run, or under `all` for every run; one that fails does not stop the others. */
ExitCode stage_run(const char *command, char **operands, gboolean all, StageWork check,
                   StageWork work, gconstpointer data);

/* The window that an earlier `parse` gave the module, or 0. */
gint64 stage_recall_window(const Stage *stage, const char *module);
/* Notes it in the new store, for later commands to recall. */
void stage_remember_window(const Stage *stage, const char *module, gint64 window_ns);
