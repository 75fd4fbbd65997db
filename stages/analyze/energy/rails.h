/* What the power rails used. A rail is a running total, so its energy is in the differences. */
#pragma once

#include "stages/analyze/time/span.h"

/* The time between two readings. */
typedef struct {
    Interval time;
    double energy_mj; /* NaN where the counter was reset */
} RailStep;

typedef struct {
    SpoolCursor readings;
    TrackValue last;
    double before_fall; /* NaN unless the last step fell */
    gint64 end_ns;
} RailWalk;

/* Over the steps that can touch `within`, in order. */
RailWalk rail_walk(const Track *rail, Interval within);
gboolean rail_walk_next(RailWalk *walk, RailStep *step);
void rail_walk_clear(RailWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RailWalk, rail_walk_clear)

/* Of one rail, or of several together. */
typedef struct {
    const char *name;
    const Track *track; /* NULL for a sum */
    double energy_mj;   /* these two are NaN where nothing is known */
    double power_mw;
    double coverage;
    gint64 resets;
} EnergyUse;

typedef struct {
    const Source *source;
    Span *span;         /* from the first reading to the last */
    GArray *rails;      /* EnergyUse, the highest power first */
    GArray *subsystems; /* likewise */
    EnergyUse all;
    guint unmeasured; /* rails that were read only once */
    char *basis;      /* which rails are in `all` */
} Rails;

/* Those of the source whose rails cover the most time, or NULL. The running phase keeps them. */
const Rails *rails_get(Analysis *analysis);
/* The same within a part of the time. The caller frees them. */
Rails *rails_within(Analysis *analysis, const Source *source, Interval within);
void rails_free(Rails *rails);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rails, rails_free)

/* The rail's own name where the capture gives it no subsystem. */
const char *rail_subsystem(const Source *source, const Track *rail);
