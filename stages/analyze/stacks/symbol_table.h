/* The table that tells which libraries need symbols, and which got them. */
#pragma once

#include "stages/analyze/analysis.h"

typedef struct {
    const char *path;
    const char *build_id; /* can be NULL */
    double self;          /* % in which a frame of it with no name is the innermost */
    double total;         /* % with such a frame anywhere */
} UnnamedShare;

/* `shares` are UnnamedShare; it sorts them. */
void symbol_tables_add(Analysis *analysis, const Source *source, GArray *shares);
