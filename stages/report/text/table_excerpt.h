/* The rows of a result table that a report shows: all of a short one, the first of a long ranking,
 * and the highest of each stretch of a long series, so that its spikes stay. */
#pragma once

#include "stages/store/results/table.h"

typedef void (*PutRow)(gpointer target, const TableInfo *table, Query *row);

/* Calls `put` for at most `max_rows` rows. Returns a sentence on what was left out and where it
 * is, or NULL if the table is whole. Failures show in database_check(). */
char *table_excerpt(Database *database, const TableInfo *table, int max_rows, PutRow put,
                    gpointer target);
