/* Rows of a tool that breaks the rules of CSV, also after a spreadsheet has saved them again. */
#pragma once

#include "base/text.h"

/* What a spreadsheet adds at the ends of a row, and all that an empty row holds. */
#define CSV_PADDING " \t\r\",;"

/* Takes a cell. One in quotes can hold the separator, and quotes that are not doubled. */
Text loose_csv_take_cell(Text *row, char separator);
/* The row with commas, decimal points and no quotes, in `restored` if it had to change. */
Text loose_csv_restore(Text row, char separator, GString *restored);
