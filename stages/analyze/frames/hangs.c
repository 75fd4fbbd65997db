#include "stages/analyze/frames/hangs.h"

#include "stages/analyze/frames/activity.h"

/* What one thread did during one stream's gaps. */
typedef struct {
    guint8 *ran;       /* a bit for each gap */
    guint frames;      /* how many GAP_DRAWING it ran in */
    double drawing_ns; /* and for how long */
    double *paused_ns; /* by pause */
} Effort;

/* A stream that has pauses: idle gaps between two presents. */
typedef struct {
    Presents *presents;
    GArray *pauses;      /* guint: their indexes among the gaps */
    guint frames;        /* its GAP_DRAWING */
    double drawing_ns;   /* and their time */
    GHashTable *efforts; /* ThreadId -> Effort * */
    guint next_gap;      /* these two move on as a CPU is read */
    guint next_pause;
} Watch;

static void effort_free(gpointer data) {
    Effort *effort = data;
    g_free(effort->ran);
    g_free(effort->paused_ns);
    g_free(effort);
}

static void watch_free(gpointer data) {
    Watch *watch = data;
    g_array_unref(watch->pauses);
    g_hash_table_unref(watch->efforts);
    g_free(watch);
}

static Watch *watch_new(Presents *presents) {
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){presents, g_array_new(FALSE, FALSE, sizeof(guint)),
                     .efforts = g_hash_table_new_full(NULL, NULL, NULL, effort_free)};
    for (guint i = 0; i < presents->gaps->len; i++) {
        const Gap *gap = &g_array_index(presents->gaps, Gap, i);
        if (gap->kind == GAP_IDLE && !gap_is_open(gap))
            g_array_append_val(watch->pauses, i);
        if (gap->kind == GAP_DRAWING) {
            watch->frames++;
            watch->drawing_ns += (double)interval_length(gap->time);
        }
    }
    return watch;
}

static Effort *effort_of(Watch *watch, ThreadId thread) {
    Effort *effort = g_hash_table_lookup(watch->efforts, GINT_TO_POINTER(thread));
    if (!effort) {
        effort = g_new(Effort, 1);
        *effort = (Effort){g_malloc0(watch->presents->gaps->len / 8 + 1),
                           .paused_ns = g_new0(double, watch->pauses->len)};
        g_hash_table_insert(watch->efforts, GINT_TO_POINTER(thread), effort);
    }
    return effort;
}

static void note_run(Watch *watch, ThreadId thread, Interval run) {
    const GArray *gaps = watch->presents->gaps;
    const guint *pauses = (const guint *)watch->pauses->data;
    Effort *effort = effort_of(watch, thread);
    for (; watch->next_gap < gaps->len; watch->next_gap++) {
        guint at = watch->next_gap;
        const Gap *gap = &g_array_index(gaps, Gap, at);
        double time_ns = (double)interval_length(interval_overlap(gap->time, run));
        gboolean is_pause =
            watch->next_pause < watch->pauses->len && pauses[watch->next_pause] == at;
        if (is_pause)
            effort->paused_ns[watch->next_pause] += time_ns;
        if (gap->kind == GAP_DRAWING && time_ns > 0) {
            effort->frames += !(effort->ran[at / 8] >> at % 8 & 1);
            effort->ran[at / 8] |= 1 << at % 8;
            effort->drawing_ns += time_ns;
        }
        if (gap->time.end_ns >= run.end_ns)
            return;
        watch->next_pause += is_pause;
    }
}

/* `by_process` has NULL or an array of Watch * for each ProcessId. */
static void read_cpu(const Source *source, int cpu, GPtrArray *const *by_process) {
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Interval));
    Interval recorded = source_span(source);
    g_array_append_val(parts, recorded);
    const Span span = {.parts = parts};
    g_auto(Steps) steps = steps_of_switches(&span, source, cpu, READ_THREAD);
    while (steps_next(&steps)) {
        if (!(steps.value > THREAD_IDLE))
            continue;
        ThreadId thread = (ThreadId)steps.value;
        const GPtrArray *watches = by_process[store_thread(source->store, thread)->process];
        for (guint i = 0; watches && i < watches->len; i++) {
            Watch *watch = watches->pdata[i];
            if (interval_length(interval_overlap(steps.time, watch->presents->extent)))
                note_run(watch, thread, steps.time);
        }
    }
}

static gboolean draws_frames(const Store *store, const Watch *watch, ThreadId id,
                             const Effort *effort) {
    static const char *const engines[] = {"RenderThread", "GameThread", "RHIThread",
                                          "UnityMain",    "UnityGfx",   "GLThread"};
    enum { ENOUGH_FRAMES = 10 };
    const Thread *thread = store_thread(store, id);
    if (thread->tid == g_array_index(store->processes, Process, thread->process).pid)
        return TRUE;
    for (guint i = 0; i < G_N_ELEMENTS(engines); i++)
        if (g_str_has_prefix(store_thread_name(store, id), engines[i]))
            return TRUE;
    /* A worker that never rests runs in every frame too. */
    return watch->frames >= ENOUGH_FRAMES && effort->frames >= 0.8 * watch->frames &&
           effort->drawing_ns < 0.9 * watch->drawing_ns;
}

static gint64 drawing_ns_in(const GArray *gaps, Interval time) {
    guint low = 0;
    for (guint high = gaps->len; low < high;) {
        guint middle = (low + high) / 2;
        if (g_array_index(gaps, Gap, middle).time.end_ns <= time.start_ns)
            low = middle + 1;
        else
            high = middle;
    }
    gint64 sum_ns = 0;
    for (; low < gaps->len && g_array_index(gaps, Gap, low).time.start_ns < time.end_ns; low++) {
        const Gap *gap = &g_array_index(gaps, Gap, low);
        /* A frame time as long as this gap is the same hang, seen from another stream. */
        if (gap->kind == GAP_DRAWING && interval_length(gap->time) < interval_length(time) / 2)
            sum_ns += interval_length(interval_overlap(gap->time, time));
    }
    return sum_ns;
}

/* As when an activity is covered by another of its app. */
static gboolean drew_elsewhere(const GPtrArray *all, const FrameStream *stream, Interval time) {
    gint64 sum_ns = 0;
    for (guint i = 0; i < all->len && sum_ns <= interval_length(time) / 2; i++) {
        const Presents *other = all->pdata[i];
        if (!other->stream->process || g_strcmp0(other->stream->process, stream->process) == 0)
            sum_ns += drawing_ns_in(other->gaps, time);
    }
    return sum_ns > interval_length(time) / 2;
}

static void mark_hangs(const Store *store, const Watch *watch, const GPtrArray *all) {
    g_autofree double *busy_ns = g_new0(double, watch->pauses->len);
    GHashTableIter efforts;
    gpointer thread = NULL;
    gpointer effort = NULL;
    g_hash_table_iter_init(&efforts, watch->efforts);
    while (g_hash_table_iter_next(&efforts, &thread, &effort))
        if (draws_frames(store, watch, GPOINTER_TO_INT(thread), effort))
            for (guint i = 0; i < watch->pauses->len; i++)
                busy_ns[i] += ((const Effort *)effort)->paused_ns[i];
    for (guint i = 0; i < watch->pauses->len; i++) {
        Gap *gap =
            &g_array_index(watch->presents->gaps, Gap, g_array_index(watch->pauses, guint, i));
        if (busy_ns[i] > (double)interval_length(gap->time) / 2 &&
            !drew_elsewhere(all, watch->presents->stream, gap->time)) {
            gap->kind = GAP_HANG;
            gap->corrected = !gap->corrected;
        }
    }
}

static void find_in_source(const Analysis *analysis, const Source *source, const GPtrArray *all) {
    g_autoptr(GPtrArray) watches = g_ptr_array_new_with_free_func(watch_free);
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < all->len; i++) {
        Presents *presents = all->pdata[i];
        const char *process = activity_process(analysis, presents->stream);
        if (!process || stream_scheduler(analysis, presents->stream) != source)
            continue;
        Watch *watch = watch_new(presents);
        if (!watch->pauses->len) {
            watch_free(watch);
            continue;
        }
        g_ptr_array_add(watches, watch);
        if (!g_hash_table_contains(by_name, process))
            g_hash_table_insert(by_name, (gpointer)process, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_name, process), watch);
    }
    guint processes = analysis->store->processes->len;
    g_autofree GPtrArray **by_process = g_new0(GPtrArray *, processes);
    for (guint id = 1; watches->len && id < processes; id++)
        by_process[id] =
            g_hash_table_lookup(by_name, analysis_process_name(analysis, (ProcessId)id));
    for (int cpu = 0; watches->len && cpu < source->cpu_count; cpu++) {
        for (guint i = 0; i < watches->len; i++) {
            Watch *watch = watches->pdata[i];
            watch->next_gap = watch->next_pause = 0;
        }
        read_cpu(source, cpu, by_process);
    }
    for (guint i = 0; i < watches->len; i++)
        mark_hangs(analysis->store, watches->pdata[i], all);
}

void hangs_find(const Analysis *analysis, const GPtrArray *all) {
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++)
        if (source_has_switches(source))
            find_in_source(analysis, source, all);
}
