/* Writes CSV that is safe to open in a spreadsheet: commas, LF, quotes where they are needed, and
 * an apostrophe before any text that would be taken for a formula. Errors stay on the stream. */
#pragma once

#include <stdio.h>

#include "base/text.h"

/* Start with {stream}. */
typedef struct {
    FILE *stream;
    gboolean in_row;
} CsvWriter;

/* Each fills the next cell. A NULL string, NaN and the infinities leave it empty. */
void csv_put_text(CsvWriter *csv, Text text);
void csv_put_string(CsvWriter *csv, const char *string);
void csv_put_int(CsvWriter *csv, gint64 value);
/* To 15 significant digits. */
void csv_put_real(CsvWriter *csv, double value);
/* A number that the caller has spelled. It is written as it is. */
void csv_put_digits(CsvWriter *csv, Text number);
void csv_end_row(CsvWriter *csv);

/* The text that was given to csv_put_text(), from its cell. */
Text csv_unguard(Text cell);
