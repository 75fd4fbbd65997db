/* For slices from a table, whose rows can be in any order and need not give a depth. */
#pragma once

#include "stages/store/model/slices.h"

/* After the track's last slice: puts parents before their children, and gives each slice of
 * DEPTH_UNKNOWN the depth that the times imply. */
void slice_track_restack(Source *source, SliceTrack *track);
