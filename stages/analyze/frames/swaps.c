#include "stages/analyze/frames/swaps.h"

#include "stages/analyze/frames/sections.h"
#include "stages/store/model/sched.h"
#include "stages/store/model/slices.h"

typedef struct {
    ThreadId thread;
    gboolean vulkan; /* its swaps are Vulkan's presents */
    GArray *swaps;   /* Frame */
    GArray *queued;  /* Frame: from queueBuffer, which serves only where there are no swaps */
} Swapper;

typedef struct {
    Analysis *analysis;
    const Source *source;
    guint8 *sections;       /* Section, by NameId */
    GPtrArray *swappers;    /* Swapper * */
    GHashTable *ui_starts;  /* ProcessId -> GArray of gint64: when each SECTION_UI_FRAME began */
    GHashTable *swap_count; /* ProcessId -> how many swaps its threads made */
} Search;

static void swapper_free(gpointer data) {
    Swapper *swapper = data;
    g_array_unref(swapper->swaps);
    g_array_unref(swapper->queued);
    g_free(swapper);
}

static gpointer process_key(const Search *search, ThreadId thread) {
    return GINT_TO_POINTER(store_thread(search->source->store, thread)->process);
}

static Swapper *swapper_of(Search *search, ThreadId thread) {
    GPtrArray *all = search->swappers;
    if (all->len && ((Swapper *)all->pdata[all->len - 1])->thread == thread)
        return all->pdata[all->len - 1];
    Swapper *swapper = g_new(Swapper, 1);
    *swapper = (Swapper){thread, FALSE, g_array_new(FALSE, FALSE, sizeof(Frame)),
                         g_array_new(FALSE, FALSE, sizeof(Frame))};
    g_ptr_array_add(all, swapper);
    return swapper;
}

static void note_ui_frame(Search *search, ThreadId thread, gint64 ts_ns) {
    GArray *starts = g_hash_table_lookup(search->ui_starts, process_key(search, thread));
    if (!starts) {
        starts = g_array_new(FALSE, FALSE, sizeof(gint64));
        g_hash_table_insert(search->ui_starts, process_key(search, thread), starts);
    }
    if (!starts->len || g_array_index(starts, gint64, starts->len - 1) < ts_ns)
        g_array_append_val(starts, ts_ns);
}

static void note_swap(Search *search, ThreadId thread, const Slice *slice, Interval ui_draw) {
    Section section = search->sections[slice->name];
    Swapper *swapper = swapper_of(search, thread);
    GArray *frames = section == SECTION_QUEUE_BUFFER ? swapper->queued : swapper->swaps;
    if (frames->len && slice->ts_ns < g_array_index(frames, Frame, frames->len - 1).present_ns)
        return; /* nested in the one before */
    Frame frame = {slice->ts_ns + slice->dur_ns, ui_draw.start_ns, slice->ts_ns <= ui_draw.end_ns};
    g_array_append_val(frames, frame);
    if (section == SECTION_QUEUE_BUFFER)
        return;
    swapper->vulkan = section == SECTION_VULKAN_PRESENT && !frame.has_intended;
    gpointer process = process_key(search, thread);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(search->swap_count, process));
    g_hash_table_insert(search->swap_count, process, GUINT_TO_POINTER(count + 1));
}

static void read_track(Search *search, const SliceTrack *track) {
    Interval ui_draw = INTERVAL_NONE;
    g_auto(SpoolCursor) cursor = spool_cursor(track->task ? &track->slices : NULL);
    const Slice *slice = NULL;
    while ((slice = spool_next(&cursor))) {
        Section section = search->sections[slice->name];
        /* Before every CPU was recorded, only some of a thread's swaps were. */
        if (section == SECTION_OTHER || slice->depth < 0 || slice->dur_ns == SLICE_UNFINISHED ||
            slice->ts_ns < search->source->complete_from_ns)
            continue;
        ThreadId thread = slice_track_thread(track, slice->ts_ns);
        if (section == SECTION_UI_DRAW)
            ui_draw = (Interval){slice->ts_ns, slice->ts_ns + slice->dur_ns};
        else if (section == SECTION_UI_FRAME)
            note_ui_frame(search, thread, slice->ts_ns);
        else if (section_is_swap(section))
            note_swap(search, thread, slice, ui_draw);
    }
}

/* A window's frame begins on the main thread, unless the render thread animates by itself. */
static void start_on_main_thread(GArray *frames, const GArray *ui_starts) {
    guint next = 0;
    for (guint i = 0; ui_starts && i < frames->len; i++) {
        Frame *frame = &g_array_index(frames, Frame, i);
        gint64 draw_ns = frame->intended_ns;
        while (frame->has_intended && next < ui_starts->len &&
               g_array_index(ui_starts, gint64, next) <= draw_ns)
            frame->intended_ns = g_array_index(ui_starts, gint64, next++);
    }
}

/* The compositor swaps only when it uses the GPU, and binder threads queue others' buffers. */
static gboolean serves_others(const char *process, const char *thread) {
    return g_str_has_suffix(process, "surfaceflinger") ||
           g_ascii_strncasecmp(thread, "binder", strlen("binder")) == 0;
}

/* Some drivers queue each swapped buffer from a thread of their own. */
static gboolean repeats_swaps(const Search *search, const Swapper *swapper) {
    double swaps = GPOINTER_TO_UINT(
        g_hash_table_lookup(search->swap_count, process_key(search, swapper->thread)));
    return swaps >= 0.9 * swapper->queued->len && swaps <= 1.1 * swapper->queued->len;
}

/* Vulkan lets any thread present, so a process's presents are one stream. */
static void add_stream(Search *search, Swapper *swapper, GPtrArray *streams, GHashTable *vulkan) {
    const Store *store = search->source->store;
    ProcessId id = store_thread(store, swapper->thread)->process;
    const char *process = analysis_process_name(search->analysis, id);
    const char *thread = store_thread_name(store, swapper->thread);
    GArray *frames = swapper->swaps->len ? swapper->swaps : swapper->queued;
    if (serves_others(process, thread) || (!swapper->swaps->len && repeats_swaps(search, swapper)))
        return;
    start_on_main_thread(frames, g_hash_table_lookup(search->ui_starts, GINT_TO_POINTER(id)));
    FrameStream *stream = swapper->vulkan ? g_hash_table_lookup(vulkan, GINT_TO_POINTER(id)) : NULL;
    g_autofree char *name = g_strconcat(process, "/", stream ? "Vulkan" : thread, NULL);
    if (stream) {
        g_free(stream->name);
        stream->name = g_steal_pointer(&name);
    } else {
        stream = frame_stream_new(search->source, FRAMES_SWAPS, name, process);
        g_ptr_array_add(streams, stream);
    }
    if (swapper->vulkan)
        g_hash_table_insert(vulkan, GINT_TO_POINTER(id), stream);
    g_array_append_vals(stream->frames, frames->data, frames->len);
}

static GArray *losses_of(const Source *source) {
    GArray *losses = g_array_new(FALSE, FALSE, sizeof(Interval));
    for (guint cpu = 0; cpu < source->cpus->len; cpu++) {
        const CpuTimeline *timeline = source->cpus->pdata[cpu];
        if (timeline)
            g_array_append_vals(losses, timeline->losses->data, timeline->losses->len);
    }
    intervals_normalise(losses);
    return losses;
}

/* A lost swap would make two frames look like one long one. */
static void mark_losses(GArray *frames, const GArray *losses) {
    guint next = 0;
    for (guint i = 1; i < frames->len; i++) {
        Frame *frame = &g_array_index(frames, Frame, i);
        while (next < losses->len &&
               g_array_index(losses, Interval, next).end_ns <= frame[-1].present_ns)
            next++;
        frame->after_gap = next < losses->len &&
                           g_array_index(losses, Interval, next).start_ns < frame->present_ns;
    }
}

void swaps_find(Analysis *analysis, const Source *source, GPtrArray *streams) {
    g_autofree guint8 *sections = sections_by_name(source->store->names, TRUE);
    if (!sections)
        return;
    g_autoptr(GPtrArray) swappers = g_ptr_array_new_with_free_func(swapper_free);
    g_autoptr(GHashTable) ui_starts =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) swap_count = g_hash_table_new(NULL, NULL);
    Search search = {analysis, source, sections, swappers, ui_starts, swap_count};
    for (guint i = 0; i < source->slice_tracks->len; i++)
        read_track(&search, source->slice_tracks->pdata[i]);

    guint first = streams->len;
    g_autoptr(GHashTable) vulkan = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < swappers->len; i++)
        add_stream(&search, swappers->pdata[i], streams, vulkan);
    g_autoptr(GArray) losses = losses_of(source);
    for (guint i = first; i < streams->len; i++) {
        FrameStream *stream = streams->pdata[i];
        frame_stream_sort(stream);
        mark_losses(stream->frames, losses);
    }
}
