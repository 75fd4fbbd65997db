/* Walks folders of captures, and finds the folders that are runs. */
#pragma once

#include "pipeline/discovery/run_folder.h"

/* Each of `roots` (char *) is a folder or a file. Nothing in the `output` folder is looked at. */
Walk *walk_roots(const GPtrArray *roots, const char *output, const Format *assumed_format);
void walk_free(Walk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_free)
