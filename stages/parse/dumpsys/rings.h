/* Android keeps a layer's or window's last frames in a ring, so dumps of it overlap. This joins
 * them, in whatever order they come. Times are monotonic, from 0 to MAX_DUMP_TIME_NS. */
#pragma once

#include "stages/store/model/frames.h"

typedef struct Rings Rings;
typedef struct Ring Ring;

Rings *rings_new(void);
void rings_free(Rings *rings);

/* Finds or adds one. `instance` tells apart rings that feed one stream. */
Ring *rings_find(Rings *rings, FrameKind kind, const char *name, const char *process, gint64 pid,
                 const char *instance);

/* `key_ns` rises from frame to frame, and with `subkey` tells a frame from any other. Of the rows
 * for one frame, the last counts. Returns FALSE for a frame from before the start. */
gboolean ring_add(Ring *ring, gint64 key_ns, gint64 subkey, Frame frame);
/* From now on, frames up to this one are passed over. */
void ring_start_after(Ring *ring, gint64 key_ns);
/* A frame that was drawn and has no time. Unless another dump has it whole, it leaves a gap. */
void ring_add_unfinished(Ring *ring, gint64 key_ns);
/* Ends a dump that had `rows`, usable or not. A full ring may have lost frames before its first. */
void ring_end_dump(Ring *ring, guint rows, gboolean full);

/* Of all presents. */
Interval rings_extent(const Rings *rings);
void rings_write(Rings *rings, Source *source, gint64 offset_ns);
