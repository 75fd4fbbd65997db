#include "stages/analyze/waits/innermost.h"

#include "stages/analyze/trace/timer_names.h"
#include "stages/store/model/slices.h"

#define MONITOR_CONTENTION "monitor contention with owner "
#define LOCK_CONTENTION "Lock contention on "

struct InnermostSlices {
    Analysis *analysis;
    GStringChunk *texts;
    const char **names;        /* by the slices' NameId; NULL until needed */
    const SliceTrack **tracks; /* by ThreadId */
    GPtrArray *flattened;      /* Spool *, by ThreadId */
};

typedef struct {
    Slice slice;
    const char *name;
} Open;

InnermostSlices *innermost_slices_new(Analysis *analysis, const Source *source,
                                      GStringChunk *texts) {
    const Store *store = analysis->store;
    InnermostSlices *slices = g_new(InnermostSlices, 1);
    *slices = (InnermostSlices){analysis, texts, g_new0(const char *, names_bound(store->names)),
                                g_new0(const SliceTrack *, store->threads->len), spools_new()};
    for (guint i = 0; i < source->slice_tracks->len; i++) {
        const SliceTrack *track = source->slice_tracks->pdata[i];
        if (track->kind != SLICE_TRACK_THREAD || !track->task || !track->slices.count)
            continue;
        ThreadId last = task_thread_at(track->task, TIME_LIMIT_NS);
        for (ThreadId id = track->task->first_thread; id <= last; id++)
            if (!slices->tracks[id] || track->name == NAME_NONE)
                slices->tracks[id] = track;
    }
    return slices;
}

void innermost_slices_free(InnermostSlices *slices) {
    g_free(slices->names);
    g_free(slices->tracks);
    g_ptr_array_unref(slices->flattened);
    g_free(slices);
}

gboolean slice_is_contention(const char *name) {
    return g_str_has_prefix(name, MONITOR_CONTENTION) || g_str_has_prefix(name, LOCK_CONTENTION);
}

/* ART writes "monitor contention with owner NAME (N) at TYPE PACKAGE.CLASS.METHOD(TYPES)(FILE:LINE)
 * waiters=N blocking from ...". The owner and its method tell one lock from another. */
static char *shorten_monitor_contention(const char *name) {
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(.*?) \\(\\d+\\)(?: at \\S+ (?:[^ (]*\\.)?([^ .(]+\\.[^ .(]+)\\()?.*", name, 0, 0);
    if (g_strv_length(parts) < 3)
        return g_strdup(name);
    return *parts[2] ? g_strconcat(parts[1], " at ", parts[2], NULL) : g_strdup(parts[1]);
}

static const char *name_of(InnermostSlices *slices, NameId id) {
    if (slices->names[id])
        return slices->names[id];
    const TimerNames *timers = timer_names_get(slices->analysis);
    const char *name = id == NAME_NONE ? "" : timer_names_text(timers, timers->of_slice[id]);
    const char *owner = g_str_has_prefix(name, LOCK_CONTENTION) ? strstr(name, " (owner") : NULL;
    g_autofree char *shorter = g_str_has_prefix(name, MONITOR_CONTENTION)
                                   ? shorten_monitor_contention(name)
                                   : g_strndup(name, owner ? (gsize)(owner - name) : strlen(name));
    return slices->names[id] = g_string_chunk_insert_const(slices->texts, shorter);
}

static const Open *top_of(const GArray *stack) {
    return stack->len ? &g_array_index(stack, Open, stack->len - 1) : NULL;
}

static void begin_name(Spool *flat, gint64 ts_ns, const char *name) {
    ((Innermost *)spool_append(flat, MAX(ts_ns, flat->extent.end_ns)))->name = name;
}

/* Ends the open slices that do not hold `next`. */
static void close_before(InnermostSlices *slices, GArray *stack, const Slice *next, Spool *flat) {
    while (stack->len && !slice_holds(&top_of(stack)->slice, next)) {
        gint64 end_ns = top_of(stack)->slice.ts_ns + top_of(stack)->slice.dur_ns;
        stack->len--;
        begin_name(flat, MIN(end_ns, next->ts_ns),
                   stack->len ? top_of(stack)->name : name_of(slices, NAME_NONE));
    }
}

static void flatten(InnermostSlices *slices, ThreadId thread, Spool *flat) {
    const SliceTrack *track = slices->tracks[thread];
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Open));
    g_auto(SpoolCursor) cursor = spool_cursor(&track->slices);
    if (thread > track->task->first_thread)
        spool_seek(&cursor, g_array_index(track->task->rebirths_ns, gint64,
                                          thread - track->task->first_thread - 1));
    for (const Slice *slice; (slice = spool_next(&cursor));) {
        ThreadId owner = slice_track_thread(track, slice->ts_ns);
        if (owner > thread)
            break;
        if (slice->depth < 0 || owner != thread)
            continue;
        Open open = {*slice, name_of(slices, slice->name)};
        if (slice->dur_ns == SLICE_UNFINISHED)
            open.slice.dur_ns = TIME_LIMIT_NS - slice->ts_ns;
        close_before(slices, stack, &open.slice, flat);
        /* ART nests a slice that says less in the one that names the owner. */
        if (stack->len && slice_is_contention(top_of(stack)->name))
            open.name = top_of(stack)->name;
        g_array_append_val(stack, open);
        begin_name(flat, slice->ts_ns, open.name);
    }
    close_before(slices, stack, &(Slice){TIME_LIMIT_NS}, flat);
}

const Spool *innermost_slices_of(InnermostSlices *slices, ThreadId thread) {
    if (!slices->tracks[thread])
        return NULL;
    if ((guint)thread >= slices->flattened->len || !slices->flattened->pdata[thread])
        flatten(slices, thread,
                spools_get(slices->flattened, thread, slices->analysis->store->scratch,
                           sizeof(Innermost)));
    return slices->flattened->pdata[thread];
}
