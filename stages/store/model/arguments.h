/* Typed arguments of slices. A parser adds each in turn and then ends the set:
 *
 *     arguments_add_int(source, key, 7);
 *     slice.args = arguments_end(source);
 *
 * A set or text that was seen lately is not stored again, and memory stays bounded. */
#pragma once

#include "stages/store/model/source.h"

typedef guint32 ArgsId; /* 0 is the empty set */

typedef enum { ARG_INT, ARG_REAL, ARG_BOOL, ARG_TEXT } ArgType;

typedef struct {
    gint64 set; /* its ArgsId, in place of a spool's timestamp */
    NameId key;
    ArgType type;
    union {
        gint64 integer; /* also a boolean, or a text's id */
        double real;
    };
} Argument;

void arguments_add_int(Source *source, NameId key, gint64 value);
void arguments_add_real(Source *source, NameId key, double value);
void arguments_add_bool(Source *source, NameId key, gboolean value);
void arguments_add_text(Source *source, NameId key, Text value);
/* Of arguments with one key, the last stands. */
ArgsId arguments_end(Source *source);
/* The set that has those of both. No other may be under way. */
ArgsId arguments_join(Source *source, ArgsId first, ArgsId second);

typedef struct {
    const Source *source;
    SpoolCursor cursor;
    ArgsId set;
    Query *texts;
} ArgumentReader;

ArgumentReader argument_reader(const Source *source);
void argument_reader_clear(ArgumentReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArgumentReader, argument_reader_clear)
void argument_reader_start(ArgumentReader *reader, ArgsId set);
/* NULL at the set's end. What these two return lasts until their next call. */
const Argument *argument_reader_next(ArgumentReader *reader);
Text argument_reader_text(ArgumentReader *reader, const Argument *argument);

void arguments_free(Arguments *arguments);
