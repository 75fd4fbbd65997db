/* Turns a thread's stack samples into nested stretches of time. A sample lasts until the thread's
 * next, or for one sampling interval when that is not close behind. */
#pragma once

#include "stages/store/model/stacks.h"

enum { EVERY_EVENT = -1 };

/* One function over consecutive samples of one event that share its callers. */
typedef struct {
    gint64 ts_ns;
    gint64 dur_ns;
    gint64 weight;
    gint64 samples;
    StackId stack; /* that ends in it, in the first sample; STACK_EMPTY for a sample with none */
    gint32 event;
    gint32 cpu; /* of the first sample */
} Call;

/* For each event, the usual time between two samples of a running thread. */
gint64 *sampling_intervals_ns(const Profile *profile);

/* Fills `calls`, which it initialises, by start and with callers first. `event` can be
 * EVERY_EVENT. */
void flame_chart_make(const Profile *profile, const Task *task, int event,
                      const gint64 *intervals_ns, Spool *calls);
