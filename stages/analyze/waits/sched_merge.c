#include "stages/analyze/waits/sched_merge.h"

typedef struct {
    SchedEvent event; /* its next */
    SpoolCursor records;
    WakeupCursor wakeups;
} Stream;

typedef struct {
    gint64 ts_ns;
    guint stream;
} Head;

struct SchedMerge {
    Stream *streams; /* by kind, then CPU */
    guint stream_count;
    Head *heap; /* of the streams that have not ended, the earliest on top */
    guint heads;
    gboolean started;
};

static gboolean advance(Stream *stream) {
    SchedEvent *event = &stream->event;
    if (event->kind == SCHED_WAKEUP)
        return wakeup_next(&stream->wakeups, &event->wakeup);
    const void *record = spool_next(&stream->records);
    if (record && event->kind == SCHED_SWITCH)
        event->next = *(const Switch *)record;
    else if (record)
        event->reason = *(const BlockedReason *)record;
    return record != NULL;
}

static inline gboolean precedes(Head a, Head b) {
    return a.ts_ns != b.ts_ns ? a.ts_ns < b.ts_ns : a.stream < b.stream;
}

static void sift_down(SchedMerge *merge, guint at) {
    Head *heap = merge->heap;
    Head moved = heap[at];
    for (guint child; (child = 2 * at + 1) < merge->heads; at = child) {
        child += child + 1 < merge->heads && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

SchedMerge *sched_merge_new(const Source *source) {
    guint cpus = source->cpus->len;
    guint count = cpus * SCHED_KINDS;
    SchedMerge *merge = g_new(SchedMerge, 1);
    *merge = (SchedMerge){g_new0(Stream, count), count, g_new0(Head, count)};
    for (guint i = 0; i < count; i++) {
        Stream *stream = &merge->streams[i];
        stream->event = (SchedEvent){i / cpus, (int)(i % cpus)};
        const CpuTimeline *timeline = source_find_cpu(source, stream->event.cpu);
        if (!timeline)
            continue;
        if (stream->event.kind == SCHED_WAKEUP)
            stream->wakeups = wakeup_cursor(source, stream->event.cpu);
        else
            stream->records = spool_cursor(stream->event.kind == SCHED_SWITCH ? &timeline->switches
                                                                              : &timeline->blocked);
        if (advance(stream))
            merge->heap[merge->heads++] = (Head){stream->event.ts_ns, i};
    }
    for (guint at = merge->heads / 2; at-- > 0;)
        sift_down(merge, at);
    return merge;
}

void sched_merge_free(SchedMerge *merge) {
    for (guint i = 0; i < merge->stream_count; i++) {
        spool_cursor_clear(&merge->streams[i].records);
        wakeup_cursor_clear(&merge->streams[i].wakeups);
    }
    g_free(merge->streams);
    g_free(merge->heap);
    g_free(merge);
}

const SchedEvent *sched_merge_next(SchedMerge *merge) {
    if (merge->started && merge->heads) {
        Stream *given = &merge->streams[merge->heap->stream];
        if (advance(given))
            merge->heap->ts_ns = given->event.ts_ns;
        else
            *merge->heap = merge->heap[--merge->heads];
        sift_down(merge, 0);
    }
    merge->started = TRUE;
    return merge->heads ? &merge->streams[merge->heap->stream].event : NULL;
}
