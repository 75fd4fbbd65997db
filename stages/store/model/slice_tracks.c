#include "stages/store/model/slice_tracks.h"

#include "base/order.h"
#include "stages/store/db/declared_table.h"

DECLARE_TABLE(slice_track, "id INTEGER PRIMARY KEY, source INT, kind TEXT, name TEXT, thread INT",
              .rows_from_v1 =
                  "SELECT 2 * thread + apart, source, iif(apart, 'process', 'thread'), NULL, thread"
                  " FROM (SELECT DISTINCT thread, depth = -1 AS apart FROM old_slice)"
                  " LEFT JOIN thread ON thread.id = thread");

static SliceTrack *add(Source *source, SliceTrackKind kind, const Task *task, NameId name) {
    SliceTrack *track = g_new(SliceTrack, 1);
    *track = (SliceTrack){kind, name, task};
    g_ptr_array_add(source->slice_tracks, track);
    return track;
}

static SliceTrack *own_track(Source *source, const Task *task, SliceTrackKind kind) {
    GPtrArray *index = source->slice_track_index;
    guint place = 2 * (guint)task->index + (kind == SLICE_TRACK_PROCESS);
    if (G_UNLIKELY(place >= index->len))
        g_ptr_array_set_size(index, (int)place + 1);
    if (G_UNLIKELY(!index->pdata[place]))
        index->pdata[place] = add(source, kind, task, NAME_NONE);
    return index->pdata[place];
}

SliceTrack *task_slice_track(Source *source, const Task *task) {
    return own_track(source, task, SLICE_TRACK_THREAD);
}

SliceTrack *task_process_track(Source *source, const Task *task) {
    return own_track(source, task, SLICE_TRACK_PROCESS);
}

SliceTrack *source_add_slice_track(Source *source, SliceTrackKind kind, const Task *task,
                                   Text name) {
    return add(source, kind, task, names_intern(source->store->names, name));
}

void slice_track_free(SliceTrack *track) {
    spool_clear(&track->slices);
    spool_clear(&track->marks);
    spool_clear(&track->async_marks);
    spool_clear(&track->flow_steps);
    g_free(track);
}

static int by_task(gconstpointer a, gconstpointer b) {
    const Task *first = (*(const SliceTrack *const *)a)->task;
    const Task *second = (*(const SliceTrack *const *)b)->task;
    return ORDER(first ? first->index : G_MAXINT32, second ? second->index : G_MAXINT32);
}

void slice_tracks_settle(Source *source) {
    static const char *const kinds[] = {"thread", "process", "gpu", "system"};
    Store *store = source->store;
    g_ptr_array_sort(source->slice_tracks, by_task);
    for (guint i = 0; i < source->slice_tracks->len; i++) {
        SliceTrack *track = source->slice_tracks->pdata[i];
        track->first_id = store->slice_tracks_added + 1;
        track->first_slice_id = store->slices_added + 1;
        store->slices_added += track->slices.count;
        ThreadId last = slice_track_thread(track, G_MAXINT64);
        for (ThreadId id = track->task ? track->task->first_thread : last; id <= last; id++)
            table_insert(store->database, &slice_track_table, ++store->slice_tracks_added,
                         source->id, kinds[track->kind], names_text(store->names, track->name),
                         sql_int_unless(id, THREAD_UNKNOWN));
    }
}
