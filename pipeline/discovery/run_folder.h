/* Sorts the files of one run's folder into captures, unreadable ones and skipped ones. */
#pragma once

#include "pipeline/discovery/walk.h"

RunFolder *run_folder_new(const char *root, const char *name);
void run_folder_free(gpointer data);

/* Whether the name has an ending that only captures have. */
gboolean has_capture_name(const char *name);
/* `name` is its path within the run. A `required` file that is no capture fails the run. */
void run_folder_add_file(Walk *walk, RunFolder *folder, const char *path, const char *name,
                         gboolean required);

/* Whether the folder at `path` is an Instruments bundle. */
gboolean is_bundle(const char *path);
void run_folder_add_bundle(Walk *walk, RunFolder *folder, const char *path, const char *name);
/* `bundles` are names in the folder at `path`, whose files have been added. */
void run_folder_add_bundles(Walk *walk, RunFolder *folder, const char *path, const char *inside,
                            const GPtrArray *bundles);
