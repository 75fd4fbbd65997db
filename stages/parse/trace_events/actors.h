/* Finds the task of a thread that a program names by pid and tid. Unlike the kernel's, such a tid
 * can be in use in several processes at once, or be a word. */
#pragma once

#include "stages/store/model/slice_tracks.h"

enum { MAX_ACTORS = 16384 };

typedef struct {
    gint64 number;
    NameId word;         /* in place of the number */
    gboolean is_private; /* the number is a sandbox's, and means another task to the kernel */
} ActorId;

typedef struct {
    Task *task;
    Task *process; /* its main task */
} Actor;

typedef struct Actors Actors;

Actors *actors_new(Source *source);
/* Names the processes, and frees the actors. */
void actors_close(Actors *actors);

/* Lasts as long as `actors`. NULL for a new one past MAX_ACTORS. */
const Actor *actors_thread(Actors *actors, ActorId pid, ActorId tid, gint64 ts_ns);
/* The name serves only if the scheduler gives none, and loses to that of a process list. */
void actors_name_process(Actors *actors, const Actor *actor, Text name);
