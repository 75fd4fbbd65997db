/* The rows of a query, as text. */
#pragma once

#include <stdio.h>

#include "stages/store/db/database.h"

typedef enum { ROWS_AS_TABLE, ROWS_AS_CSV, ROWS_AS_JSON } RowsFormat;

/* Streams them. A table's columns are fitted to its first thousand rows. */
gboolean report_rows(Query *query, RowsFormat format, FILE *stream, GError **error);
