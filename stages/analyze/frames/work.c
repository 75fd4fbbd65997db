#include "stages/analyze/frames/work.h"

#include "base/order.h"
#include "stages/analyze/frames/sections.h"
#include "stages/store/model/slices.h"

/* A list's key is the slices' start, their end, or their vsync id. */
enum { UI_BY_START, UI_BY_VSYNC, DRAWS_BY_START, DRAWS_BY_VSYNC, SWAPS_BY_END, LISTS };

struct ProcessWork {
    GArray *lists[LISTS]; /* WorkSlice, by key and then start */
};

static void process_work_free(gpointer data) {
    for (int i = 0; i < LISTS; i++)
        g_array_unref(((ProcessWork *)data)->lists[i]);
    g_free(data);
}

static ProcessWork *work_of(GHashTable *by_process, const char *process) {
    ProcessWork *work = g_hash_table_lookup(by_process, process);
    if (work)
        return work;
    work = g_new(ProcessWork, 1);
    for (int i = 0; i < LISTS; i++)
        work->lists[i] = g_array_new(FALSE, FALSE, sizeof(WorkSlice));
    g_hash_table_insert(by_process, g_strdup(process), work);
    return work;
}

static void list(ProcessWork *work, int which, WorkSlice slice, gint64 key) {
    slice.key = key;
    if (key || (which != UI_BY_VSYNC && which != DRAWS_BY_VSYNC))
        g_array_append_val(work->lists[which], slice);
}

static void read_track(const Analysis *analysis, const SliceTrack *track, const guint8 *sections,
                       GHashTable *by_process) {
    const Store *store = analysis->store;
    WorkSlice ui = {.time = INTERVAL_NONE};
    g_auto(SpoolCursor) cursor = spool_cursor(track->task ? &track->slices : NULL);
    for (const Slice *slice; (slice = spool_next(&cursor));) {
        Section section = sections[slice->name];
        if (section == SECTION_OTHER || slice->depth < 0 || slice->dur_ns == SLICE_UNFINISHED)
            continue;
        WorkSlice found = {0,
                           {slice->ts_ns, slice->ts_ns + slice->dur_ns},
                           slice_track_thread(track, slice->ts_ns)};
        ProcessWork *work =
            work_of(by_process,
                    analysis_process_name(analysis, store_thread(store, found.thread)->process));
        const char *name = names_text(store->names, slice->name);
        if (section_is_swap(section)) {
            list(work, SWAPS_BY_END, found, found.time.end_ns);
        } else if (section == SECTION_UI_DRAW) {
            list(work, DRAWS_BY_START, found, slice->ts_ns);
            list(work, DRAWS_BY_VSYNC, found, section_vsync_id(name));
        } else if (section == SECTION_UI_FRAME) {
            ui = found;
            list(work, UI_BY_START, ui, slice->ts_ns);
            list(work, UI_BY_VSYNC, ui, section_vsync_id(name));
        } else if (slice->ts_ns <= ui.time.end_ns) {
            list(work, UI_BY_VSYNC, ui, section_vsync_id(name));
        }
    }
}

static int by_key_and_start(gconstpointer a, gconstpointer b) {
    const WorkSlice *first = a;
    const WorkSlice *second = b;
    int order = ORDER(first->key, second->key);
    return order ? order : ORDER(first->time.start_ns, second->time.start_ns);
}

DEFINE_CACHE(GHashTable, cached_work, g_hash_table_unref)

/* A process's name -> ProcessWork *. */
static GHashTable *source_work(Analysis *analysis, const Source *source) {
    GHashTable *by_process = cached_work_find(analysis->cache, (CacheKey){source});
    if (by_process)
        return by_process;
    by_process = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, process_work_free);
    g_autofree guint8 *sections = sections_by_name(source->store->names, FALSE);
    for (guint i = 0; sections && i < source->slice_tracks->len; i++)
        read_track(analysis, source->slice_tracks->pdata[i], sections, by_process);
    g_autoptr(GList) all = g_hash_table_get_values(by_process);
    for (const GList *item = all; item; item = item->next)
        for (int i = 0; i < LISTS; i++)
            g_array_sort(((ProcessWork *)item->data)->lists[i], by_key_and_start);
    return cached_work_keep(analysis->cache, (CacheKey){source}, by_process);
}

/* The end of the name, which is what the kernel keeps of an app's. */
static const char *kernel_name(const char *process) {
    enum { KEPT = 15 };
    return process + (strlen(process) > KEPT ? strlen(process) - KEPT : 0);
}

gboolean stream_is_of(const FrameStream *stream, const char *process) {
    return stream->process && (g_str_equal(stream->process, process) ||
                               g_str_equal(kernel_name(stream->process), process));
}

const ProcessWork *stream_work(Analysis *analysis, const FrameStream *stream) {
    if (!stream->process || (stream->kind != FRAMES_TIMELINE && stream->kind != FRAMES_SWAPS))
        return NULL;
    GHashTable *by_process = source_work(analysis, stream->source);
    const ProcessWork *work = g_hash_table_lookup(by_process, stream->process);
    return work ? work : g_hash_table_lookup(by_process, kernel_name(stream->process));
}

/* The last that sorts no later than that key and start, or NULL. */
static const WorkSlice *last_up_to(const GArray *slices, gint64 key, gint64 start_ns) {
    const WorkSlice limit = {key, {start_ns}};
    guint low = 0;
    for (guint high = slices->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (by_key_and_start(&g_array_index(slices, WorkSlice, middle), &limit) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &g_array_index(slices, WorkSlice, low - 1) : NULL;
}

static const WorkSlice *if_key(const WorkSlice *slice, gint64 key) {
    return slice && slice->key == key ? slice : NULL;
}

static const WorkSlice *if_reaching(const WorkSlice *slice, gint64 ts_ns) {
    return slice && slice->time.end_ns >= ts_ns ? slice : NULL;
}

static const WorkSlice *with_vsync(const GArray *slices, const Frame *frame, gint64 before_ns) {
    return if_reaching(if_key(last_up_to(slices, frame->vsync_id, before_ns), frame->vsync_id),
                       MIN(frame->intended_ns, frame->actual_start_ns));
}

/* Each window of a process has a DrawFrames with the same id. The frame's ends nearest to it. */
static const WorkSlice *timeline_draw(const GArray *draws, const Frame *frame) {
    const WorkSlice *last = with_vsync(draws, frame, frame->actual_end_ns);
    const WorkSlice *before = last ? with_vsync(draws, frame, last->time.start_ns - 1) : NULL;
    return before && ABS(frame->actual_end_ns - before->time.end_ns) <
                         ABS(frame->actual_end_ns - last->time.end_ns)
               ? before
               : last;
}

static FrameWork timeline_work(const ProcessWork *work, const Frame *frame) {
    FrameWork found = {with_vsync(work->lists[UI_BY_VSYNC], frame, frame->actual_end_ns),
                       timeline_draw(work->lists[DRAWS_BY_VSYNC], frame)};
    if (!found.ui && !found.draw)
        found.swap =
            if_reaching(last_up_to(work->lists[SWAPS_BY_END], frame->actual_end_ns, TIME_LIMIT_NS),
                        frame->actual_start_ns);
    return found;
}

/* A window's swap is intended from its doFrame, or from its DrawFrame if it has none (swaps.c). */
static FrameWork swap_work(const ProcessWork *work, const Frame *frame) {
    FrameWork found = {
        .swap = if_key(last_up_to(work->lists[SWAPS_BY_END], frame->present_ns, TIME_LIMIT_NS),
                       frame->present_ns)};
    if (!found.swap || !frame->has_intended)
        return found;
    gint64 swap_ns = found.swap->time.start_ns;
    found.draw =
        if_reaching(last_up_to(work->lists[DRAWS_BY_START], swap_ns, TIME_LIMIT_NS), swap_ns);
    found.ui = if_key(last_up_to(work->lists[UI_BY_START], frame->intended_ns, TIME_LIMIT_NS),
                      frame->intended_ns);
    return found;
}

FrameWork frame_work(const ProcessWork *work, const FrameStream *stream, const Frame *frame) {
    if (!work)
        return (FrameWork){0};
    return stream->kind == FRAMES_TIMELINE ? timeline_work(work, frame) : swap_work(work, frame);
}
