/* What came of looking for each mapped library among the user's unstripped ones. */
#pragma once

#include "stages/store/model/source.h"

typedef struct {
    const char *path; /* these four are the mapping's */
    const char *build_id;
    guint64 file_offset;
    guint64 size;
    gint64 stamp;        /* of the files that fitted; the run is redone when it changes */
    gboolean met_damage; /* then it is always redone, as a repair need not change the stamp */
    const char *file;    /* that gave the names, or NULL */
    const char *outcome; /* in words */
} SymbolSearch;

void source_add_symbol_search(Source *source, const SymbolSearch *search);
