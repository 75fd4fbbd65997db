/* What a trace holds besides timers: its clock, threads, frames, bookmarks, regions and counters.
 */
#include <math.h>

#include "stages/parse/unreal/utrace/format_args.h"
#include "stages/parse/unreal/utrace/trace.h"
#include "stages/store/model/tracks.h"

enum { HINT_MEMORY = 1 };
/* A region can end on another thread, so all are on a track that no stream has the number of. */
enum { REGIONS_TID = 0x4000 };

static void read_clock(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    trace->start_cycle = event_number(event, "StartCycle");
    trace->cycles_per_s = event_number(event, "CycleFrequency");
}

static void read_thread(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    g_autofree char *name = event_string(event, "Name");
    gint64 tid =
        event_has(event, "ThreadId") ? (gint64)event_number(event, "ThreadId") : event->stream;
    task_list_name(trace->source, source_task(trace->source, tid), 0, text_of(name));
}

/* Not the command line, which can hold secrets. */
static void read_session(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    static const char *const fields[] = {"Platform", "AppName", "ProjectName", "Branch",
                                         "BuildVersion"};
    for (guint i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *key = g_ascii_strdown(fields[i], -1);
        g_autofree char *value = event_string(event, fields[i]);
        source_set_info(trace->source, key, text_of(value));
    }
}

static gboolean time_in(Trace *trace, const Event *event, const char *field, gint64 *ts_ns) {
    if (!trace_time(trace, event, event_number(event, field), ts_ns))
        return FALSE;
    interval_include(&trace->cpu_time, *ts_ns);
    return TRUE;
}

static void read_frame(Trace *trace, const Event *event, int begins) {
    guint64 kind = event_number(event, "FrameType");
    gint64 ts_ns = 0;
    if (kind >= LOOP_KINDS || !time_in(trace, event, "Cycle", &ts_ns))
        return;
    if (begins)
        frame_loop_add_start(&trace->loops[kind], ts_ns);
    else
        frame_loop_add_end(&trace->loops[kind], (LoopKind)kind, trace->source, ts_ns);
}

static void read_bookmark_spec(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    g_autofree char *format = event_string(event, "FormatString");
    trace_define(trace, SPEC_BOOKMARK, event_number(event, "BookmarkPoint"), format);
}

static void read_bookmark(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    Names *names = trace->source->store->names;
    gint64 ts_ns = 0;
    if (!time_in(trace, event, "Cycle", &ts_ns))
        return;
    const Spec *spec =
        trace_spec(trace, SPEC_BOOKMARK, event_number(event, "BookmarkPoint"), event);
    g_autofree char *text =
        format_args_apply(names_text(names, spec->name), event_bytes(event, "FormatArgs"));
    task_add_slice(trace->source, source_task(trace->source, event->stream),
                   (Slice){ts_ns, 0, names_intern(names, text_of(text)), DEPTH_INSTANT});
}

/* A region is paired by its id, which is the cycle that it began at, or else by its name. */
static void read_region(Trace *trace, const Event *event, int begins) {
    Source *source = trace->source;
    const char *id = begins ? "CycleAndId" : "RegionId";
    gint64 ts_ns = 0;
    if (!time_in(trace, event, event_has(event, "Cycle") ? "Cycle" : id, &ts_ns))
        return;
    g_autofree char *text = event_string(event, "RegionName");
    NameId name = names_intern(source->store->names, text_of(text));
    gint64 key = event_has(event, id) ? (gint64)event_number(event, id) : -(gint64)name;
    Task *task = source_task(source, REGIONS_TID);
    task_list_name(source, task, 0, TEXT("Regions"));
    task_process_track(source, task)->kind = SLICE_TRACK_SYSTEM;
    if (begins)
        task_begin_async(source, task, ts_ns, name, key);
    else
        task_end_async(source, task, ts_ns, key);
}

static void read_counter_spec(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    g_autofree char *name = event_string(event, "Name");
    trace_define(trace, SPEC_COUNTER, event_number(event, "Id"), name)->detail =
        (guint8)event_number(event, "DisplayHint");
}

static void read_counter(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    Names *names = trace->source->store->names;
    gint64 ts_ns = 0;
    if (!time_in(trace, event, "Cycle", &ts_ns))
        return;
    const Spec *spec = trace_spec(trace, SPEC_COUNTER, event_number(event, "CounterId"), event);
    Track *track =
        source_named_track(trace->source, TRACK_COUNTER, text_of(names_text(names, spec->name)));
    if (spec->detail == HINT_MEMORY)
        track->unit = names_intern(names, TEXT("bytes"));
    double value = event_real(event, "Value");
    track_add(track, ts_ns, isfinite(value) ? value : NAN);
}

const EventHandler utrace_session_handlers[] = {
    {"$Trace.NewTrace", read_clock, PASS_DEFINITIONS},
    {"$Trace.Timing", read_clock, PASS_DEFINITIONS},
    {"$Trace.ThreadInfo", read_thread, PASS_DEFINITIONS},
    {"Diagnostics.Session2", read_session, PASS_DEFINITIONS},
    {"Misc.BeginFrame", read_frame, PASS_TIMES, TRUE},
    {"Misc.EndFrame", read_frame, PASS_TIMES, FALSE},
    {"Misc.BookmarkSpec", read_bookmark_spec, PASS_DEFINITIONS},
    {"Misc.Bookmark", read_bookmark, PASS_TIMES},
    {"Misc.RegionBegin", read_region, PASS_TIMES, TRUE},
    {"Misc.RegionBeginWithId", read_region, PASS_TIMES, TRUE},
    {"Misc.RegionEnd", read_region, PASS_TIMES, FALSE},
    {"Misc.RegionEndWithId", read_region, PASS_TIMES, FALSE},
    {"Counters.Spec", read_counter_spec, PASS_DEFINITIONS},
    {"Counters.SetValueInt", read_counter, PASS_TIMES},
    {"Counters.SetValueFloat", read_counter, PASS_TIMES},
    {0},
};
