#include "stages/export/chrome.h"

#include <math.h>

#include "base/error.h"
#include "stages/export/flame_chart.h"
#include "stages/export/flow_starts.h"
#include "stages/export/sampled_event.h"
#include "stages/export/trace_events.h"
#include "stages/store/model/flows.h"
#include "stages/store/model/slices.h"
#include "stages/store/model/tracks.h"

enum { FIRST_SPARE_ID = 1 << 30 }; /* above any that Linux gives */

/* Viewers know a thread by its numbers alone, so one that comes again, in a later lifetime or in
 * another capture of the run, gets a spare number. */
typedef struct {
    Store *store;
    TraceEvents *events;
    Lane *lanes;            /* by ThreadId; zero until it is named */
    gint64 *pids;           /* by ProcessId; 0 until it is named */
    GHashTable *tids_taken; /* a set */
    GHashTable *pid_names;  /* pid -> NameId */
    gint64 next_spare;
    gint64 async_slices;
    Query *metadata;
    ArgumentReader *arguments; /* of the source that is being written */
} Export;

static void put_label(Export *export, const char *kind, Lane lane, const char *name) {
    trace_event_begin(export->events, 'M', lane);
    trace_event_text(export->events, "name", text_of(kind));
    trace_event_arguments(export->events);
    trace_event_text(export->events, "name", text_of(name));
    trace_event_end(export->events);
}

static gboolean is_usable(gint64 id) {
    return id > 0 && id < FIRST_SPARE_ID;
}

static gint64 pid_of(Export *export, ProcessId id) {
    if (export->pids[id])
        return export->pids[id];
    Process process = g_array_index(export->store->processes, Process, id);
    gpointer key = GSIZE_TO_POINTER(process.pid);
    NameId holder = GPOINTER_TO_UINT(g_hash_table_lookup(export->pid_names, key));
    if (holder == process.name && holder)
        return export->pids[id] = process.pid;
    export->pids[id] = !holder && is_usable(process.pid) ? process.pid : export->next_spare++;
    g_hash_table_insert(export->pid_names, GSIZE_TO_POINTER(export->pids[id]),
                        GUINT_TO_POINTER(process.name));
    put_label(export, "process_name", (Lane){export->pids[id], export->pids[id]},
              store_process_name(export->store, id));
    return export->pids[id];
}

static Lane lane_of(Export *export, const Task *task, gint64 ts_ns) {
    ThreadId id = task_thread_at(task, ts_ns);
    if (!export->lanes[id].tid) {
        gboolean is_free = is_usable(task->tid) &&
                           g_hash_table_add(export->tids_taken, GSIZE_TO_POINTER(task->tid));
        gint64 pid = pid_of(export, store_thread(export->store, id)->process);
        export->lanes[id] = (Lane){pid, is_free ? task->tid : export->next_spare++};
        put_label(export, "thread_name", export->lanes[id], store_thread_name(export->store, id));
    }
    return export->lanes[id];
}

static void put_call(Export *export, const Profile *profile, Lane lane, const Call *call) {
    TraceEvents *events = export->events;
    NameId event = profile_event_at(profile, call->event)->name;
    const StackFrame *frame = call->stack ? profile_leaf(profile, call->stack) : NULL;
    trace_event_begin(events, 'X', lane);
    trace_event_time(events, "ts", call->ts_ns);
    trace_event_time(events, "dur", call->dur_ns);
    trace_event_name(events, "name", frame ? frame->function : event);
    trace_event_arguments(events);
    trace_event_name(events, "event", event);
    trace_event_int(events, "period", call->weight);
    trace_event_int(events, "samples", call->samples);
    if (call->cpu != CPU_UNKNOWN)
        trace_event_int(events, "cpu", call->cpu);
    if (frame)
        trace_event_address(events, "address", frame->address);
    if (frame && frame->library)
        trace_event_name(events, "library", frame->library);
    trace_event_end(events);
}

static void put_samples(Export *export, const Profile *profile, int event) {
    g_autofree gint64 *intervals_ns = sampling_intervals_ns(profile);
    const GPtrArray *tasks = profile->source->tasks->all;
    for (guint i = 0; i < tasks->len; i++) {
        g_auto(Spool) calls = {0};
        flame_chart_make(profile, tasks->pdata[i], event, intervals_ns, &calls);
        g_auto(SpoolCursor) cursor = spool_cursor(&calls);
        for (const Call *call; (call = spool_next(&cursor));)
            put_call(export, profile, lane_of(export, tasks->pdata[i], call->ts_ns), call);
    }
}

static void begin_mark(Export *export, char phase, Lane lane, gint64 ts_ns, const Slice *slice) {
    trace_event_begin(export->events, phase, lane);
    trace_event_time(export->events, "ts", ts_ns);
    trace_event_name(export->events, "name", slice->name);
    if (slice->category)
        trace_event_name(export->events, "cat", slice_category(export->arguments->source, slice));
    else if (slice->depth == DEPTH_ASYNC)
        trace_event_text(export->events, "cat", TEXT("async"));
    if (slice->depth == DEPTH_ASYNC)
        trace_event_int(export->events, "id", export->async_slices);
}

static void put_arguments(TraceEvents *events, ArgumentReader *reader, ArgsId set) {
    argument_reader_start(reader, set);
    for (const Argument *argument; (argument = argument_reader_next(reader));) {
        const char *key = trace_event_key(events, argument->key);
        if (argument->type == ARG_INT)
            trace_event_int(events, key, argument->integer);
        else if (argument->type == ARG_REAL)
            trace_event_real(events, key, argument->real);
        else if (argument->type == ARG_BOOL)
            trace_event_bool(events, key, argument->integer != 0);
        else
            trace_event_text(events, key, argument_reader_text(reader, argument));
    }
}

/* A slice that has no end is a begin alone, which viewers show as unfinished. */
static void put_slice(Export *export, Lane lane, const Slice *slice) {
    gboolean is_async = slice->depth == DEPTH_ASYNC;
    gboolean ends = slice->dur_ns != SLICE_UNFINISHED;
    export->async_slices += is_async;
    if (is_async) {
        begin_mark(export, 'b', lane, slice->ts_ns, slice);
    } else if (slice->depth == DEPTH_INSTANT) {
        begin_mark(export, 'i', lane, slice->ts_ns, slice);
    } else {
        begin_mark(export, ends ? 'X' : 'B', lane, slice->ts_ns, slice);
        if (ends)
            trace_event_time(export->events, "dur", slice->dur_ns);
    }
    if (slice->metadata || slice->args)
        trace_event_arguments(export->events);
    if (slice->metadata)
        trace_event_text(export->events, "metadata",
                         slice_metadata(export->store, export->metadata, slice));
    if (slice->args)
        put_arguments(export->events, export->arguments, slice->args);
    trace_event_end(export->events);
    if (is_async && ends) {
        begin_mark(export, 'e', lane, slice->ts_ns + slice->dur_ns, slice);
        trace_event_end(export->events);
    }
}

static void put_flow_step(TraceEvents *events, Lane lane, const FlowStep *step, FlowRole role) {
    trace_event_begin(events, "stf"[role], lane);
    trace_event_time(events, "ts", step->ts_ns);
    trace_event_name(events, "name", step->name);
    trace_event_name(events, "cat", step->name);
    trace_event_address(events, "id", (guint64)step->id);
    trace_event_text(events, "bp", TEXT("e"));
    trace_event_end(events);
}

/* A track with a name of its own is shown as one more thread, of its process if it has one. */
static Lane named_lane(Export *export, const SliceTrack *track) {
    ProcessId process = track->task
                            ? store_thread(export->store, track->task->first_thread)->process
                            : PROCESS_NONE;
    gint64 pid = pid_of(export, process);
    Lane lane = {pid, export->next_spare++};
    put_label(export, "thread_name", lane, names_text(export->store->names, track->name));
    return lane;
}

static void put_slices(Export *export, const Source *source) {
    g_auto(ArgumentReader) arguments = argument_reader(source);
    export->arguments = &arguments;
    g_autoptr(GHashTable) starts = flow_starts_find(source);
    for (guint i = 0; i < source->slice_tracks->len; i++) {
        const SliceTrack *track = source->slice_tracks->pdata[i];
        Lane named = track->name ? named_lane(export, track) : (Lane){0};
        if (track->may_lack_last_end && track->slices.count)
            put_label(export, MAY_LACK_LAST_END,
                      lane_of(export, track->task, track->slices.extent.end_ns), "");
        g_auto(SpoolCursor) slices = spool_cursor(&track->slices);
        for (const Slice *slice; (slice = spool_next(&slices));)
            put_slice(export, track->name ? named : lane_of(export, track->task, slice->ts_ns),
                      slice);
        g_auto(SpoolCursor) steps = spool_cursor(&track->flow_steps);
        for (const FlowStep *step; (step = spool_next(&steps));)
            put_flow_step(export->events,
                          track->name ? named : lane_of(export, track->task, step->ts_ns), step,
                          flow_starts_role(starts, step));
    }
    export->arguments = NULL;
}

/* Such as "cpu_freq cpu4 (kHz)". A plain counter keeps its own name. */
static char *track_title(Database *database, const Track *track) {
    g_autoptr(Query) query =
        database_query(database,
                       "SELECT iif(kind = 'counter', name, kind || coalesce(' cpu' || cpu, ' ' || "
                       "nullif(name, ''), '')"
                       " || coalesce(' (' || nullif(unit, '') || ')', '')) FROM track WHERE id = ?",
                       track->id);
    return g_strdup(database_next(database, query) ? query_text(query, 0) : NULL);
}

static void put_counters(Export *export, const Source *source) {
    if (!source->tracks->len)
        return;
    Lane lane = {export->next_spare, export->next_spare};
    export->next_spare++;
    g_autofree char *label = g_strconcat("Counters of ", source->path, NULL);
    put_label(export, "process_name", lane, label);
    for (guint i = 0; i < source->tracks->len; i++) {
        const Track *track = source->tracks->pdata[i];
        g_autofree char *title = track_title(export->store->database, track);
        g_auto(SpoolCursor) cursor = spool_cursor(&track->samples);
        for (const TrackValue *sample; (sample = spool_next(&cursor));) {
            if (!isfinite(sample->value))
                continue;
            trace_event_begin(export->events, 'C', lane);
            trace_event_time(export->events, "ts", sample->ts_ns);
            trace_event_text(export->events, "name", text_of(title));
            trace_event_arguments(export->events);
            trace_event_real(export->events, "value", sample->value);
            trace_event_end(export->events);
        }
    }
}

static gboolean has_slices_or_counters(const Store *store) {
    for (guint i = 0; i < store->sources->len; i++) {
        const Source *source = store->sources->pdata[i];
        for (guint j = 0; j < source->tracks->len; j++)
            if (((const Track *)source->tracks->pdata[j])->samples.count)
                return TRUE;
        for (guint j = 0; j < source->slice_tracks->len; j++)
            if (((const SliceTrack *)source->slice_tracks->pdata[j])->slices.count)
                return TRUE;
    }
    return FALSE;
}

gboolean export_chrome(Store *store, const char *event, FILE *stream, GError **error) {
    const Profile *profile = store_main_profile(store);
    gboolean has_stacks = profile && profile->samples->len;
    int chosen = event ? sampled_event_find(profile, event, error) : EVERY_EVENT;
    if (event && chosen < 0)
        return FALSE;
    if (!has_stacks && !has_slices_or_counters(store))
        return FAIL(error, ERROR_EMPTY, "the input holds no stack samples, slices or counters");

    g_autofree Lane *lanes = g_new0(Lane, store->threads->len);
    g_autofree gint64 *pids = g_new0(gint64, store->processes->len);
    g_autoptr(GHashTable) tids_taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) pid_names = g_hash_table_new(NULL, NULL);
    g_autoptr(Query) metadata = slice_metadata_query(store);
    Export export = {store,          trace_events_open(stream, store->names),
                     lanes,          pids,
                     tids_taken,     pid_names,
                     FIRST_SPARE_ID, .metadata = metadata};
    for (guint i = 0; i < store->sources->len; i++) {
        put_slices(&export, store->sources->pdata[i]);
        put_counters(&export, store->sources->pdata[i]);
    }
    if (has_stacks)
        put_samples(&export, profile, chosen);
    trace_events_close(export.events);
    return store_check(store, error);
}
