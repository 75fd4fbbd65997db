#include "stages/parse/unreal/timing.h"

#include <math.h>

#include "stages/parse/input/scan.h"

/* Low enough that a start and a duration add up to a valid time. */
static const gint64 limit_s = TIME_LIMIT_NS / NS_PER_S / 2 - 1;

static void timing_free(gpointer data) {
    Timing *timing = data;
    g_hash_table_unref(timing->timer_names);
    g_hash_table_unref(timing->thread_names);
    g_free(timing);
}

Timing *timing_of(Source *source) {
    Timing *timing = g_datalist_get_data(&source->parser_state, TIMING_FAMILY);
    if (timing)
        return timing;
    timing = g_new(Timing, 1);
    *timing = (Timing){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), .implied_tid = 1,
                       .latest_start_ns = -TIME_LIMIT_NS};
    g_datalist_set_data_full(&source->parser_state, TIMING_FAMILY, timing, timing_free);
    source->clock = SOURCE_CLOCK_OWN;
    return timing;
}

gboolean seconds_read_exactly(Text text, gint64 *time_ns) {
    gboolean negative = text_take(&text, TEXT("-"));
    gint64 size_ns = 0;
    size_t decimals = 0;
    if (!text_take_seconds(&text, &size_ns, &decimals) || text.size || decimals < 4 ||
        decimals > 9 || size_ns >= limit_s * NS_PER_S)
        return FALSE;
    *time_ns = negative ? -size_ns : size_ns;
    return TRUE;
}

gboolean seconds_to_ns(double seconds, gint64 *time_ns) {
    if (fabs(seconds) >= (double)limit_s)
        return FALSE;
    *time_ns = llround(seconds * NS_PER_S);
    return TRUE;
}

gboolean scope_complete(Scope *scope) {
    int given = (scope->start_ns != NOT_GIVEN) + (scope->end_ns != NOT_GIVEN) +
                (scope->duration_ns != NOT_GIVEN);
    if (given < 2)
        return FALSE;
    if (scope->start_ns == NOT_GIVEN)
        scope->start_ns = scope->end_ns - scope->duration_ns;
    else if (scope->end_ns == NOT_GIVEN)
        scope->end_ns = scope->start_ns + scope->duration_ns;
    else if (scope->duration_ns == NOT_GIVEN)
        scope->duration_ns = scope->end_ns - scope->start_ns;
    return scope->duration_ns >= 0 && scope->end_ns >= scope->start_ns &&
           (scope->depth == NOT_GIVEN || scope->depth >= 0);
}

/* Scopes come thread by thread, so with nothing else to go by, a step back in time starts one. */
static gint64 tid_of(Timing *timing, Source *source, const Scope *scope) {
    if (scope->tid != NOT_GIVEN)
        return scope->tid;
    if (scope->thread_name.size)
        return names_intern(source->store->names, scope->thread_name);
    timing->implied_tid += scope->start_ns < timing->latest_start_ns;
    timing->latest_start_ns = scope->start_ns;
    return timing->implied_tid;
}

static Text thread_name_of(const Timing *timing, const Source *source, const Scope *scope) {
    if (scope->thread_name.size)
        return scope->thread_name;
    NameId listed =
        GPOINTER_TO_UINT(g_hash_table_lookup(timing->thread_names, (gpointer)scope->tid));
    if (listed)
        return text_of(names_text(source->store->names, listed));
    if (scope->tid == GPU_TID || scope->tid == GPU_TID - 1)
        return scope->tid == GPU_TID ? TEXT("GPU") : TEXT("GPU 2");
    return TEXT("");
}

/* Insights shows frames as scopes named "Game Frame 12", on tracks of their own. */
static gboolean add_if_frame(Timing *timing, Source *source, const Scope *scope) {
    Text rest = scope->name;
    LoopKind kind = text_starts(rest, TEXT("Game")) ? LOOP_GAME : LOOP_RENDERING;
    gint64 number = 0;
    if (!text_take(&rest, kind == LOOP_GAME ? TEXT("Game Frame ") : TEXT("Rendering Frame ")) ||
        !text_to_int(rest, &number))
        return FALSE;
    frame_loop_add_start(&timing->loops[kind], scope->start_ns);
    if (scope->duration_ns != SLICE_UNFINISHED)
        frame_loop_add_end(&timing->loops[kind], kind, source, scope->end_ns);
    return TRUE;
}

gboolean timing_add_scope(Timing *timing, Source *source, const Scope *scope, GError **error) {
    if (scope->depth >= MAX_SLICE_DEPTH)
        return FAIL(error, ERROR_UNSUPPORTED, "the scopes nest past the limit of %d levels",
                    MAX_SLICE_DEPTH);
    timing->scopes++;
    if (scope->from_insights && add_if_frame(timing, source, scope))
        return TRUE;
    Task *task = source_task(source, tid_of(timing, source, scope));
    if (source->tasks->all->len > MAX_TIMING_THREADS)
        return FAIL(error, ERROR_UNSUPPORTED, "the scopes are on over %d threads",
                    MAX_TIMING_THREADS);
    if (!task_slice_track(source, task)->slices.count)
        task_list_name(source, task, scope->start_ns, thread_name_of(timing, source, scope));
    task_add_slice(
        source, task,
        (Slice){
            scope->start_ns, scope->duration_ns, names_intern(source->store->names, scope->name),
            scope->depth == NOT_GIVEN ? DEPTH_UNKNOWN : (gint16)scope->depth,
            .metadata = scope->metadata.size ? source_add_metadata(source, scope->metadata) : 0});
    return TRUE;
}

void timing_finish(Source *source) {
    Timing *timing = timing_of(source);
    for (guint i = 0; i < source->slice_tracks->len; i++)
        slice_track_restack(source, source->slice_tracks->pdata[i]);
    for (int kind = 0; kind < LOOP_KINDS; kind++)
        frame_loop_finish(&timing->loops[kind], source);
    if (!timing->scopes)
        source_add_issue(
            source, ISSUE_EMPTY,
            "it holds no timing event; the exporter's filter may have dropped them all");
}
