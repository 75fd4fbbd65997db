/* One recording in a run: a capture file, or several that were joined. Parsers feed it; thread
 * ids, CPUs and time mean something only within it. */
#pragma once

#include "base/interval.h"
#include "stages/store/model/issue.h"
#include "stages/store/model/spool.h"

enum { MAX_CPUS = 1024 };

typedef struct Arguments Arguments;
typedef struct Memory Memory;
typedef struct Profile Profile;
typedef struct Tasks Tasks;

typedef enum {
    SOURCE_CLOCK_BOOT, /* the device's, shared with other such sources */
    SOURCE_CLOCK_OWN,  /* cannot be placed beside other sources */
} SourceClock;

/* See source_count_damage(). */
typedef struct {
    IssueKind kind;
    const char *problem;
    const char *unit;
    gint64 first_position;
    gint64 count;
} Damage;

struct Source {
    Store *store;
    int id;
    const char *format;
    char *path; /* of the file being read; afterwards, of the last */
    SourceClock clock;

    /* From the first to the last record. Tracks, slices and switches widen it when the input
     * closes; a parser widens it for any other record. */
    Interval extent;
    /* From the first to the last switch, frequency or idle event, if there is one. */
    Interval scheduling;
    /* Earlier events only give the starting state, as not every CPU was being recorded yet. */
    gint64 complete_from_ns;
    int cpu_count;
    GArray *suspends; /* Interval */

    GPtrArray *cpus;         /* CpuTimeline * (sched.h) or NULL, by CPU number */
    GPtrArray *tracks;       /* Track * (tracks.h) */
    GPtrArray *events;       /* EventTally * (events.h) */
    GPtrArray *event_spools; /* Spool * or NULL, by EventType (event_type.h) */
    GPtrArray *slice_tracks; /* SliceTrack * (slice_tracks.h) */
    Arguments *arguments;    /* arguments.h; NULL without any */
    Tasks *tasks;
    Memory *memory;   /* memory.h; NULL without any */
    Profile *profile; /* stacks.h; NULL without stack samples */

    GData *parser_state; /* for formats that carry something from one joined file to the next */

    Names *end_states;
    GHashTable *track_index;
    GHashTable *event_index;
    GPtrArray *slice_track_index;
    GArray *categories;
    GHashTable *category_index;
    GArray *damage;
};

/* Each file of a source is read between these two. */
void source_begin_file(Source *source, const char *path, const char *format);
void source_end_file(Source *source);

/* Counts one instance of a problem that can recur, such as "lines could not be read". Each is
 * reported once per file, with its count and the first `position`. `problem` and `unit` ("line",
 * "offset") are literals. */
void source_count_damage(Source *source, IssueKind kind, const char *problem, const char *unit,
                         gint64 position);
#define source_add_issue(source, kind, ...)                                                        \
    store_add_issue((source)->store, (kind), (source)->path, __VA_ARGS__)

/* A fact for the overview, such as the device or its kernel. */
void source_set_info(Source *source, const char *key, Text value);
void source_add_suspend(Source *source, Interval suspend);

/* The time that the source's ratios are taken over, before any trim. */
Interval source_span(const Source *source);

/* For intake.c. */
void source_save(const Source *source);
