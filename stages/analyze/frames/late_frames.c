#include "stages/analyze/frames/late_frames.h"

#include <math.h>

#include "base/order.h"
#include "stages/analyze/frames/deadlines.h"
#include "stages/analyze/frames/frame_words.h"
#include "stages/analyze/frames/late_sum.h"
#include "stages/analyze/waits/path_chart.h"
#include "stages/analyze/waits/path_sum.h"
#include "stages/analyze/waits/subject.h"

enum { WORST_OF_MAIN = 5, WORST_OF_OTHERS = 3, PATH_ROWS = 8 };
enum { MAX_TIMELINES = 6, TIMELINES_OF_MAIN = 3 };

typedef struct {
    const Pacing *pacing;
    JudgedFrame judged;
    int standing; /* 0 on the main stream, 1 on another of the app's, else 2 */
    GArray *path; /* PathSegment; can be NULL */
    char *sentence;
} Worst;

static void worst_clear(gpointer data) {
    Worst *worst = data;
    g_clear_pointer(&worst->path, g_array_unref);
    g_free(worst->sentence);
}

static int longest_first(gconstpointer a, gconstpointer b) {
    return ORDER(judged_frame_ms(b), judged_frame_ms(a));
}

static int foremost_first(gconstpointer a, gconstpointer b) {
    const Worst *first = a;
    const Worst *second = b;
    int order = ORDER(first->standing, second->standing);
    return order ? order : longest_first(&first->judged, &second->judged);
}

static void add_worst(GArray *all, const Streams *streams, const Pacing *pacing,
                      const FrameTracer *tracer, const GArray *frames) {
    g_autoptr(GArray) late = g_array_new(FALSE, FALSE, sizeof(JudgedFrame));
    for (guint i = 0; i < frames->len; i++)
        if (g_array_index(frames, JudgedFrame, i).late)
            g_array_append_val(late, g_array_index(frames, JudgedFrame, i));
    g_array_sort(late, longest_first);
    gboolean is_main = pacing == streams->main;
    gint64 budget_ns = late->len ? pacing_budget_ns(pacing) : 0;
    for (guint i = 0; i < MIN(late->len, is_main ? WORST_OF_MAIN : WORST_OF_OTHERS); i++) {
        Worst worst = {pacing, g_array_index(late, JudgedFrame, i),
                       is_main ? 0 : 2 - pacing->is_app};
        worst.path = frame_path(tracer, &worst.judged);
        worst.sentence = frame_sentence(pacing->stream, &worst.judged, budget_ns, worst.path);
        const char *lack = !tracer->trace || worst.path ? NULL
                           : frame_is_traced(tracer, &worst.judged)
                               ? " The trace does not show which thread drew it."
                               : " The scheduler trace does not cover it.";
        g_autofree char *sentence = worst.sentence;
        worst.sentence = g_strconcat(sentence, lack, NULL);
        g_array_append_val(all, worst);
    }
}

/* The same as in the table of the longest frames. */
static double seconds_of(const Worst *worst) {
    const JudgedFrame *judged = &worst->judged;
    Interval time = interval_exists(judged->frame_time) ? judged->frame_time : judged->life;
    return span_seconds(worst->pacing->span, time.start_ns);
}

static void write_frames(Analysis *analysis, const GArray *all, gboolean has_wakeups) {
    g_autoptr(Table) table = analysis_new_table(
        analysis, "late",
        has_wakeups ? "Worst late frames of each stream"
                    : "Worst late frames of each stream. For their causes, " WAITS_ADVICE,
        TABLE_RANKED);
    table_add_columns(table, (const Column[]){{"time", COLUMN_REAL, "s"},
                                              {"frame_time", COLUMN_REAL, "ms"},
                                              {"why", COLUMN_TEXT},
                                              {"stream", COLUMN_TEXT},
                                              {"start_to_present", COLUMN_REAL, "ms"},
                                              {"overrun", COLUMN_REAL, "ms"},
                                              {"missed_by", COLUMN_TEXT},
                                              {0}});
    for (guint i = 0; i < all->len; i++) {
        const Worst *worst = &g_array_index(all, Worst, i);
        const JudgedFrame *judged = &worst->judged;
        g_autofree char *missed_by = frame_missed_by(judged->frame);
        table_put_real(table, seconds_of(worst));
        table_put_real(table, interval_exists(judged->frame_time) ? judged_frame_ms(judged) : NAN);
        table_put_text(table, worst->sentence);
        table_put_text(table, worst->pacing->stream->name);
        table_put_real(table, interval_ms(judged->life));
        table_put_real(table, frame_overrun_ms(judged->frame));
        table_put_text(table, *missed_by ? missed_by : NULL);
    }
}

static void put_share(Table *table, const Worst *worst, const PathShare *share, const char *state) {
    table_put_real(table, seconds_of(worst));
    table_put_text(table, share->label);
    table_put_text(table, state);
    table_put_real(table, (double)share->ns / NS_PER_MS);
    table_put_text(table, share->detail);
    table_put_text(table, share->cluster);
    table_put_real(table, share->freq_khz / 1000);
    table_put_text(table, worst->pacing->stream->name);
}

static void write_paths(Analysis *analysis, const GArray *all) {
    g_autoptr(Table) table =
        analysis_new_table(analysis, "late_path", "Critical paths of those frames", TABLE_RANKED);
    table_add_columns(table, (const Column[]){{"time", COLUMN_REAL, "s"},
                                              {"thread", COLUMN_TEXT},
                                              {"state", COLUMN_TEXT},
                                              {"length", COLUMN_REAL, "ms"},
                                              {"detail", COLUMN_TEXT},
                                              {"cluster", COLUMN_TEXT},
                                              {"frequency", COLUMN_REAL, "MHz"},
                                              {"stream", COLUMN_TEXT},
                                              {0}});
    for (guint i = 0; i < all->len; i++) {
        const Worst *worst = &g_array_index(all, Worst, i);
        if (!worst->path)
            continue;
        g_autoptr(PathSum) sum = path_sum_new();
        path_sum_add(sum, worst->path);
        g_autoptr(GArray) shares = path_sum_shares(sum);
        PathShare rest = {.label = "other", .ns = path_sum_ns(sum), .freq_khz = NAN};
        for (guint j = 0; j < MIN(shares->len, PATH_ROWS); j++) {
            const PathShare *share = &g_array_index(shares, PathShare, j);
            put_share(table, worst, share, thread_state_name(share->state));
            rest.ns -= share->ns;
        }
        if (rest.ns)
            put_share(table, worst, &rest, NULL);
    }
}

static void add_timeline(Analysis *analysis, const Worst *worst, const char *subject,
                         guint number) {
    const FrameStream *stream = worst->pacing->stream;
    const Frame *frame = worst->judged.frame;
    g_autofree char *name = g_strdup_printf("frames_late_%u", number);
    g_autofree char *title = g_strconcat("The ", subject, NULL);
    Chart *chart = path_chart(analysis, stream->source, worst->path, name, title);
    chart_set_note(chart, "%s", worst->sentence);
    Interval frame_time = worst->judged.frame_time;
    if (frame->expected_end_ns)
        path_chart_mark(chart, worst->path, frame->expected_end_ns, "App's deadline");
    else if (interval_exists(frame_time))
        path_chart_mark(chart, worst->path, frame_time.start_ns + pacing_budget_ns(worst->pacing),
                        "Due");
    /* It shows why the path is longer than the frame time, where there is room to say so. */
    if (frame->expected_end_ns &&
        frame_time.start_ns - frame->expected_end_ns > interval_length(worst->judged.life) / 4)
        path_chart_mark(chart, worst->path, frame_time.start_ns, "Last frame shown");
    analysis_add_chart(analysis, chart);
}

static void hand_in(Analysis *analysis, const GArray *all) {
    guint timelines = 0;
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < all->len; i++) {
        const Worst *worst = &g_array_index(all, Worst, i);
        if (!worst->path)
            continue;
        g_autofree char *length = ms_words(judged_frame_ms(&worst->judged));
        g_autofree char *subject = g_strdup_printf("%s frame at %.3f s of %s", length,
                                                   seconds_of(worst), worst->pacing->stream->name);
        analysis_add_subject(analysis, worst->pacing->stream->source, subject, worst->path,
                             worst->sentence);
        gboolean earns_one = worst->standing == 0
                                 ? timelines < TIMELINES_OF_MAIN
                                 : g_hash_table_add(drawn, (gpointer)worst->pacing);
        if (earns_one && timelines < MAX_TIMELINES)
            add_timeline(analysis, worst, subject, ++timelines);
    }
}

/* A window's swaps are frames that the timeline also has, with their verdicts. */
static gboolean repeats_timeline(const GPtrArray *all, const Pacing *pacing) {
    for (guint i = 0; pacing->stream->kind == FRAMES_SWAPS && pacing->whole && i < all->len; i++) {
        const FrameStream *other = ((const Pacing *)all->pdata[i])->stream;
        if (other->kind == FRAMES_TIMELINE && stream_is_of(other, pacing->stream->process))
            return TRUE;
    }
    return FALSE;
}

void late_frames_present(Analysis *analysis, const Streams *streams) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Worst));
    g_array_set_clear_func(all, worst_clear);
    g_autoptr(GPtrArray) sums = g_ptr_array_new_with_free_func((GDestroyNotify)late_sum_free);
    gboolean has_wakeups = FALSE;
    for (guint i = 0; i < streams->all->len; i++) {
        const Pacing *pacing = streams->all->pdata[i];
        if (repeats_timeline(streams->all, pacing))
            continue;
        g_autoptr(GArray) frames = pacing_judge(pacing);
        g_auto(FrameTracer) tracer = frame_tracer(analysis, pacing->stream);
        has_wakeups |= tracer.trace != NULL;
        add_worst(all, streams, pacing, &tracer, frames);
        LateSum *sum = late_sum_new(&tracer, frames);
        if (sum)
            g_ptr_array_add(sums, sum);
    }
    g_array_sort(all, foremost_first);
    late_sums_present(analysis, sums);
    write_frames(analysis, all, has_wakeups);
    write_paths(analysis, all);
    hand_in(analysis, all);
}
