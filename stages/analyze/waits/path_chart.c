#include "stages/analyze/waits/path_chart.h"

#include "base/order.h"
#include "base/short_names.h"
#include "charts/timeline.h"
#include "stages/store/model/slices.h"

enum { MAX_LANES = 7, MAX_PATH_BLOCKS = 1000, MAX_LANE_BLOCKS = 300 };
enum { MAIN_LANE_ROWS = 5, MINOR_LANE_ROWS = 2 };
/* As parts of the stretch: the least that earns a lane, its full rows, and a slice its place. */
enum { LANE_PART = 50, MAIN_LANE_PART = 8, SLICE_PART = 150 };

typedef struct {
    ThreadId thread;
    const char *label;
    gint64 path_ns;
    guint first; /* its first segment */
} Lane;

typedef struct {
    Chart *chart;
    Interval time;
    GArray *lanes; /* Lane; the rest of the threads share the one after these */
} Drawing;

static double ms_at(const Drawing *drawing, gint64 ts_ns) {
    gint64 inside_ns = CLAMP(ts_ns, drawing->time.start_ns, drawing->time.end_ns);
    return (double)(inside_ns - drawing->time.start_ns) / NS_PER_MS;
}

static guint lane_of(const GArray *lanes, const PathSegment *segment) {
    for (guint i = 0; i < lanes->len; i++) {
        const Lane *lane = &g_array_index(lanes, Lane, i);
        if (lane->thread == segment->thread && lane->label == segment->label)
            return i;
    }
    return lanes->len;
}

static int longest_first(gconstpointer a, gconstpointer b) {
    return ORDER(((const Lane *)b)->path_ns, ((const Lane *)a)->path_ns);
}

static int earliest_first(gconstpointer a, gconstpointer b) {
    return ORDER(((const Lane *)a)->first, ((const Lane *)b)->first);
}

static GArray *choose_lanes(const GArray *path, gint64 length_ns, gboolean *has_rest) {
    GArray *lanes = g_array_new(FALSE, FALSE, sizeof(Lane));
    for (guint i = 0; i < path->len; i++) {
        const PathSegment *segment = &g_array_index(path, PathSegment, i);
        guint lane = lane_of(lanes, segment);
        if (lane == lanes->len)
            g_array_append_vals(lanes, &(Lane){segment->thread, segment->label, 0, i}, 1);
        g_array_index(lanes, Lane, lane).path_ns += interval_length(segment->time);
    }
    g_array_sort(lanes, longest_first);
    guint kept = 1;
    while (kept < MIN(lanes->len, MAX_LANES) &&
           g_array_index(lanes, Lane, kept).path_ns >= length_ns / LANE_PART)
        kept++;
    kept += kept + 1 == lanes->len; /* one alone can have its name */
    *has_rest = kept < lanes->len;
    g_array_set_size(lanes, kept);
    g_array_sort(lanes, earliest_first);
    return lanes;
}

static char *detail_words(const PathSegment *segment) {
    if (!*segment->detail)
        return NULL;
    if (segment->state != THREAD_STATE_RUNNABLE)
        return g_strdup(segment->detail);
    return g_str_equal(segment->detail, HOLDER_IDLE)
               ? g_strdup("while its CPU was idle")
               : g_strconcat("behind ", label_without_folder(segment->detail), NULL);
}

static void add_state(const Drawing *drawing, const PathSegment *segment, Interval time,
                      gboolean on_path) {
    static const BlockKind kinds[THREAD_STATE_COUNT] = {[THREAD_STATE_RUNNING] = BLOCK_RUNNING,
                                                        [THREAD_STATE_RUNNABLE] = BLOCK_RUNNABLE,
                                                        [THREAD_STATE_IO] = BLOCK_IO,
                                                        [THREAD_STATE_BLOCKED] = BLOCK_BLOCKED,
                                                        [THREAD_STATE_SLEEPING] = BLOCK_SLEEPING,
                                                        [THREAD_STATE_UNKNOWN] = BLOCK_UNKNOWN};
    guint lane = lane_of(drawing->lanes, segment);
    g_autofree char *label = lane == drawing->lanes->len
                                 ? g_strdup(label_without_folder(segment->label))
                                 : detail_words(segment);
    timeline_add(drawing->chart,
                 (TimelineBlock){kinds[segment->state], ms_at(drawing, time.start_ns),
                                 ms_at(drawing, time.end_ns), lane, .on_path = on_path,
                                 .label = label});
}

static gboolean look_alike(const PathSegment *a, const PathSegment *b) {
    return a->thread == b->thread && a->label == b->label && a->state == b->state &&
           a->detail == b->detail;
}

/* Where there are too many, short neighbours are drawn as the longest of them. */
static void add_states(const Drawing *drawing, const GArray *segments, gboolean on_path) {
    guint most = on_path ? MAX_PATH_BLOCKS : MAX_LANE_BLOCKS;
    gint64 least_ns = segments->len > most ? interval_length(drawing->time) / most : 0;
    for (guint i = 0; i < segments->len;) {
        const PathSegment *longest = &g_array_index(segments, PathSegment, i);
        Interval time = longest->time;
        for (i++; i < segments->len; i++) {
            const PathSegment *next = &g_array_index(segments, PathSegment, i);
            if (!look_alike(longest, next) &&
                (interval_length(time) >= least_ns || interval_length(next->time) >= least_ns))
                break;
            time.end_ns = next->time.end_ns;
            if (interval_length(next->time) > interval_length(longest->time))
                longest = next;
        }
        add_state(drawing, longest, time, on_path);
    }
}

/* A time from which every slice that is open at `ts_ns` is found, without reading the whole track.
 */
static gint64 nesting_start(const Spool *slices, gint64 ts_ns) {
    for (gint64 back_ns = 50 * NS_PER_MS; back_ns < (ts_ns - slices->extent.start_ns) / 8;
         back_ns *= 8) {
        g_auto(SpoolCursor) cursor = spool_cursor(slices);
        spool_seek(&cursor, ts_ns - back_ns);
        for (const Slice *slice; (slice = spool_next(&cursor)) && slice->ts_ns <= ts_ns;)
            if (slice->depth == 0)
                return slice->ts_ns;
    }
    return slices->extent.start_ns;
}

static void add_slices(const Drawing *drawing, const Store *store, const SliceTrack *track,
                       guint lane) {
    gint64 length_ns = interval_length(drawing->time);
    int rows = g_array_index(drawing->lanes, Lane, lane).path_ns >= length_ns / MAIN_LANE_PART
                   ? MAIN_LANE_ROWS
                   : MINOR_LANE_ROWS;
    g_auto(SpoolCursor) cursor = spool_cursor(&track->slices);
    spool_seek(&cursor, nesting_start(&track->slices, drawing->time.start_ns));
    for (const Slice *slice;
         (slice = spool_next(&cursor)) && slice->ts_ns < drawing->time.end_ns;) {
        Interval time = {slice->ts_ns, slice->dur_ns == SLICE_UNFINISHED
                                           ? drawing->time.end_ns
                                           : slice->ts_ns + slice->dur_ns};
        if (slice->depth < 0 || slice->depth >= rows ||
            interval_length(interval_overlap(time, drawing->time)) <= length_ns / SLICE_PART)
            continue;
        timeline_add(drawing->chart,
                     (TimelineBlock){BLOCK_SLICE, ms_at(drawing, time.start_ns),
                                     ms_at(drawing, time.end_ns), lane, slice->depth,
                                     .label = names_text(store->names, slice->name)});
    }
}

static void fill_lane(const Drawing *drawing, Waits *waits, const Source *source, guint lane) {
    ThreadId thread = g_array_index(drawing->lanes, Lane, lane).thread;
    if (thread <= THREAD_IDLE)
        return;
    g_autoptr(GArray) own = thread_segments(waits, thread, drawing->time);
    add_states(drawing, own, FALSE);
    for (guint i = 0; i < source->slice_tracks->len; i++) {
        const SliceTrack *track = source->slice_tracks->pdata[i];
        if (track->kind == SLICE_TRACK_THREAD && track->name == NAME_NONE && track->slices.count &&
            slice_track_thread(track, drawing->time.start_ns +
                                          interval_length(drawing->time) / 2) == thread)
            add_slices(drawing, source->store, track, lane);
    }
}

static void add_lane(Chart *chart, const Analysis *analysis, const Lane *lane) {
    if (lane->thread <= THREAD_IDLE) {
        timeline_add_lane(chart, lane->label);
        return;
    }
    ProcessId process = store_thread(analysis->store, lane->thread)->process;
    const char *owner = analysis_process_name(analysis, process);
    const char *thread = store_thread_name(analysis->store, lane->thread);
    g_autofree char *name =
        g_strconcat(thread_is_cut_package(text_of(thread), text_of(owner)) ? "main thread" : thread,
                    process == PROCESS_NONE ? NULL : LANE_OF,
                    *owner == '/' ? strrchr(owner, '/') + 1 : owner, NULL);
    timeline_add_lane(chart, name);
}

static Interval time_of(const GArray *path) {
    return interval_hull(g_array_index(path, PathSegment, 0).time,
                         g_array_index(path, PathSegment, path->len - 1).time);
}

Chart *path_chart(Analysis *analysis, const Source *source, const GArray *path, const char *name,
                  const char *title) {
    if (!path->len)
        return NULL;
    Interval time = time_of(path);
    gboolean has_rest = FALSE;
    g_autoptr(GArray) lanes = choose_lanes(path, interval_length(time), &has_rest);
    Drawing drawing = {
        timeline_new(name, title, "Time from its start", (double)interval_length(time) / NS_PER_MS),
        time, lanes};
    for (guint lane = 0; lane < lanes->len; lane++) {
        add_lane(drawing.chart, analysis, &g_array_index(lanes, Lane, lane));
        fill_lane(&drawing, waits_get(analysis, source), source, lane);
    }
    if (has_rest)
        timeline_add_lane(drawing.chart, "Other threads");
    add_states(&drawing, path, TRUE);
    return drawing.chart;
}

void path_chart_mark(Chart *chart, const GArray *path, gint64 ts_ns, const char *label) {
    if (!chart || ts_ns < time_of(path).start_ns || ts_ns > time_of(path).end_ns)
        return;
    double ms = ms_at(&(Drawing){.time = time_of(path)}, ts_ns);
    timeline_add(chart, (TimelineBlock){BLOCK_MOMENT, ms, ms, .label = label});
}
