/* Writes the IR graphs of a store as JSON, or one of them as DOT, SVG or PNG. */
#pragma once

#include "stages/store/db/database.h"

enum { MAX_DRAWN_NODES = 1500, MAX_DRAWN_EDGES = 3000, MAX_LAYOUT_S = 120 };

typedef struct {
    const char *format;   /* one of ir_export_formats */
    const char *function; /* as for ir_functions_find(); can be NULL */
    const char *pass;     /* a number, or part of a name; NULL is all for JSON, and else the last */
} IrExport;

/* Ends with NULL. */
extern const char *const ir_export_formats[];

gboolean ir_export(Database *database, const IrExport *request, const char *path, GError **error);
