/* A result table on a sheet, reduced if it is long. */
#pragma once

#include "stages/report/xlsx/book.h"
#include "stages/store/results/table.h"

enum { MAX_SHEET_ROWS = 1000 };

/* Puts the current row of table_rows(). */
void table_sheet_put_row(Sheet *sheet, const TableInfo *table, Query *row);

/* Fills an empty sheet. Returns a sentence on what was left out and where it is, which the sheet
 * also gets as a note, or NULL if the table is whole. Failures show in database_check(). */
char *table_sheet_fill(Sheet *sheet, Database *database, const TableInfo *table);
