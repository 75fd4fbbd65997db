/* A stream of bytes that parsers read in place. What a call returns lasts until the next call. */
#pragma once

#include <stdio.h>

#include "base/text.h"

enum { MAX_LINE_BYTES = 4 << 20 };

typedef struct Input Input;

/* Reads up to `size` bytes. Returns 0 at the end, and -1 with `error` set. */
typedef gssize (*InputRead)(gpointer state, char *buffer, size_t size, GError **error);

Input *input_new(InputRead read, gpointer state, GDestroyNotify free_state);
/* Takes the file, and closes it. */
Input *input_from_file(FILE *file);
/* Borrows the bytes. */
Input *input_from_memory(const void *bytes, size_t size);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* The bytes ahead: at least `wanted`, and often more; fewer only at the end. Check a length that
 * came from the file against a limit before passing it here. */
Text input_peek(Input *input, size_t wanted);
/* Moves past `count` bytes, peeked or not. Returns FALSE if the input ends first. */
gboolean input_skip(Input *input, guint64 count);
/* How many bytes were skipped or read as lines. */
gint64 input_offset(const Input *input);

typedef struct {
    Text text;             /* without its LF, CR LF, CR CR LF or CR */
    gint64 number;         /* from 1 */
    gboolean unterminated; /* the input ended in it, so it may be cut */
} Line;

/* A line over MAX_LINE_BYTES reads as empty. A last line that a failure cut is not given. */
gboolean input_line(Input *input, Line *line);
/* Says how many lines were too long, and where; NULL when none was. */
char *input_describe_long_lines(const Input *input);

/* An input that cannot be read further just ends. This says why, or is NULL after a clean end. */
const GError *input_failure(const Input *input);
/* For an InputRead over `inner`, when that has run out: passes on its failure, or says that the
 * `what` is cut short. Returns -1. */
gssize input_fail_short(const Input *inner, const char *what, GError **error);
