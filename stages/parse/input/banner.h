/* What stands above a capture's data: a title, a prompt, or the prose of a document. */
#pragma once

#include "base/text.h"

enum { MAX_BANNER_LINES = 8 }; /* not counting blank ones */

typedef struct {
    Text rest;    /* empty when no such line was found */
    gint64 lines; /* above it */
} BelowBanner;

/* Finds the first line that starts with `opening`, after any blanks. */
BelowBanner banner_pass(Text start, Text opening);

/* What follows such a line is an example in a document, and no capture. */
static inline gboolean is_code_fence(Text line) {
    return text_starts(line, TEXT("```"));
}
