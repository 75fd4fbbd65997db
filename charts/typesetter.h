/* Shapes text, and keeps what it has shaped: labels are measured and then drawn, and most come
 * again in the next chart. One thread at a time can use a typesetter. */
#pragma once

#include <pango/pangocairo.h>

typedef enum { FONT_BODY, FONT_SMALL, FONT_HEADING, FONT_TITLE, FONT_COUNT } Font;
typedef struct Typesetter Typesetter;

/* It lasts as long as the program. */
Typesetter *typesetter_new(void);

/* Wraps the text to `lines` of `width`, and drops its middle if that is not enough. A width of 0
 * is no limit. The layout must not be changed, and lasts until the next call. */
PangoLayout *typeset(Typesetter *typesetter, Font font, const char *text, double width, int lines);
