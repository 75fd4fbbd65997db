#include "stages/analyze/frames/frame_views.h"

#include "stages/analyze/frames/lateness.h"
#include "stages/analyze/time/time_chart.h"
#include "stages/analyze/time/windows.h"

typedef struct {
    Interval time;
    double frames; /* one that crosses an edge is shared in proportion */
    gint64 drawn_ns;
    double longest_ms;
} FrameWindow;

/* The FrameWindow that hold frames.  */
static GArray *windows_of(const Pacing *pacing, gint64 window_ns) {
    Interval whole = pacing->span->whole;
    GArray *windows = g_array_new(FALSE, TRUE, sizeof(FrameWindow));
    FrameWindow *window = NULL;
    for (guint i = 0; i < pacing->times->len; i++) {
        Interval frame = g_array_index(pacing->times, FrameTime, i).time;
        for (Interval rest = interval_overlap(frame, whole); interval_length(rest);
             rest.start_ns = window->time.end_ns) {
            if (!window || rest.start_ns >= window->time.end_ns) {
                g_array_set_size(windows, windows->len + 1);
                window = &g_array_index(windows, FrameWindow, windows->len - 1);
                gint64 start_ns = rest.start_ns - (rest.start_ns - whole.start_ns) % window_ns;
                window->time =
                    (Interval){start_ns, start_ns + MIN(window_ns, whole.end_ns - start_ns)};
            }
            gint64 inside_ns = interval_length(interval_overlap(rest, window->time));
            window->frames += (double)inside_ns / (double)interval_length(frame);
            window->drawn_ns += inside_ns;
            window->longest_ms = MAX(window->longest_ms, interval_ms(frame));
        }
    }
    return windows;
}

static double fps_of(const FrameWindow *window) {
    return window->frames * NS_PER_S / (double)window->drawn_ns;
}

void fps_table_write(Analysis *analysis, const Pacing *pacing) {
    g_autoptr(GArray) windows = windows_of(pacing, analysis_window_ns(analysis));
    g_autoptr(Table) table =
        analysis_new_table(analysis, "fps", "Frame rate by window", TABLE_SERIES);
    table_add_columns(table, (const Column[]){{"time", COLUMN_REAL, "s"},
                                              {"fps", COLUMN_REAL, "fps"},
                                              {"longest", COLUMN_REAL, "ms"},
                                              {0}});
    for (guint i = 0; i < windows->len; i++) {
        const FrameWindow *window = &g_array_index(windows, FrameWindow, i);
        table_put_real(table, span_seconds(pacing->span, window->time.start_ns));
        table_put_real(table, fps_of(window));
        table_put_real(table, window->longest_ms);
    }
}

static void plot_fps(Analysis *analysis, Chart *chart, const Pacing *pacing, const char *name) {
    gint64 finest_ns = interval_length(pacing->span->whole) / 10 / THINNING_COLUMNS + 1;
    g_autoptr(GArray) windows =
        windows_of(pacing, MAX(analysis_chart_window_ns(analysis, pacing->span), finest_ns));
    StepPlot plot = step_plot_start(chart, name, pacing->span);
    for (guint i = 0; i < windows->len; i++) {
        const FrameWindow *window = &g_array_index(windows, FrameWindow, i);
        step_plot_add(&plot, window->time, fps_of(window));
    }
    step_plot_finish(&plot);
}

static void describe_stream(Chart *chart, const Pacing *pacing) {
    chart_set_note(chart, "%s (%s)", pacing->stream->name, frame_kind_name(pacing->stream->kind));
    if (pacing->coverage < USABLE_COVERAGE)
        chart_set_note(chart, "Known for under %d%% of the time: %s",
                       (int)(100 * pacing->coverage) + 1, chart->note);
}

Chart *fps_chart(Analysis *analysis, const GPtrArray *streams) {
    const Pacing *first = streams->pdata[0];
    Chart *chart = time_chart_new("frames", "Frame rate", first->span, "Frame rate", "fps");
    chart->y[0].min = 0;
    if (streams->len == 1)
        describe_stream(chart, first);
    for (guint i = 0; i < streams->len; i++) {
        const Pacing *pacing = streams->pdata[i];
        time_chart_include(chart, pacing->span);
        plot_fps(analysis, chart, pacing, streams->len == 1 ? "FPS" : pacing->stream->name);
    }
    return chart;
}

static void mark_janks(Chart *chart, const Pacing *pacing) {
    Series *series = chart_new_series(chart, "Jank", SERIES_MARKS);
    Thinning thinning;
    thinning_start_stored(&thinning, chart, series, chart->x.max - chart->x.min);
    for (guint i = 0; i < pacing->times->len; i++) {
        const FrameTime *frame = &g_array_index(pacing->times, FrameTime, i);
        Interval shown = interval_overlap(frame->time, pacing->span->whole);
        if (frame->jank != JANK_NONE && interval_length(shown))
            thinning_add(&thinning,
                         span_seconds(pacing->span, shown.start_ns + interval_length(shown) / 2),
                         interval_ms(frame->time));
    }
    thinning_finish(&thinning);
}

static void draw_budget(Chart *chart, const Pacing *pacing) {
    double budget_ms = (double)pacing_budget_ns(pacing) / NS_PER_MS;
    if (budget_ms <= 0)
        return;
    g_autofree char *name =
        g_strdup_printf("Budget: %.1f ms (%.0f Hz)", budget_ms, 1000 / budget_ms);
    series_add(chart_new_series(chart, name, SERIES_RULE), chart->x.min, budget_ms);
}

/* Marks each where it was shown, and returns their count. */
static guint mark_late(Chart *chart, const Pacing *pacing) {
    Series *series =
        chart_new_series(chart, pacing->judged ? "Missed" : "Over budget", SERIES_MARKS);
    series->alarming = TRUE;
    g_autoptr(GArray) frames = pacing_judge(pacing);
    Thinning thinning;
    thinning_start_stored(&thinning, chart, series, chart->x.max - chart->x.min);
    guint count = 0;
    for (guint i = 0; i < frames->len; i++) {
        const JudgedFrame *judged = &g_array_index(frames, JudgedFrame, i);
        if (pacing->judged ? judged->frame->verdict != FRAME_MISSED : !judged->late)
            continue;
        count++;
        thinning_add(&thinning, span_seconds(pacing->span, judged->frame->present_ns),
                     judged_frame_ms(judged));
    }
    thinning_finish(&thinning);
    return count;
}

Chart *frame_time_chart(const Pacing *pacing) {
    Chart *chart = time_chart_new("frames_time", "Frame time", pacing->span, "Frame time", "ms");
    chart->y[0].min = 0;
    StepPlot plot = step_plot_start(chart, "Frame time", pacing->span);
    for (guint i = 0; i < pacing->times->len; i++) {
        Interval time = g_array_index(pacing->times, FrameTime, i).time;
        Interval shown = interval_overlap(time, pacing->span->whole);
        if (interval_length(shown))
            step_plot_add(&plot, shown, interval_ms(time));
    }
    step_plot_finish(&plot);
    mark_janks(chart, pacing);
    draw_budget(chart, pacing);
    guint over_budget = mark_late(chart, pacing);
    chart_set_note(chart, "%s; %s: %d of %d; janks: %d, big: %d", pacing->stream->name,
                   pacing->judged ? "missed" : "over budget",
                   pacing->judged ? (int)pacing->missed : (int)over_budget, (int)pacing->count,
                   (int)pacing->janks, (int)pacing->big_janks);
    return chart;
}

Chart *frame_histogram(const Pacing *pacing) {
    /* The periods of 144, 120, 90, 60, 40, 30 and 20 Hz each lie well inside a bar. */
    static const int edges_ms[] = {0, 6, 8, 10, 13, 15, 18, 22, 28, 38, 55, 84, 125};
    const GArray *sorted = pacing->sorted_ms;
    Chart *chart = chart_new(CHART_BARS, "frames_histogram", "Frames by frame time");
    chart_label_axis(&chart->x, "Frame time", "ms");
    chart_label_axis(&chart->y[0], "Frames", NULL);
    chart_set_note(chart, "%s", pacing->stream->name);
    Series *series = chart_new_series(chart, "Frames", SERIES_STEP);
    guint next = 0;
    for (guint bar = 0; bar < G_N_ELEMENTS(edges_ms); bar++) {
        gboolean last = bar + 1 == G_N_ELEMENTS(edges_ms);
        guint first = next;
        while (next < sorted->len &&
               (last || g_array_index(sorted, double, next) <= edges_ms[bar + 1]))
            next++;
        g_autofree char *label = last ? g_strdup_printf("over %d", edges_ms[bar])
                                      : g_strdup_printf("%d-%d", edges_ms[bar], edges_ms[bar + 1]);
        series_add(series, chart_add_category(chart, label), next - first);
    }
    return chart;
}
