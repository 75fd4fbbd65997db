/* Stretches in which polls went on and the app did not answer, as after a crash. */
#pragma once

#include "base/interval.h"

typedef struct {
    gint64 ts_ns; /* POLL_UNTIMED when nothing says */
    gboolean answered;
} Poll;

#define POLL_UNTIMED (-TIME_LIMIT_NS)

/* `polls` are in the order read; it times and sorts them. Appends an Interval to `silences` for
 * each run of two or more with no answer, from the answer before it to the answer after it, or to
 * the run's own end. One alone is a hiccup, or the poll that the recorder was stopped in. */
void silences_find(GArray *polls, GArray *silences);
