/* Values over time: frequencies, idle states, temperatures and any other counter. */
#pragma once

#include "stages/store/model/source.h"

#include "stages/store/model/tasks.h"

typedef enum {
    /* By CPU. */
    TRACK_CPU_FREQ,      /* kHz, from the kernel's event: holds to the end of the span */
    TRACK_CPU_FREQ_POLL, /* kHz, sampled */
    TRACK_CPU_FREQ_MIN,  /* kHz, the governor's limits */
    TRACK_CPU_FREQ_MAX,
    TRACK_CPU_IDLE,        /* the C-state, or CPU_ACTIVE */
    TRACK_CPU_TICKS_TOTAL, /* cumulative: the first eight fields of /proc/stat */
    TRACK_CPU_TICKS_IDLE,  /* cumulative: idle plus iowait, at the same instants */
    /* By name. */
    TRACK_GPU_FREQ,   /* kHz */
    TRACK_DDR_FREQ,   /* kHz */
    TRACK_DSU_FREQ,   /* kHz */
    TRACK_THERMAL,    /* degrees Celsius */
    TRACK_MEMORY_PSS, /* KiB; the name is the process's */
    TRACK_MEMORY_RSS,
    TRACK_ENERGY, /* µJ, a running total; the name is the power rail's */
    TRACK_COUNTER,
} TrackKind;

enum { CPU_ACTIVE = -1 };

typedef struct {
    gint64 ts_ns;
    double value; /* NaN: unknown from here on */
} TrackValue;

typedef struct {
    gint64 key;
    int id;
    TrackKind kind;
    int cpu;          /* -1 on a track by name */
    NameId name;      /* NAME_NONE on a track by CPU */
    NameId unit;      /* follows from the kind, but for a TRACK_COUNTER, whose parser can set it */
    NameId subsystem; /* set by parsers: what a power rail feeds; else NAME_NONE */
    int number;       /* set by parsers: a thermal zone's; else -1 */
    gboolean polled;  /* set by parsers: read at intervals, so less exact than events */
    gboolean on_change; /* set by parsers: logged whenever it changes, unless `polled` */
    gboolean rescaled;  /* set by parsers: the capture had it in an unusual unit */
    GArray *steps_khz;  /* gint64: the frequency table, rising; NULL when there is none */
    const Task *writer; /* the main task of the process whose own counter it is, or NULL */
    Spool samples;      /* TrackValue; in time order once the input is closed */
} Track;

/* These find or add a track. `cpu` is below MAX_CPUS. */
Track *source_cpu_track(Source *source, TrackKind kind, int cpu);
Track *source_named_track(Source *source, TrackKind kind, Text name);
/* A counter of the process that `writer` leads. When the input closes, those of processes of one
 * name are joined, and a name that other processes use too becomes PROCESS/NAME. */
Track *source_process_counter(Source *source, const Task *writer, Text name);

/* Samples can come in any order; those of one instant keep theirs. */
static inline void track_add(Track *track, gint64 ts_ns, double value) {
    ((TrackValue *)spool_append(&track->samples, ts_ns))->value = value;
}
void track_add_step(Track *track, gint64 freq_khz);

/* NULL when there is none. It can have a frequency table and no samples. */
const Track *source_find_cpu_track(const Source *source, TrackKind kind, int cpu);
/* From the first to the last sample of that kind. */
Interval source_track_extent(const Source *source, TrackKind kind);
/* One more than the highest CPU that has samples of that kind. */
int source_track_cpus(const Source *source, TrackKind kind);

/* For intake.c. */
void tracks_sort(Source *source);
void tracks_settle(Source *source);
void track_free(Track *track);
