/* What a walk over folders of captures has found, and passed over. */
#pragma once

#include "stages/parse/parse.h"

#include "pipeline/discovery/file_memo.h"

typedef struct {
    GPtrArray *folders;           /* RunFolder * */
    GArray *skipped;              /* KeyValue: a path, and why it is not read */
    GStringChunk *texts;          /* of `skipped` */
    GPtrArray *exports;           /* the temporary files that bundles were exported to */
    gboolean incomplete;          /* a root is missing, so runs may be */
    const Format *assumed_format; /* of a file that no probe claims; can be NULL */
    FileMemo *memo;               /* of the output folder; NULL without one */
    GPtrArray *vacant;            /* char *: the names of folders with no run in or below them */
} Walk;

void walk_skip(Walk *walk, const char *path, const char *reason);
