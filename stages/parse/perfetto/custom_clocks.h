/* Clocks that a writer defines itself, in a snapshot beside a built-in one. Ids 64 to 127 mean
 * something only on their sequence. One can tick in any unit, and give each time as a step from the
 * one before. */
#pragma once

#include "stages/parse/input/protobuf.h"

enum { BUILTIN_CLOCKS = 64 };

/* ClockSnapshot.Clock */
enum { CLOCK_FIELD_ID = 1, CLOCK_FIELD_TIME, CLOCK_FIELD_IS_INCREMENTAL, CLOCK_FIELD_UNIT_NS };

typedef struct {
    guint64 clock_id;
    gint64 ts_ns;
} ClockTime;

typedef struct CustomClocks CustomClocks;

CustomClocks *custom_clocks_new(void);
void custom_clocks_free(CustomClocks *clocks);

/* `builtin` is what a built-in clock read at that moment. FALSE for a time that cannot be. */
gboolean custom_clocks_define(CustomClocks *clocks, guint32 sequence_id, const ProtoFlat *clock,
                              ClockTime builtin);
/* Moves a time to its built-in clock, and leaves it alone when its clock is not known. Every timed
 * packet must pass through here once, read or not, as it may be a step. */
void custom_clocks_resolve(CustomClocks *clocks, guint32 sequence_id, ClockTime *time);
/* Steps may be missing, so the sequence's incremental clocks are unknown until defined again. */
void custom_clocks_lose(CustomClocks *clocks, guint32 sequence_id);
