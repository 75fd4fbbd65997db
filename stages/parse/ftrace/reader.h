/* Reads ftrace text a line at a time, whichever file it was wrapped in. */
#pragma once

#include "stages/parse/format.h"
#include "stages/parse/ftrace/decoded_line.h"
#include "stages/parse/ftrace/process_list.h"

#define FTRACE_FAMILY "ftrace"

typedef struct {
    Text name;
    KernelKind *counts;
} EventKind;

/* What the first columns last said of a task. */
typedef struct {
    gint64 tid;
    gint64 tgid;
    Text name;
} TaskColumns;

/* Decides what a line that is no event can be. */
typedef enum { IN_PREAMBLE, IN_EVENTS, IN_PROCESS_LIST } LineContext;

enum { TASK_COLUMN_SLOTS = 4096 };

typedef struct {
    Source *source;
    KernelTrace *kernel;
    LineDecoder *decoder; /* these two are for lines that come one at a time */
    Pile values;
    const char *unit; /* what Line.number counts */

    LineContext context;
    gint64 free_text_room; /* how many more bytes the last event can have on further lines */
    ProcessList process_list;
    gint64 events;
    gint64 last_event_ns;
    gint64 first_unreadable; /* a Line.number, or 0 */
    gboolean buffer_started; /* and no event has come since */
    gboolean was_cut;
    gboolean past_cpu_limit;

    EventKind kinds[EVENT_NAME_SLOTS];
    TaskColumns tasks[TASK_COLUMN_SLOTS];
} FtraceReader;

FtraceReader *ftrace_reader_new(Source *source, const ParseOptions *options);
void ftrace_reader_free(FtraceReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FtraceReader, ftrace_reader_free)

void ftrace_read_line(FtraceReader *reader, const Line *line);
/* `values` is what line_decode() added the line's to. */
void ftrace_read_decoded(FtraceReader *reader, const DecodedLine *decoded, const Pile *values);
/* line_batches.c */
void ftrace_read_lines(FtraceReader *reader, Input *input);
/* Fails, with the likely cause, when no event was read. */
gboolean ftrace_require_events(const FtraceReader *reader, GError **error);
/* Whether a line, trimmed, is one that the kernel or a recorder prints above the events. */
gboolean ftrace_is_heading(Text line);
