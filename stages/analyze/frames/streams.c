#include "stages/analyze/frames/streams.h"

#include "base/order.h"
#include "stages/analyze/frames/coverage.h"
#include "stages/analyze/frames/hangs.h"
#include "stages/analyze/frames/swaps.h"

char *layer_package(const char *layer) {
    const char *end = layer + strcspn(layer, "/");
    const char *start = end;
    while (start > layer && (g_ascii_isalnum(start[-1]) || start[-1] == '.' || start[-1] == '_'))
        start--;
    return memchr(start, '.', end - start) ? g_strndup(start, end - start) : NULL;
}

/* A layer's name tells its process where the capture gives none, or only the end of its name. */
static void complete_process(FrameStream *stream) {
    g_autofree char *package = stream->kind <= FRAMES_GFXINFO ? layer_package(stream->name) : NULL;
    if (package && (!stream->process || g_str_has_prefix(stream->process, "pid ") ||
                    g_str_has_suffix(package, stream->process))) {
        g_free(stream->process);
        stream->process = g_steal_pointer(&package);
    }
}

static int by_identity(gconstpointer a, gconstpointer b) {
    const FrameStream *first = *(FrameStream *const *)a;
    const FrameStream *second = *(FrameStream *const *)b;
    int order = (int)first->kind - (int)second->kind;
    order = order ? order : strcmp(first->name, second->name);
    return order ? order : g_strcmp0(first->process, second->process);
}

static Frame *first_frame(const FrameStream *stream) {
    return &g_array_index(stream->frames, Frame, 0);
}

static int by_identity_and_start(gconstpointer a, gconstpointer b) {
    int order = by_identity(a, b);
    return order ? order
                 : ORDER(first_frame(*(FrameStream *const *)a)->present_ns,
                         first_frame(*(FrameStream *const *)b)->present_ns);
}

/* A process or thread that starts again continues its stream, after a gap. */
static void join(FrameStream *stream, FrameStream *later) {
    first_frame(later)->after_gap = TRUE;
    g_array_append_vals(stream->frames, later->frames->data, later->frames->len);
    frame_stream_free(later);
}

static void add_source(Analysis *analysis, const Source *source, GPtrArray *all) {
    g_autoptr(GPtrArray) found = source_read_frame_streams(source);
    g_ptr_array_set_free_func(found, NULL);
    swaps_find(analysis, source, found);
    for (guint i = 0; i < found->len; i++)
        complete_process(found->pdata[i]);
    g_ptr_array_sort(found, by_identity_and_start);
    for (guint i = 0; i < found->len;) {
        FrameStream *stream = found->pdata[i++];
        while (i < found->len && by_identity(&stream, &found->pdata[i]) == 0)
            join(stream, found->pdata[i++]);
        frame_stream_sort(stream);
        g_ptr_array_add(all, presents_new(stream));
    }
}

DEFINE_CACHE(GPtrArray, cached_presents, g_ptr_array_unref)

/* Presents *, of every source. */
static const GPtrArray *all_presents(Analysis *analysis) {
    GPtrArray *all = cached_presents_find(analysis->cache, CACHE_ONLY);
    if (all)
        return all;
    all = g_ptr_array_new_with_free_func((GDestroyNotify)presents_free);
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++)
        add_source(analysis, source, all);
    hangs_find(analysis, all);
    return cached_presents_keep(analysis->cache, CACHE_ONLY, all);
}

static int most_frames_first(gconstpointer a, gconstpointer b) {
    const Pacing *first = *(Pacing *const *)a;
    const Pacing *second = *(Pacing *const *)b;
    int order = ORDER(second->count, first->count);
    return order ? order : strcmp(first->stream->name, second->stream->name);
}

typedef struct {
    gint64 by_kind[FRAMES_ENGINE + 1];
} FrameCounts;

typedef struct {
    GHashTable *by_process; /* name -> FrameCounts * */
    FrameCounts of_no_process;
    FrameCounts of_app;
} Census;

static void census_add(Census *census, const Pacing *pacing) {
    char *process = pacing->stream->process;
    if (process && !g_hash_table_contains(census->by_process, process))
        g_hash_table_insert(census->by_process, process, g_new0(FrameCounts, 1));
    FrameCounts *counts =
        process ? g_hash_table_lookup(census->by_process, process) : &census->of_no_process;
    counts->by_kind[pacing->stream->kind] += pacing->count;
    if (pacing->is_app)
        census->of_app.by_kind[pacing->stream->kind] += pacing->count;
}

/* The frames of that kind that could be of the stream's process. */
static gint64 frames_beside(const Census *census, const FrameStream *stream, FrameKind kind) {
    if (!stream->process)
        return census->of_app.by_kind[kind];
    const FrameCounts *own = g_hash_table_lookup(census->by_process, stream->process);
    return own->by_kind[kind] + census->of_no_process.by_kind[kind];
}

/* Whether a more exact kind of stream holds about the same frames. A game's swaps are not held by
 * the few frames of the window around its surface. */
static gboolean is_repeat(const Census *census, const Pacing *pacing) {
    const double about_all = 0.8;
    const FrameStream *stream = pacing->stream;
    /* Only a window's swaps have intended starts, and the timeline has every window. */
    if (stream->kind == FRAMES_SWAPS && pacing->whole &&
        frames_beside(census, stream, FRAMES_TIMELINE))
        return TRUE;
    for (FrameKind kind = 0; kind < stream->kind; kind++)
        if ((double)frames_beside(census, stream, kind) >= about_all * (double)pacing->count)
            return TRUE;
    return FALSE;
}

static gboolean is_of_system(const FrameStream *stream) {
    const char *process = stream->process ? stream->process : "";
    return g_str_has_suffix(process, "ndroid.systemui") || g_str_equal(process, "system_server") ||
           strstr(stream->name, " - animation-leash");
}

/* They redraw for every gesture and every minute, whatever is being tested. */
static gboolean is_system_bar(const FrameStream *stream) {
    static const char *const bars[] = {"NavigationBar", "StatusBar", "Taskbar", "ScreenDecor"};
    for (guint i = 0; i < G_N_ELEMENTS(bars); i++)
        if (g_str_has_prefix(stream->name, bars[i]))
            return TRUE;
    return stream->kind == FRAMES_SWAPS && is_of_system(stream);
}

static guint find_main(const Analysis *analysis, Streams *streams) {
    const GPtrArray *all = streams->all;
    g_autoptr(GHashTable) by_process = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Census census = {by_process};
    for (guint i = 0; i < all->len; i++)
        census_add(&census, all->pdata[i]);
    const char *app = analysis->options->app;
    guint bar = all->len;
    for (guint i = 0; i < all->len; i++) {
        const Pacing *pacing = all->pdata[i];
        if ((app && !pacing->is_app && pacing->stream->process) || is_repeat(&census, pacing))
            continue;
        if (!app && is_system_bar(pacing->stream)) {
            bar = MIN(bar, i);
        } else if (bar == all->len || (pacing->times->len && !is_of_system(pacing->stream))) {
            streams->bars_passed_over = bar < all->len;
            return i;
        }
    }
    return bar;
}

static void streams_free(gpointer data) {
    g_ptr_array_unref(((Streams *)data)->all);
    g_free(data);
}

DEFINE_CACHE(Streams, cached_streams, streams_free)

const Streams *analysis_streams(Analysis *analysis) {
    Streams *streams = cached_streams_find(analysis->phase->cache, CACHE_ONLY);
    if (streams)
        return streams;
    streams = g_new0(Streams, 1);
    GPtrArray *all = streams->all = g_ptr_array_new_with_free_func((GDestroyNotify)pacing_free);
    const GPtrArray *found = all_presents(analysis);
    for (guint i = 0; i < found->len; i++) {
        Pacing *pacing = pacing_new(analysis, found->pdata[i]);
        if (pacing->count)
            g_ptr_array_add(all, pacing);
        else
            pacing_free(pacing);
    }
    g_ptr_array_sort(all, most_frames_first);
    guint main = find_main(analysis, streams);
    if (main < all->len) {
        g_ptr_array_insert(all, 0, g_ptr_array_steal_index(all, main));
        streams->main = all->pdata[0];
    }
    for (guint i = 0; i < all->len; i++) {
        Pacing *pacing = all->pdata[i];
        pacing->coverage = pacing_coverage(analysis, pacing, pacing == streams->main);
    }
    return cached_streams_keep(analysis->phase->cache, CACHE_ONLY, streams);
}
