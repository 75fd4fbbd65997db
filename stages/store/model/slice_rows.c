#include "stages/store/model/slice_rows.h"

#include "stages/store/db/declared_table.h"
#include "stages/store/model/slice_pairing.h"
#include "stages/store/model/slice_walk.h"

void slice_rows_settle(Source *source) {
    slices_settle(source);
    slice_tracks_settle(source);
}

static void write_track(BtreeWriter *writer, const Source *source, const SliceTrack *track) {
    g_auto(SliceWalk) walk = slice_walk(track);
    const Slice *slice = &walk.slice;
    Row row;
    while (slice_walk_next(&walk)) {
        row_start(&row);
        row_put_int(&row, slice_track_id(track, slice->ts_ns));
        row_put_int(&row, slice->ts_ns);
        row_put_int_unless(&row, slice->dur_ns, SLICE_UNFINISHED);
        row_put_int(&row, slice->depth);
        row_put_int(&row, slice->name);
        row_put_int_unless(&row, walk.id - walk.parent_id, walk.id);
        row_put_int_unless(&row, slice->metadata, 0);
        row_put_int_unless(&row, slice_category(source, slice), NAME_NONE);
        row_put_int_unless(&row, slice->args, 0);
        btree_writer_add(writer, &row);
    }
}

static void write_slices(BtreeWriter *writer, gconstpointer data) {
    const Source *source = data;
    for (guint i = 0; i < source->slice_tracks->len; i++)
        write_track(writer, source, source->slice_tracks->pdata[i]);
}

/* In version 1, a parent is the thread's latest slice of one level up, if that has not ended. */
static const char slices_from_v1[] =
    "WITH up AS (SELECT id, asks, max(iif(asks, NULL, id))"
    "  OVER (PARTITION BY thread, level ORDER BY id) AS parent"
    "  FROM (SELECT rowid AS id, thread, depth AS level, 0 AS asks FROM old_slice WHERE depth >= 0"
    "   UNION ALL SELECT rowid, thread, depth - 1, 1 FROM old_slice WHERE depth > 0))"
    " SELECT 2 * s.thread + (s.depth = -1), s.ts, s.dur, s.depth, s.name, s.rowid - p.rowid,"
    " s.metadata, NULL, NULL FROM old_slice s LEFT JOIN up ON up.id = s.rowid AND asks"
    " LEFT JOIN old_slice p ON p.rowid = parent AND ifnull(s.ts <= p.ts + p.dur, 1)"
    " ORDER BY s.rowid";

/* A slice's id is its rowid. The way back to its parent's takes fewer bytes than that id. */
DECLARE_TABLE(slice_row,
              "track INT, ts INT, dur INT, depth INT, name INT, to_parent INT, metadata INT,"
              " category INT, args INT",
              .write_rows = write_slices, .rows_from_v1 = slices_from_v1);
DECLARE_VIEW(track_slice,
             "SELECT s.rowid AS id, s.rowid - to_parent AS parent, track, ts, dur, depth,"
             " name.text AS name, category.text AS category, args FROM slice_row s"
             " JOIN name ON name.id = s.name LEFT JOIN name category ON category.id = s.category");
DECLARE_VIEW(slice,
             "SELECT thread, ts, dur, depth, slice_row.name AS name, metadata FROM slice_row"
             " CROSS JOIN slice_track ON slice_track.id = track WHERE slice_track.name IS NULL");
DECLARE_VIEW(slice_view,
             "SELECT ts, dur, depth, name.text AS name, tid, thread.name AS thread, pid,"
             " process.name AS process, slice_metadata.text AS metadata FROM slice"
             " JOIN name ON name.id = slice.name JOIN thread ON thread.id = slice.thread"
             " LEFT JOIN process ON process.id = thread.process"
             " LEFT JOIN slice_metadata ON slice_metadata.id = slice.metadata");
