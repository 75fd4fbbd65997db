/* The output of ps, which atrace and systrace put beside a trace to name its processes. */
#pragma once

#include "stages/store/model/source.h"

typedef struct {
    /* Places among a row's words. The user comes first, so 0 is a column that the table lacks. */
    int pid, tid, parent, size, name;
    /* The name follows a one-letter state, and columns before it can be blank. */
    gboolean has_state;

    /* The last row that was a process. */
    gint64 leader_pid;
    gint64 leader_size;
} ProcessList;

/* FALSE, with `list` left alone, when the line does not head a table. */
gboolean process_list_read_header(ProcessList *list, Text line);
gboolean process_list_read_row(ProcessList *list, Source *source, gint64 ts_ns, Text line);
