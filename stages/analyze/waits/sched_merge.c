#include "stages/analyze/waits/sched_merge.h"

#include "base/batches.h"
#include "base/time_heap.h"

typedef struct {
    SchedEvent event; /* its next */
    SpoolCursor records;
    WakeupCursor wakeups;
} Stream;

typedef struct {
    Stream *streams; /* by kind, then CPU */
    guint stream_count;
    HeapEntry *heap; /* of the streams that have not ended */
    guint heads;
} SchedMerge;

typedef struct {
    guint count;
    SchedEvent events[BATCH_BYTES / sizeof(SchedEvent)];
} Batch;

typedef struct {
    SchedVisit *visit;
    gpointer data;
} Visitor;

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

static SchedMerge *sched_merge_new(const Source *source) {
    guint cpus = source->cpus->len;
    guint count = cpus * SCHED_KINDS;
    SchedMerge *merge = g_new(SchedMerge, 1);
    *merge = (SchedMerge){g_new0(Stream, count), count, g_new0(HeapEntry, count)};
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
            heap_push(merge->heap, merge->heads++, (HeapEntry){stream->event.ts_ns, i});
    }
    return merge;
}

static void sched_merge_free(SchedMerge *merge) {
    for (guint i = 0; i < merge->stream_count; i++) {
        spool_cursor_clear(&merge->streams[i].records);
        wakeup_cursor_clear(&merge->streams[i].wakeups);
    }
    g_free(merge->streams);
    g_free(merge->heap);
    g_free(merge);
}

static gpointer batch_new(void) {
    return g_new(Batch, 1);
}

static BatchEnd fill(gpointer data, gpointer stream) {
    Batch *batch = data;
    SchedMerge *merge = stream;
    guint count = 0;
    for (; merge->heads && count < G_N_ELEMENTS(batch->events); count++) {
        HeapEntry entry = *merge->heap;
        Stream *earliest = &merge->streams[entry.rank];
        batch->events[count] = earliest->event;
        if (advance(earliest))
            entry.ts_ns = earliest->event.ts_ns;
        else
            entry = merge->heap[--merge->heads];
        heap_replace_top(merge->heap, merge->heads, entry);
    }
    batch->count = count;
    return merge->heads ? BATCH_FULL : BATCH_LAST;
}

static void hand_over(gpointer data, gpointer target) {
    const Batch *batch = data;
    const Visitor *visitor = target;
    visitor->visit(batch->events, batch->count, visitor->data);
}

void sched_merge_visit(const Source *source, SchedVisit *visit, gpointer data) {
    static const BatchSteps steps = {batch_new, g_free, .fill = fill, .merge = hand_over};
    SchedMerge *merge = sched_merge_new(source);
    batches_run(&steps, merge, &(Visitor){visit, data});
    sched_merge_free(merge);
}
