#pragma once

#include "pipeline/discovery/file_memo.h"
#include "stages/parse/symbols/library_index.h"

/* From here on the index, which can be NULL, reads no file that `memo` knows. */
void libraries_use_memo(LibraryIndex *index, FileMemo *memo);
