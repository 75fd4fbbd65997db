#include "stages/store/model/slices.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(slice_metadata, "id INTEGER PRIMARY KEY, text TEXT");

static inline void *append(Source *source, Spool *spool, size_t record_size, gint64 ts_ns) {
    if (!spool->scratch)
        spool_init(spool, source->store->scratch, record_size);
    return spool_append(spool, ts_ns);
}

void slice_track_add(Source *source, SliceTrack *track, Slice slice) {
    *(Slice *)append(source, &track->slices, sizeof slice, slice.ts_ns) = slice;
    track->lacks_depths |= slice.depth == DEPTH_UNKNOWN;
    interval_include(&source->extent, slice.ts_ns);
    interval_include(&source->extent, slice.ts_ns + MAX(slice.dur_ns, 0));
}

void slice_track_begin(Source *source, SliceTrack *track, Slice begin) {
    *(Mark *)append(source, &track->marks, sizeof(Mark), begin.ts_ns) = (Mark){
        begin.ts_ns, begin.name, begin.category, .metadata = begin.metadata, .args = begin.args};
}

void slice_track_end(Source *source, SliceTrack *track, gint64 ts_ns, ArgsId args) {
    *(Mark *)append(source, &track->marks, sizeof(Mark), ts_ns) =
        (Mark){ts_ns, .is_end = TRUE, .args = args};
}

void slice_track_lose(Source *source, SliceTrack *track, gint64 ts_ns) {
    *(Mark *)append(source, &track->marks, sizeof(Mark), ts_ns) =
        (Mark){ts_ns, .is_end = TRUE, .is_loss = TRUE};
}

void slice_track_begin_async(Source *source, SliceTrack *track, Slice begin, gint64 key) {
    *(AsyncMark *)append(source, &track->async_marks, sizeof(AsyncMark), begin.ts_ns) =
        (AsyncMark){{begin.ts_ns, begin.name, begin.category, .args = begin.args}, key};
}

void slice_track_end_async(Source *source, SliceTrack *track, gint64 ts_ns, ArgsId args,
                           gint64 key) {
    *(AsyncMark *)append(source, &track->async_marks, sizeof(AsyncMark), ts_ns) =
        (AsyncMark){{ts_ns, .is_end = TRUE, .args = args}, key};
}

void task_add_slice(Source *source, Task *task, Slice slice) {
    slice_track_add(source, task_slice_track(source, task), slice);
}

void task_begin_slice(Source *source, Task *task, gint64 ts_ns, NameId name, gint64 metadata) {
    slice_track_begin(source, task_slice_track(source, task),
                      (Slice){ts_ns, .name = name, .metadata = (guint32)metadata});
}

void task_end_slice(Source *source, Task *task, gint64 ts_ns) {
    slice_track_end(source, task_slice_track(source, task), ts_ns, 0);
}

void task_begin_async(Source *source, Task *task, gint64 ts_ns, NameId name, gint64 key) {
    slice_track_begin_async(source, task_process_track(source, task), (Slice){ts_ns, .name = name},
                            key);
}

void task_end_async(Source *source, Task *task, gint64 ts_ns, gint64 key) {
    slice_track_end_async(source, task_process_track(source, task), ts_ns, 0, key);
}

CategoryId source_category(Source *source, Text name) {
    NameId text = name.size ? names_intern(source->store->names, name) : NAME_NONE;
    gpointer known = g_hash_table_lookup(source->category_index, GUINT_TO_POINTER(text));
    if (known || !text)
        return GPOINTER_TO_UINT(known);
    if (source->categories->len == G_MAXUINT16) {
        source_count_damage(source, ISSUE_UNSUPPORTED,
                            "slices whose category is past the limit of 65535", "category",
                            G_MAXUINT16 + 1);
        return 0;
    }
    guint id = g_array_append_val(source->categories, text)->len;
    g_hash_table_insert(source->category_index, GUINT_TO_POINTER(text), GUINT_TO_POINTER(id));
    return id;
}

NameId slice_category(const Source *source, const Slice *slice) {
    return slice->category ? g_array_index(source->categories, NameId, slice->category - 1)
                           : NAME_NONE;
}

gint64 source_add_metadata(Source *source, Text text) {
    return table_insert(source->store->database, &slice_metadata_table, NULL, text);
}

Query *slice_metadata_query(Store *store) {
    return database_query(store->database, "SELECT text FROM slice_metadata WHERE id = ?");
}

Text slice_metadata(Store *store, Query *query, const Slice *slice) {
    if (!slice->metadata || !query)
        return TEXT("");
    sqlite3_reset(query);
    sqlite3_bind_int64(query, 1, slice->metadata);
    return database_next(store->database, query) ? text_of(query_text(query, 0)) : TEXT("");
}
