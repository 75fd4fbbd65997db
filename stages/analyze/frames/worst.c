#include "stages/analyze/frames/worst.h"

#include "base/order.h"
#include "stages/analyze/cpu/frequency_source.h"
#include "stages/analyze/cpu/groups.h"
#include "stages/analyze/frames/activity.h"

enum { WORST_FRAMES = 20, BUSIEST_THREADS = 3 };

typedef struct {
    ThreadId thread;
    double time_ns;
} ThreadTime;

/* Each array of WORST_FRAMES is in the order of `parts`. */
typedef struct {
    GArray *frames; /* FrameTime, in time order */
    GArray *parts;  /* Interval: their times */
    const Source *trace;
    GHashTable *threads[WORST_FRAMES]; /* ThreadId -> ThreadTime * */
    GPtrArray *clusters;               /* CpuGroup * */
    Average *freq_khz;                 /* by cluster, then frame */
    double celsius[WORST_FRAMES];
    const char *zone[WORST_FRAMES];
    gboolean has_temperature;
} Worst;

static int longest_first(gconstpointer a, gconstpointer b) {
    return ORDER(interval_length(((const FrameTime *)b)->time),
                 interval_length(((const FrameTime *)a)->time));
}

static void thread_ran(guint part, ThreadId thread, gint64 time_ns, gpointer data) {
    GHashTable *threads = ((Worst *)data)->threads[part];
    ThreadTime *entry = g_hash_table_lookup(threads, GINT_TO_POINTER(thread));
    if (!entry) {
        entry = g_new0(ThreadTime, 1);
        entry->thread = thread;
        g_hash_table_insert(threads, GINT_TO_POINTER(thread), entry);
    }
    entry->time_ns += (double)time_ns;
}

/* Adds a value, as far as it was `recorded`, to the average of each frame. */
static void average_by_frame(Steps *steps, Interval recorded, Average *averages) {
    while (steps_next(steps)) {
        gint64 time_ns = interval_length(interval_overlap(steps->time, recorded));
        if (time_ns)
            average_add(&averages[steps->part], steps->value, time_ns);
    }
}

static void find_frequencies(Analysis *analysis, const Source *source, Worst *worst) {
    FrequencySource frequency;
    if (!frequency_source_find(analysis, FALSE, &frequency) ||
        !sources_share_clock(source, frequency.source))
        return;
    worst->clusters = analysis_chosen_groups(analysis, frequency.cpu_count, (char *[]){NULL}, NULL);
    worst->freq_khz = g_new0(Average, (gsize)worst->clusters->len * WORST_FRAMES);
    const Span span = {.parts = worst->parts};
    for (guint i = 0; i < worst->clusters->len; i++) {
        const CpuGroup *cluster = worst->clusters->pdata[i];
        for (guint j = 0; j < cluster->cpus->len; j++) {
            g_auto(Steps) steps = steps_of_frequency(
                &span, frequency.source, cpu_group_at(cluster, j), frequency.polls_only);
            average_by_frame(&steps, frequency.span->whole,
                             &worst->freq_khz[(gsize)i * WORST_FRAMES]);
        }
    }
}

static void note_zone(const Source *source, const Track *track, Worst *worst) {
    const Span span = {.parts = worst->parts};
    Average celsius[WORST_FRAMES] = {0};
    g_auto(Steps) steps = steps_of_track(&span, track);
    average_by_frame(&steps, source->extent, celsius);
    for (guint i = 0; i < worst->parts->len; i++) {
        if (celsius[i].known_ns == 0 ||
            (worst->zone[i] && average_mean(&celsius[i]) <= worst->celsius[i]))
            continue;
        worst->celsius[i] = average_mean(&celsius[i]);
        worst->zone[i] = names_text(source->store->names, track->name);
        worst->has_temperature = TRUE;
    }
}

static void find_temperatures(const Analysis *analysis, const Source *own, Worst *worst) {
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++)
        for (guint j = 0; sources_share_clock(source, own) && j < source->tracks->len; j++)
            if (((const Track *)source->tracks->pdata[j])->kind == TRACK_THERMAL)
                note_zone(source, source->tracks->pdata[j], worst);
}

static void add_columns(Table *table, const Pacing *pacing, const Worst *worst) {
    table_add_column(table, "time", COLUMN_REAL, "s");
    table_add_column(table, "frame_time", COLUMN_REAL, "ms");
    table_add_column(table, "jank", COLUMN_TEXT, NULL);
    if (pacing->judged)
        table_add_column(table, "missed", COLUMN_TEXT, NULL);
    if (worst->trace) {
        table_add_column(table, "app_cpu", COLUMN_REAL, "ms");
        table_add_column(table, "busiest_threads", COLUMN_TEXT, NULL);
    }
    for (guint i = 0; worst->clusters && i < worst->clusters->len; i++)
        table_add_column(table, ((const CpuGroup *)worst->clusters->pdata[i])->name, COLUMN_REAL,
                         "MHz");
    if (worst->has_temperature) {
        table_add_column(table, "temperature", COLUMN_REAL, "°C");
        table_add_column(table, "hottest_zone", COLUMN_TEXT, NULL);
    }
}

static int busiest_first(gconstpointer a, gconstpointer b) {
    const ThreadTime *first = a;
    const ThreadTime *second = b;
    int order = ORDER(second->time_ns, first->time_ns);
    return order ? order : ORDER(first->thread, second->thread);
}

static void put_threads(Table *table, const Store *store, GHashTable *threads) {
    g_autoptr(GList) busiest = g_list_sort(g_hash_table_get_values(threads), busiest_first);
    g_autoptr(GString) names = g_string_new(NULL);
    double total_ms = 0;
    int rank = 0;
    for (const GList *item = busiest; item; item = item->next, rank++) {
        const ThreadTime *entry = item->data;
        double time_ms = entry->time_ns / NS_PER_MS;
        total_ms += time_ms;
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        if (rank < BUSIEST_THREADS)
            g_string_append_printf(names, "%s%s %s ms", rank ? ", " : "",
                                   store_thread_name(store, entry->thread),
                                   g_ascii_formatd(number, sizeof number, "%.1f", time_ms));
    }
    table_put_real(table, busiest ? total_ms : NAN);
    table_put_text(table, busiest ? names->str : NULL);
}

static void put_row(Table *table, const Pacing *pacing, const Worst *worst, guint part) {
    static const char *const janks[] = {[JANK_SMALL] = "jank", [JANK_BIG] = "big jank"};
    static const char *const verdicts[] = {[FRAME_ON_TIME] = "no", [FRAME_MISSED] = "yes"};
    const FrameTime *frame = &g_array_index(worst->frames, FrameTime, part);
    table_put_real(table, span_seconds(pacing->span, frame->time.start_ns));
    table_put_real(table, interval_ms(frame->time));
    table_put_text(table, janks[frame->jank]);
    if (pacing->judged)
        table_put_text(table, verdicts[frame->verdict]);
    if (worst->trace)
        put_threads(table, worst->trace->store, worst->threads[part]);
    for (guint i = 0; worst->clusters && i < worst->clusters->len; i++)
        table_put_real(table, average_mean(&worst->freq_khz[i * WORST_FRAMES + part]) / 1000);
    if (worst->has_temperature) {
        table_put_real(table, worst->zone[part] ? worst->celsius[part] : NAN);
        table_put_text(table, worst->zone[part]);
    }
}

static void worst_clear(Worst *worst) {
    for (guint i = 0; i < worst->frames->len; i++)
        g_hash_table_unref(worst->threads[i]);
    g_array_unref(worst->frames);
    g_array_unref(worst->parts);
    g_clear_pointer(&worst->clusters, g_ptr_array_unref);
    g_free(worst->freq_khz);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Worst, worst_clear)

void worst_frames_write(Analysis *analysis, const Pacing *pacing) {
    g_autoptr(GArray) ranked = g_array_copy(pacing->times);
    g_array_sort(ranked, longest_first);
    g_array_set_size(ranked, MIN(ranked->len, WORST_FRAMES));
    g_auto(Worst) worst = {g_array_copy(ranked), g_array_new(FALSE, FALSE, sizeof(Interval)),
                           activity_source(analysis, pacing)};
    g_array_sort(worst.frames, order_leading_int64);
    for (guint i = 0; i < ranked->len; i++) {
        g_array_append_val(worst.parts, g_array_index(worst.frames, FrameTime, i).time);
        worst.threads[i] = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    if (worst.trace)
        activity_walk(analysis, pacing, worst.trace, worst.parts, thread_ran, &worst);
    find_frequencies(analysis, pacing->stream->source, &worst);
    find_temperatures(analysis, pacing->stream->source, &worst);

    g_autoptr(Table) table = analysis_new_table(analysis, "worst", "Longest frames", TABLE_RANKED);
    add_columns(table, pacing, &worst);
    for (guint i = 0; i < ranked->len; i++) {
        guint part = 0;
        g_array_binary_search(worst.frames, &g_array_index(ranked, FrameTime, i),
                              order_leading_int64, &part);
        put_row(table, pacing, &worst, part);
    }
}
