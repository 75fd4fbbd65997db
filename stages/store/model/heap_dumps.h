/* The live allocations of a process at one moment. */
#pragma once

#include "stages/store/model/source.h"

typedef struct {
    const char *library; /* that holds the memory */
    const char *frames;  /* a name a line, the innermost first */
    gint64 bytes;
    gint64 allocations;
} HeapBacktrace;

/* The bytes whose backtraces have a frame with no name in one file. */
typedef struct {
    const char *path;
    gint64 held; /* those for which that frame is the first outside the allocator */
    gint64 bytes;
} HeapUnnamed;

/* Adds a dump of the file being read, and returns its id. Without `all_records` only its total
 * of bytes is right; without `all_maps` only its totals. */
gint64 source_add_heap_dump(Source *source, gboolean all_records, gboolean all_maps);
void source_add_heap_backtrace(Source *source, gint64 dump, const HeapBacktrace *backtrace);
void source_add_heap_unnamed(Source *source, gint64 dump, const HeapUnnamed *unnamed);
