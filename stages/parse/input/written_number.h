/* Numbers as people, tools and spreadsheets write them: "1,5", "1.234,5", "1 234", "1'234.5".
 *
 * Every format has one rule for the decimal mark. A number that can be read in only one way is read
 * so. Only one that reads two ways, such as "1,234", goes by what the caller knows. */
#pragma once

#include "base/text.h"

typedef enum {
    DECIMAL_UNKNOWN,
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DECIMAL_EITHER,  /* the tool does not group thousands here */
    DECIMAL_NEITHER, /* the tool never prints three decimals here */
} DecimalMark;

/* Both readings of a text, each NaN unless all of it is a finite number with that decimal mark, in
 * which any thousands separators stand in their proper places. */
typedef struct {
    double by_point;
    double by_comma;
} NumberReadings;

NumberReadings written_number_readings(Text text);
/* FALSE when it is no number, or reads two ways and the mark is unknown. */
gboolean written_number_read(Text text, DecimalMark mark, double *value);
/* Takes digits and the marks between them. Empty when `text` does not start with a digit. */
Text written_number_take(Text *text);
