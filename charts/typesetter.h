/* Shapes text, and keeps what it has shaped: labels are measured and then drawn, and most come
 * again in the next chart. Loading the fonts takes as long as several charts, so a typesetter is
 * lent to one thread at a time and kept for the next. */
#pragma once

#include <pango/pangocairo.h>

typedef enum { FONT_BODY, FONT_SMALL, FONT_HEADING, FONT_TITLE, FONT_COUNT } Font;
typedef struct Typesetter Typesetter;

Typesetter *typesetter_borrow(void);
void typesetter_return(Typesetter *typesetter);

/* Wraps the text to `lines` of `width`, and drops its middle if that is not enough. A width of 0
 * is no limit. The layout must not be changed, and lasts until the next call. */
PangoLayout *typeset(Typesetter *typesetter, Font font, const char *text, double width, int lines);
