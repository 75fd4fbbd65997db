/* A mail's words, written at once as plain text and as one column of HTML. The HTML keeps to what
 * mail programs share: tables, and styles on each cell. Every text given here stays text. */
#pragma once

#include <glib.h>

typedef enum { INK_PLAIN, INK_GOOD, INK_WARNING, INK_BAD } LetterInk;

typedef enum {
    LINE_BANNER,
    LINE_FINDING,
    LINE_HEADING,
    LINE_CAPTION,
    LINE_ITEM,
    LINE_ASIDE,
    LINE_CLOSING,
} LetterLine;

typedef struct {
    GString *text;
    GString *html;
} Letter;

void letter_start(Letter *letter);
void letter_finish(Letter *letter);

void letter_add(Letter *letter, LetterLine line, LetterInk ink, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* A title, a name in small type beside it, and what to say of it. The last two can be empty. */
void letter_add_titled(Letter *letter, LetterLine line, const char *title, const char *name,
                       const char *rest);
/* Only the HTML shows it. It is `width` pixels wide, or as wide as a narrower screen. */
void letter_add_image(Letter *letter, const char *content_id, const char *description, int width);
void letter_add_link(Letter *letter, const char *text, const char *url);

typedef struct {
    const char *text;
    const char *detail; /* in small type under it, in the HTML; can be NULL */
    LetterInk ink;
} LetterCell;

/* Row after row. The first row, and each row's first cell, are headers. */
void letter_add_table(Letter *letter, const LetterCell *cells, guint rows, guint columns);
