/* Sorts the files of one run's folder into captures, unreadable ones and skipped ones. */
#pragma once

#include "pipeline/discovery/walk_result.h"

typedef struct {
    const char *root;      /* as given */
    char *name;            /* UTF-8: its path below the root, or the root's own name */
    char *label_file;      /* its run.yaml, or NULL */
    GPtrArray *captures;   /* CaptureFile *, by name */
    GPtrArray *unreadable; /* CaptureFile *: those that had to be captures, and are not */
    GPtrArray *suspects;   /* CaptureFile *: skipped, as what they are could not be told */
} RunFolder;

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
