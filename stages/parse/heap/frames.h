/* Names the frames of a heap dump's backtraces, from its bt_info lines, its maps and the user's
 * libraries. A name holds no run-time address where that can be helped, so that it is the same in
 * the next process. */
#pragma once

#include "stages/parse/symbols/library_index.h"
#include "stages/store/model/source.h"

#define HEAP_UNKNOWN "[unknown]"

typedef struct HeapFrames HeapFrames;

HeapFrames *heap_frames_new(Source *source);
void heap_frames_free(HeapFrames *frames);

/* A line of /proc/PID/maps. FALSE if it is none. */
gboolean heap_frames_add_map(HeapFrames *frames, Text line);
/* What follows "bt_info", for the `count` addresses of the record above it. */
gboolean heap_frames_add_info(HeapFrames *frames, Text groups, const guint64 *addresses,
                              guint count);

/* Once all of those are added: each backtrace is given to the first, then the second is called. */
void heap_frames_add_backtrace(HeapFrames *frames, const guint64 *addresses, guint count);
void heap_frames_name(HeapFrames *frames, LibraryIndex *libraries);

/* After that: sets `names` to a line for each frame, and returns the file name of the first library
 * outside the allocator. `bytes` count against the files in which a frame has no name. */
const char *heap_frames_describe(HeapFrames *frames, const guint64 *addresses, guint count,
                                 gint64 bytes, GString *names);
void heap_frames_save_unnamed(const HeapFrames *frames, gint64 dump);
