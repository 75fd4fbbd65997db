/* Walks a value that holds between records, over every part of a span and nothing else.
 * Each step has some length, and its value is NaN where nothing is known. */
#pragma once

#include <math.h>

#include "stages/analyze/time/span.h"
#include "stages/store/model/sched.h"
#include "stages/store/model/tracks.h"

typedef enum {
    READ_SAMPLE,     /* a track's value */
    READ_IDLE_SHARE, /* an idle track: 100 in any C-state, 0 when active */
    READ_THREAD,     /* a CPU's switches: the ThreadId */
    READ_LOAD,       /* a CPU's switches: 100 when a task runs, 0 when idle */
} StepReading;

typedef struct {
    Interval time; /* of the current step */
    double value;

    const Source *source;
    StepReading reading;
    const GArray *parts;
    guint part;
    SpoolCursor records;
    SpoolCursor filler; /* serves until `records` begins */
    gint64 filler_until_ns;
    const GArray *blind; /* Interval: unknown whatever the records say; can be NULL */
    guint next_blind;
    gint64 plain_until_ns; /* before this, only `records` can end a step */
    double held;
} Steps;

Steps steps_of_track(const Span *span, const Track *track);
/* The kernel's events; polls fill the time before the first, or all of it under `polls_only`. */
Steps steps_of_frequency(const Span *span, const Source *source, int cpu, gboolean polls_only);
Steps steps_of_idle(const Span *span, const Source *source, int cpu, StepReading reading);
Steps steps_of_switches(const Span *span, const Source *source, int cpu, StepReading reading);
/* How much of the span those steps call idle, as it precedes the CPU's first switch, though that
 * switch ends a task. It does not count toward coverage. */
static inline gint64 steps_assumed_idle_ns(const Span *span, const Source *source, int cpu) {
    const CpuTimeline *timeline = source_find_cpu(source, cpu);
    return timeline ? span_counted_ns(span, (Interval){-TIME_LIMIT_NS, timeline->busy_until_ns})
                    : 0;
}
void steps_clear(Steps *steps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Steps, steps_clear)

static inline double steps_read_record(const Steps *steps, const void *record) {
    const TrackValue *sample = record;
    const Switch *next = record;
    if (steps->reading == READ_SAMPLE)
        return sample->value;
    if (steps->reading == READ_IDLE_SHARE)
        return isnan(sample->value) ? NAN : sample->value == CPU_ACTIVE ? 0.0 : 100.0;
    if (next->task < 0)
        return next->task == SWITCH_TO_IDLE ? 0 : NAN;
    return steps->reading == READ_LOAD ? 100 : switch_thread(steps->source, next);
}

gboolean steps_next_anywhere(Steps *steps);

/* Nearly every step runs from one loaded record to the next, and needs no call. */
G_ALWAYS_INLINE static inline gboolean steps_next(Steps *steps) {
    SpoolCursor *records = &steps->records;
    if (G_UNLIKELY(records->at == records->end))
        return steps_next_anywhere(steps);
    const guint8 *following = records->at + records->spool->record_size;
    if (G_UNLIKELY(following == records->end))
        return steps_next_anywhere(steps);
    Interval time = {*(const gint64 *)records->at, *(const gint64 *)following};
    if (G_UNLIKELY(time.start_ns != steps->time.end_ns || time.end_ns <= time.start_ns ||
                   time.end_ns > steps->plain_until_ns))
        return steps_next_anywhere(steps);
    steps->value = steps->held = steps_read_record(steps, records->at);
    steps->time.start_ns = steps->time.end_ns;
    steps->time.end_ns = time.end_ns;
    records->at = following;
    return TRUE;
}

/* Walks two Steps of one span together. `both` starts as INTERVAL_NONE, and is set to each stretch
 * in which neither changes. */
G_ALWAYS_INLINE static inline gboolean steps_next_together(Steps *a, Steps *b, Interval *both) {
    if ((a->time.end_ns <= both->end_ns && !steps_next(a)) ||
        (b->time.end_ns <= both->end_ns && !steps_next(b)))
        return FALSE;
    *both = interval_overlap(a->time, b->time);
    return TRUE;
}

/* A mean that is weighted by time. */
typedef struct {
    double sum; /* value times ns */
    double known_ns;
    double min; /* NaN until something is known */
    double max;
} Average;

#define AVERAGE_EMPTY ((Average){0, 0, NAN, NAN})

static inline void average_add(Average *average, double value, gint64 weight_ns) {
    if (isnan(value))
        return;
    average->sum += value * (double)weight_ns;
    average->known_ns += (double)weight_ns;
    average->min = average->min <= value ? average->min : value;
    average->max = average->max >= value ? average->max : value;
}

static inline double average_mean(const Average *average) {
    return average->known_ns > 0 ? average->sum / average->known_ns : NAN;
}
