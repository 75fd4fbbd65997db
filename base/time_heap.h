/* A heap for merging streams that are each in time order. The earliest is at index 0. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 ts_ns; /* of the stream's next record */
    guint64 rank; /* names the stream, and breaks ties: the lower comes first */
} HeapEntry;

/* Without a branch, as the answer cannot be predicted. */
static inline gboolean heap_precedes(HeapEntry a, HeapEntry b) {
    return (a.ts_ns < b.ts_ns) | ((a.ts_ns == b.ts_ns) & (a.rank < b.rank));
}

/* Puts `entry` in place of the earliest. */
static inline void heap_replace_top(HeapEntry *heap, size_t count, HeapEntry entry) {
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count)
            child += heap_precedes(heap[child + 1], heap[child]);
        if (!heap_precedes(heap[child], entry))
            break;
        heap[at] = heap[child];
    }
    heap[at] = entry;
}

/* Adds to a heap of `count` that has room for one more. */
static inline void heap_push(HeapEntry *heap, size_t count, HeapEntry entry) {
    size_t at = count;
    for (; at && heap_precedes(entry, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}
