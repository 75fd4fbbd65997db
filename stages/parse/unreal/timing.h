/* What the readers of timing events share: one state for all the files of a source, and the way
 * from a row or a JSON object to a slice. */
#pragma once

#include "stages/parse/format.h"
#include "stages/parse/unreal/frame_loop.h"
#include "stages/store/model/restack.h"

#define TIMING_FAMILY "unreal_timing"

/* The first GPU track; further ones count down. */
#define GPU_TID G_GINT64_CONSTANT(0xFFFFFFFF)

enum { MAX_TIMING_THREADS = 16384 };

typedef struct {
    GHashTable *timer_names;  /* id -> NameId, from Insights' timers file */
    GHashTable *thread_names; /* the same, from its threads file */
    FrameLoop loops[LOOP_KINDS];
    gint64 scopes;
    gint64 implied_tid; /* for files with no thread column */
    gint64 latest_start_ns;
} Timing;

Timing *timing_of(Source *source);

/* A capture gives any two of the three times. */
typedef struct {
    Text name;
    Text metadata;
    Text thread_name;
    gint64 tid;
    gint64 start_ns;
    gint64 end_ns;
    gint64 duration_ns;
    gint64 depth;
    gboolean from_insights;
} Scope;

#define NOT_GIVEN G_MININT64
#define SCOPE_EMPTY                                                                                \
    ((Scope){TEXT(""), TEXT(""), TEXT(""), NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN})

/* Works out the time that is not given. FALSE when the scope makes no sense. */
gboolean scope_complete(Scope *scope);
/* Adds a complete scope, whose duration can be SLICE_UNFINISHED. FALSE past a limit. */
gboolean timing_add_scope(Timing *timing, Source *source, const Scope *scope, GError **error);
/* A Format's `finish`. */
void timing_finish(Source *source);

/* Reads digits with four to nine decimals, which no locale reads otherwise, exactly. */
gboolean seconds_read_exactly(Text text, gint64 *time_ns);
gboolean seconds_to_ns(double seconds, gint64 *time_ns);
