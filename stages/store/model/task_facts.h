/* What tasks.c records and task_lifetimes.c resolves. */
#pragma once

#include "base/interval.h"

/* Where two kinds give the same thing, the later one here wins. */
typedef enum {
    FACT_LISTED_NAME,     /* value: NameId */
    FACT_NAME,            /* value: NameId */
    FACT_GUESSED_PROCESS, /* value: the index of the process's main task */
    FACT_BIRTH,           /* value: the index of a task in the same process, or its own */
    FACT_PROCESS,         /* value: the index of the process's main task */
    FACT_COMMAND,         /* value: NameId */
    FACT_PARENT,          /* value: the index of the task that forked it */
    FACT_DEATH,
} FactKind;

typedef struct {
    FactKind kind;
    guint32 value;
    Interval seen; /* first and last time */
} TaskFact;
