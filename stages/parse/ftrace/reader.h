/* Reads ftrace text a line at a time, whichever file it was wrapped in. */
#pragma once

#include "stages/parse/format.h"
#include "stages/parse/ftrace/event_line.h"
#include "stages/parse/ftrace/process_list.h"
#include "stages/parse/kernel/kernel_trace.h"

#define FTRACE_FAMILY "ftrace"

typedef struct FtraceReader FtraceReader;

/* Returns FALSE when the body is not what that event prints. */
typedef gboolean (*EventBodyRead)(FtraceReader *reader, const EventLine *event);

typedef struct {
    Text name;
    EventTally *tally; /* NULL until one has been counted */
    EventBodyRead read;
    gboolean spans_lines; /* its body can be free text */
} EventKind;

/* What the first columns last said of a task. */
typedef struct {
    gint64 tid;
    gint64 tgid;
    Text name;
} TaskColumns;

/* Decides what a line that is no event can be. */
typedef enum { IN_PREAMBLE, IN_EVENTS, IN_PROCESS_LIST } LineContext;

enum { EVENT_KIND_SLOTS = 256, TASK_COLUMN_SLOTS = 4096 };

struct FtraceReader {
    Source *source;
    KernelTrace *kernel;
    LineSplitter *splitter;
    const char *unit; /* what Line.number counts */

    LineContext context;
    gint64 free_text_room; /* how many more bytes the last event can have on further lines */
    ProcessList process_list;
    gint64 events;
    gint64 last_event_ns;
    gint64 first_unreadable; /* a Line.number, or 0 */
    gboolean buffer_started; /* and no event has come since */
    gboolean may_be_cut;     /* the line being read has no line end */
    gboolean was_cut;
    gboolean past_cpu_limit;

    EventKind kinds[EVENT_KIND_SLOTS];
    TaskColumns tasks[TASK_COLUMN_SLOTS];
    EndState letter_states[128]; /* 0 until that letter is seen */
};

FtraceReader *ftrace_reader_new(Source *source);
void ftrace_reader_free(FtraceReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FtraceReader, ftrace_reader_free)

void ftrace_read_line(FtraceReader *reader, const Line *line);
void ftrace_read_lines(FtraceReader *reader, Input *input);
/* Fails, with the likely cause, when no event was read. */
gboolean ftrace_require_events(const FtraceReader *reader, GError **error);
/* Whether a line, trimmed, is one that the kernel or a recorder prints above the events. */
gboolean ftrace_is_heading(Text line);

/* events.c: how to read the event of this name. `read` is NULL for one that is only counted. */
EventKind ftrace_event_kind(Text name);

static inline TaskColumns *ftrace_task_columns(FtraceReader *reader, gint64 tid) {
    return &reader->tasks[(guint64)tid % TASK_COLUMN_SLOTS];
}
