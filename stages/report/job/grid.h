/* A job's verdicts at a glance: devices by scenarios. */
#pragma once

#include "stages/report/xlsx/tone.h"
#include "stages/store/results/job_result.h"

typedef struct {
    const char *word; /* "fail", "no data" or "stale"; empty where nothing was judged */
    Tone tone;
    const Check *check; /* the one that speaks for it; can be NULL */
} GridCell;

/* Its names are char *, and empty where the runs have no such label. */
typedef struct {
    GPtrArray *rows;    /* devices, each after its branch where there are several */
    GPtrArray *columns; /* scenarios. If they are too many for a phone, the two change places */
    gboolean is_turned;
    guint devices;
    GHashTable *cells;
} Grid;

/* What the narrow reports show of it. */
enum { GRID_MOST_ROWS = 30, GRID_MOST_COLUMNS = 6 };

/* `stories` are Story *. */
Grid *grid_new(const JobResult *job, const GPtrArray *stories);
void grid_free(Grid *grid);

/* One cell alone says nothing that the verdict does not. */
static inline gboolean grid_is_worth_showing(const Grid *grid) {
    return grid->rows->len > 1 || grid->columns->len > 1;
}

static inline gboolean grid_is_cut(const Grid *grid) {
    return grid->rows->len > GRID_MOST_ROWS || grid->columns->len > GRID_MOST_COLUMNS;
}

GridCell grid_cell(const Grid *grid, guint row, guint column);
/* "Frame time, p95 +34.8%" for a cell that went bad; else empty. */
char *grid_cell_detail(GridCell cell);
