/* Cuts an event's body into the values of its row in the table of kernel events. Bodies come as the
 * kernel prints them, and in trace-cmd's short and raw forms. */
#pragma once

#include "stages/parse/kernel/event_table.h"

/* Fills in `event->values`. FALSE when the body is not what that event prints. */
typedef gboolean (*BodySplit)(const KernelEventType *type, Text body, KernelEvent *event);

typedef struct {
    const KernelEventType *type; /* NULL for an event that is only counted */
    BodySplit split;
    gboolean spans_lines; /* the body can be free text */
} BodyLayout;

/* body_layouts.c */
BodyLayout body_layout(Text event_name);

/* body_keys.c: the layout of most events, KEY=VALUE with the keys of the row. */
gboolean body_split_by_keys(const KernelEventType *type, Text body, KernelEvent *event);
