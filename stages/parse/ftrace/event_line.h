/* One event of ftrace text, cut into its columns:
 *
 *     [INSTANCE: ]TASK-TID [(TGID)] [CPU] [FLAGS] SECONDS: NAME: BODY
 *
 * Files mix layouts and can lack a header, so each line is judged alone. */
#pragma once

#include "base/text.h"

typedef enum {
    SHAPE_NAMED,         /* NAME: BODY */
    SHAPE_SYSCALL_ENTER, /* sys_NAME(ARGUMENTS); the name has no sys_ */
    SHAPE_SYSCALL_EXIT,  /* sys_NAME -> RESULT; likewise */
} EventShape;

typedef struct {
    Text task;
    gint64 tid;
    gint64 tgid; /* 0 when it is not given */
    int cpu;     /* from 0 up */
    Text flags;  /* with any blanks before them; empty when they are not given */
    gint64 ts_ns;
    EventShape shape;
    Text name;
    Text body;
} EventLine;

/* Remembers how lines began, since a few tasks on a few CPUs begin nearly all of them. */
typedef struct LineSplitter LineSplitter;

LineSplitter *line_splitter_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineSplitter, g_free)

/* FALSE when the line is no event. */
gboolean event_line_split(LineSplitter *splitter, Text line, EventLine *event);
/* Whether a line that is no event holds a piece of one, or binary junk. */
gboolean event_line_is_wreck(Text line);

/* Takes the digits that end `text`. Fails on more than a task id can have. */
gboolean take_trailing_id(Text *text, gint64 *id);
