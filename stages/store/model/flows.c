#include "stages/store/model/flows.h"

#include "stages/store/db/declared_table.h"
#include "stages/store/model/binder.h" /* declares the table that the view reads */
#include "stages/store/model/slice_walk.h"

void slice_track_add_flow(Source *source, SliceTrack *track, FlowStep step) {
    if (!track->flow_steps.scratch)
        spool_init(&track->flow_steps, source->store->scratch, sizeof step);
    *(FlowStep *)spool_append(&track->flow_steps, step.ts_ns) = step;
    interval_include(&source->extent, step.ts_ns);
}

void flows_settle(Source *source) {
    for (guint i = 0; i < source->slice_tracks->len; i++)
        spool_sort(&((SliceTrack *)source->slice_tracks->pdata[i])->flow_steps);
}

static void write_track(BtreeWriter *writer, const SliceTrack *track) {
    g_auto(SliceWalk) slices = slice_walk(track);
    g_auto(SpoolCursor) cursor = spool_cursor(&track->flow_steps);
    Row row;
    for (const FlowStep *step; (step = spool_next(&cursor));) {
        row_start(&row);
        row_put_int(&row, slice_track_id(track, step->ts_ns));
        row_put_int(&row, step->ts_ns);
        row_put_int(&row, step->name);
        row_put_int(&row, step->id);
        row_put_int(&row, step->role);
        row_put_int_unless(&row, slice_walk_to(&slices, step->ts_ns), 0);
        btree_writer_add(writer, &row);
    }
}

static void write_steps(BtreeWriter *writer, gconstpointer data) {
    const Source *source = data;
    for (guint i = 0; i < source->slice_tracks->len; i++)
        write_track(writer, source->slice_tracks->pdata[i]);
}

DECLARE_TABLE(flow_step, "track INT, ts INT, name INT, flow INT, role INT, slice INT",
              .write_rows = write_steps);
/* Each step but a start (0) follows the one before it, unless that was an end (2). A binder
 * message that was received is a link too. */
DECLARE_VIEW(
    flow, "SELECT text AS name, flow, from_track, from_ts, from_slice, track AS to_track,"
          " ts AS to_ts, slice AS to_slice, from_thread, thread AS to_thread"
          " FROM (SELECT s.*, thread, lag(thread) OVER same AS from_thread,"
          " lag(role) OVER same AS from_role,"
          " lag(track) OVER same AS from_track, lag(ts) OVER same AS from_ts,"
          " lag(slice) OVER same AS from_slice"
          " FROM flow_step s JOIN slice_track ON slice_track.id = track"
          " WINDOW same AS (PARTITION BY source, s.name, flow ORDER BY ts, role)) step"
          " JOIN name ON name.id = step.name WHERE role != 0 AND from_role != 2"
          " UNION ALL SELECT 'binder', m.rowid, a.id, ts, NULL, b.id, ts + CAST(dur AS INT),"
          " NULL, sender, receiver FROM binder_message m"
          " LEFT JOIN slice_track a ON a.thread = sender AND a.kind = 'thread' AND a.name IS NULL"
          " LEFT JOIN slice_track b ON b.thread = receiver AND b.kind = 'thread'"
          " AND b.name IS NULL WHERE dur IS NOT NULL");
