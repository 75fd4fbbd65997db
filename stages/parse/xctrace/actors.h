/* The processes and threads of an export. Darwin numbers the two apart, so a process is led by a
 * task of its own, which never runs. */
#pragma once

#include "stages/parse/xctrace/values.h"
#include "stages/store/model/tasks.h"

typedef struct {
    gint64 pid;  /* -1 for a thread of no known process */
    NameId name; /* of a process */
    Task *task;  /* of a thread */
    gboolean idle;
} Actor;

typedef struct {
    Source *source;
    GArray *all; /* Actor */
} Actors;

Actors actors_start(Source *source);
/* Ends the input, and frees the rest. */
void actors_finish(Actors *actors);

/* `label` is the element's fmt: "name (pid)", or "name 0xTID (process, pid: N)". */
Value actors_add_process(Actors *actors, gint64 pid, Text label);
Value actors_add_thread(Actors *actors, gint64 tid, Text label, Value process);
/* NULL when the value is not of that kind. Lasts until the next is added. */
const Actor *actors_get(const Actors *actors, Value value, ValueKind kind);
/* The task for time that the export gives to no thread, such as "interrupts". */
Task *actors_stand_in(const Actors *actors, const char *name);
