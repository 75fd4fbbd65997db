/* The folder of a run that is being recorded, and the files that describe it. */
#pragma once

#include "pipeline/config/node.h"
#include "stages/capture/target.h"

typedef struct {
    char *folder;
    guint repeat;       /* from 1; 0 for a run without repeats */
    char *parent;       /* of the repeats' folders */
    GTree *labels;      /* for run.yaml */
    GTree *path_labels; /* those that the layout takes from the run's name */
    GDateTime *time;
} NewRun;

NewRun *new_run_new(void);
void new_run_free(NewRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NewRun, new_run_free)

/* Chooses the folder by a config's `runs` and `layout`, and writes nothing. `root` can be NULL, and
 * so can `name`, for the time. Call it once `labels` has the user's. With `repeated`, the folder is
 * that of the first repeat. */
gboolean new_run_place(NewRun *run, const Node *root, const char *name, gboolean repeated,
                       GError **error);
/* Moves on to the next repeat's folder. */
void new_run_repeat(NewRun *run);
/* Makes the folder, which must not be there, and its run.yaml. */
gboolean new_run_create(NewRun *run, const Target *target, GError **error);
/* Undoes that, and removes the folder of the repeats if it is then empty. */
void new_run_remove(const NewRun *run);
