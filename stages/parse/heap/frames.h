/* Names the frames of a heap dump's backtraces, from its bt_info lines and its maps. A name holds
 * no run-time address where that can be helped, so that it is the same in the next process. */
#pragma once

#include "base/names.h"

#define HEAP_UNKNOWN "[unknown]"

typedef struct HeapFrames HeapFrames;

HeapFrames *heap_frames_new(void);
void heap_frames_free(HeapFrames *frames);

/* A line of /proc/PID/maps. FALSE if it is none. */
gboolean heap_frames_add_map(HeapFrames *frames, Text line);
/* What follows "bt_info", for the `count` addresses of the record above it. */
gboolean heap_frames_add_info(HeapFrames *frames, Text groups, const guint64 *addresses,
                              guint count);

/* Once all of those are added: sets `names` to a line for each frame, and returns the file name of
 * the first library outside the allocator. */
const char *heap_frames_describe(HeapFrames *frames, const guint64 *addresses, guint count,
                                 GString *names);
