/* Joins binder's sends to their receipts. Other CPUs log those, so they come in any order. */
#pragma once

#include "stages/store/model/tasks.h"

typedef struct {
    gint64 ts_ns;
    const Task *task;
    gint32 id;
    gboolean is_receipt;
    int kind; /* these two are of a send, as in BinderMessage */
    int code;
} BinderEnd;

/* `ends` is of BinderEnd, in any order, and is emptied. */
void binder_add_messages(Source *source, Spool *ends);
