#pragma once

#include "pipeline/discovery/file_memo.h"
#include "stages/parse/parse.h"

/* parse_identify(), without opening a file that `memo` knows. `memo` can be NULL. */
void identify_with_memo(FileMemo *memo, const char *path, const char *name, const Format *assumed,
                        GPtrArray *files);
