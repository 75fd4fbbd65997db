/* The busiest processes and threads in each stretch of a run, at a few sizes of stretch. Any range
 * of time is a handful of these, so a page can say who ran in it and still stay small. */
#pragma once

#include "stages/store/db/database.h"

typedef enum { RUNNER_PROCESS, RUNNER_THREAD, RUNNER_KINDS } RunnerKind;

typedef struct {
    const char *chart; /* the one whose time axis this is on */
    RunnerKind kind;
    gint64 start_ns; /* on that axis; a multiple of the length */
    gint64 length_ns;
    const char *name; /* NULL for all who are not named in the stretch, which ends its rows */
    double time_ms;
} WhoRan;

/* `rows` is an array of WhoRan. */
void who_ran_save(Database *database, const GArray *rows);

/* The rows of one chart and kind. Those of a stretch are together, the busiest first. */
Query *who_ran_query(Database *database, const char *chart, RunnerKind kind);
/* Fills the row from `start_ns` on. Its name lasts until the next call. */
gboolean who_ran_next(Database *database, Query *query, WhoRan *row);
/* Whether the chart has rows. Only one of a run's charts does. */
gboolean who_ran_goes_with(Database *database, const char *chart);
