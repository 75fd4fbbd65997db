/* Takes the detail that nothing reads out of a history's old builds. Builds, runs, labels and
 * accepts all stay. */
#pragma once

#include "stages/judge/rules.h"

typedef struct {
    const char *history; /* the file's path */
    const char *name;    /* the job's; another job's builds are left alone */
    guint keep;          /* the newest builds of each series, whose results are wanted */
    gboolean for_real;   /* else it works on a copy */
} PruneRequest;

typedef struct {
    guint whole_builds;     /* of each series, which keep all their values */
    gint64 values;          /* removed */
    gint64 bytes;           /* freed */
    GHashTable *spent_runs; /* the names of this job's runs in builds before the kept ones */
} Pruning;

gboolean judge_prune(const PruneRequest *request, const JudgeRules *rules, Pruning *pruning,
                     GError **error);
void pruning_clear(Pruning *pruning);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pruning, pruning_clear)
