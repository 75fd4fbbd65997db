/* Numbers as people and spreadsheets write them: "1,5", "1.234,5", "1 234", "1'234.5". */
#pragma once

#include "base/text.h"

/* FALSE unless all of `text` is a finite number with this decimal mark, '.' or ',', in which any
 * thousands separators stand in their proper places. */
gboolean written_number_read(Text text, char decimal_mark, double *value);
/* The same where a point or comma can only be the decimal mark. */
gboolean written_decimal_read(Text text, double *value);
/* Takes digits and the marks between them. Empty when `text` does not start with a digit. */
Text written_number_take(Text *text);
