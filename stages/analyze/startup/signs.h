/* The slices by which Android tells of a launch, picked out of a source in one pass. */
#pragma once

#include "stages/analyze/analysis.h"
#include "stages/store/model/slices.h"

typedef enum {
    SIGN_NONE,
    /* The system's. */
    SIGN_LAUNCHING,       /* "launching: PACKAGE" */
    SIGN_INTENT,          /* from Android 10, as is the next */
    SIGN_LAUNCH_FINISHED, /* unlike the end of "launching", only of one that succeeded */
    SIGN_NUMBERED,        /* from Android 13: "launchingActivity#N" */
    SIGN_OUTCOME,         /* "launchingActivity#N:OUTCOME:PACKAGE" */
    SIGN_START_PROCESS,   /* "Start proc: NAME" */
    /* On an app's main thread. */
    SIGN_BIND,
    SIGN_START,
    SIGN_RESTART,
    SIGN_RESUME,
    SIGN_FULLY_DRAWN,
    SIGN_KINDS
} SignKind;

typedef struct {
    Interval time; /* an instant, if it is not finished */
    gboolean finished;
    const char *rest; /* of its name, after the part that all of its kind share */
    const SliceTrack *track;
    ThreadId thread;
} Sign;

typedef struct {
    const Source *source;
    GArray *of_kind[SIGN_KINDS]; /* Sign, by start */
    gboolean frames_have_ids;    /* as they do from Android 12 */

    guint8 *roles; /* by NameId */
    GPtrArray *render_tracks;
} Signs;

/* NULL when the source cannot hold a launch. */
Signs *signs_new(const Source *source);
void signs_free(Signs *signs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Signs, signs_free)

typedef struct {
    const Sign *first;
    const Sign *end;
} SignRange;

/* Those that start in the interval, its end excluded. */
SignRange signs_within(const Signs *signs, SignKind kind, Interval interval);

/* The first frame that the main thread of `sign` begins within `begun`, and is not through with by
 * `after_ns`: from the start of its doFrame to the end of its DrawFrame. Else INTERVAL_NONE. */
Interval signs_first_frame(const Signs *signs, const Sign *sign, Interval begun, gint64 after_ns);
