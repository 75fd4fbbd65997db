/* Works out a `layout` from the names in a tree of runs. */
#pragma once

#include "pipeline/discovery/walk.h"

/* NULL when the names give no labels. `root_name` is the name that a run in the root itself has. */
char *layout_guess(const Walk *walk, const char *root_name);
