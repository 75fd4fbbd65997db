/* Splits a folder whose files, not subfolders, are what a layout describes. */
#pragma once

#include "pipeline/config/layout.h"
#include "pipeline/discovery/walk.h"

typedef struct {
    GTree *labels;
    RunFolder *folder; /* has the name of the whole, and only the files with those labels */
} FileGroup;

/* An array of FileGroup, empty when no file fits. Otherwise those that do not are skipped. */
GArray *file_groups_find(Walk *walk, const RunFolder *folder, const Layout *layout);
