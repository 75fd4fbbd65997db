#include "stages/analyze/time/steps.h"

static Steps steps_over(const Span *span, const Spool *records, StepReading reading) {
    return (Steps){.time = INTERVAL_NONE,
                   .reading = reading,
                   .parts = span->parts,
                   .records = spool_cursor(records),
                   .filler_until_ns = -TIME_LIMIT_NS,
                   .plain_until_ns = G_MININT64,
                   .held = NAN};
}

static const Spool *samples_of(const Source *source, TrackKind kind, int cpu) {
    const Track *track = source_find_cpu_track(source, kind, cpu);
    return track ? &track->samples : NULL;
}

/* The source's own, or else those of a sampler that ran beside it on the same clock. */
static const Spool *polls_of(const Source *source, int cpu) {
    const Spool *polls = samples_of(source, TRACK_CPU_FREQ_POLL, cpu);
    const GPtrArray *sources = source->store->sources;
    for (guint i = 0; !polls && source->clock == SOURCE_CLOCK_BOOT && i < sources->len; i++) {
        const Source *other = sources->pdata[i];
        const Spool *its = samples_of(other, TRACK_CPU_FREQ_POLL, cpu);
        if (its && other->clock == SOURCE_CLOCK_BOOT &&
            interval_length(interval_overlap(its->extent, source->extent)) > 0)
            polls = its;
    }
    return polls;
}

static const GArray *losses_of(const Source *source, int cpu) {
    const CpuTimeline *timeline = source_find_cpu(source, cpu);
    return timeline && timeline->losses->len ? timeline->losses : NULL;
}

Steps steps_of_track(const Span *span, const Track *track) {
    return steps_over(span, &track->samples, READ_SAMPLE);
}

Steps steps_of_frequency(const Span *span, const Source *source, int cpu, gboolean polls_only) {
    const Spool *events = polls_only ? NULL : samples_of(source, TRACK_CPU_FREQ, cpu);
    Steps steps = steps_over(span, events, READ_SAMPLE);
    steps.filler = spool_cursor(polls_of(source, cpu));
    steps.filler_until_ns = events ? events->extent.start_ns : TIME_LIMIT_NS;
    steps.blind = events && events->count ? losses_of(source, cpu) : NULL;
    return steps;
}

Steps steps_of_idle(const Span *span, const Source *source, int cpu, StepReading reading) {
    Steps steps = steps_over(span, samples_of(source, TRACK_CPU_IDLE, cpu), reading);
    steps.blind = losses_of(source, cpu);
    return steps;
}

Steps steps_of_switches(const Span *span, const Source *source, int cpu, StepReading reading) {
    const CpuTimeline *timeline = source_find_cpu(source, cpu);
    Steps steps = steps_over(span, timeline ? &timeline->switches : NULL, reading);
    steps.source = source;
    steps.held = 0; /* idle, in either reading */
    return steps;
}

void steps_clear(Steps *steps) {
    spool_cursor_clear(&steps->records);
    spool_cursor_clear(&steps->filler);
}

/* Takes the records up to `now_ns`, and returns the time of the next. */
static inline gint64 catch_up(Steps *steps, SpoolCursor *cursor, gint64 now_ns) {
    const gint64 *record = NULL;
    while ((record = spool_peek(cursor)) && *record <= now_ns)
        steps->held = steps_read_record(steps, spool_next(cursor));
    return record ? *record : TIME_LIMIT_NS;
}

static void apply_blind(Steps *steps) {
    for (; steps->next_blind < steps->blind->len; steps->next_blind++) {
        Interval blind = g_array_index(steps->blind, Interval, steps->next_blind);
        if (blind.end_ns <= steps->time.start_ns)
            continue;
        gboolean inside = blind.start_ns <= steps->time.start_ns;
        steps->time.end_ns = MIN(steps->time.end_ns, inside ? blind.end_ns : blind.start_ns);
        steps->plain_until_ns = MIN(steps->plain_until_ns, blind.start_ns);
        if (inside)
            steps->value = NAN;
        return;
    }
}

gboolean steps_next_anywhere(Steps *steps) {
    const Interval *parts = (const Interval *)steps->parts->data;
    if (steps->part < steps->parts->len && steps->time.end_ns == parts[steps->part].end_ns)
        steps->part++;
    if (steps->part == steps->parts->len)
        return FALSE;
    gint64 now_ns = MAX(steps->time.end_ns, parts[steps->part].start_ns);
    gint64 end_ns = parts[steps->part].end_ns;
    if (G_UNLIKELY(now_ns > steps->time.end_ns)) {
        spool_seek(&steps->records, now_ns);
        spool_seek(&steps->filler, now_ns);
    }
    if (G_UNLIKELY(now_ns < steps->filler_until_ns)) {
        gint64 next_poll_ns = catch_up(steps, &steps->filler, now_ns);
        end_ns = MIN(end_ns, next_poll_ns);
    }
    gint64 next_ns = catch_up(steps, &steps->records, now_ns);
    steps->time = (Interval){now_ns, MIN(end_ns, next_ns)};
    steps->value = steps->held;
    steps->plain_until_ns = now_ns < steps->filler_until_ns ? now_ns : parts[steps->part].end_ns;
    if (G_UNLIKELY(steps->blind))
        apply_blind(steps);
    return TRUE;
}
