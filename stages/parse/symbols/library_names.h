/* Names frames from the libraries of `symbols:`, and records each search in the store. */
#pragma once

#include "stages/parse/symbols/library_index.h"
#include "stages/store/model/stacks.h"

/* Gives a function to those of `frames` (StackFrame *) that lack one, where a library has it.
 * Returns for each frame the functions that were inlined at its address: a GArray of NameId, the
 * outermost first, or NULL. `index` can be NULL. */
GPtrArray *library_names_apply(Source *source, LibraryIndex *index, const CodeMappings *mappings,
                               const GPtrArray *frames);

/* Whether each search of a stored run would find the same libraries now. */
gboolean library_names_are_current(Database *database, LibraryIndex *index);
