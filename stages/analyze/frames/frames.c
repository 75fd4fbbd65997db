/* frames: frame rate, frame times and jank of each stream. */
#include <math.h>

#include "stages/analyze/frames/deadlines.h"
#include "stages/analyze/frames/frame_views.h"
#include "stages/analyze/frames/histogram_rates.h"
#include "stages/analyze/frames/late_frames.h"
#include "stages/analyze/frames/render_times.h"
#include "stages/analyze/frames/worst.h"
#include "stages/analyze/percentile.h"
#include "stages/analyze/time/windows.h"

#define METRIC(name, unit, better, ...)                                                            \
    { "frames." name, unit, better, OVERALL_EMPTY, "stream; empty for the main one", __VA_ARGS__ }

enum {
    COUNT,
    FPS,
    P50,
    P90,
    P95,
    P99,
    LONGEST,
    LOW1,
    JANK,
    BIG_JANK,
    JANK_RATE,
    STUTTER,
    MISSED,
    FIGURES
};

static const MetricInfo metrics[] = {
    [COUNT] =
        METRIC("count", "", BETTER_NEITHER, "Frames, each once", .role = {.growth = GROWTH_TOTAL}),
    [FPS] = METRIC("fps", "fps", BETTER_HIGHER, "Frame times over their total", .headline = TRUE),
    [P50] = METRIC("p50", "ms", BETTER_LOWER, "Median frame time"),
    [P90] = METRIC("p90", "ms", BETTER_LOWER, "90th percentile of frame time"),
    [P95] = METRIC("p95", "ms", BETTER_LOWER, "95th percentile of frame time", .headline = TRUE,
                   .role = {.watch = WATCH_OVERALL}),
    [P99] = METRIC("p99", "ms", BETTER_LOWER, "99th percentile of frame time"),
    [LONGEST] = METRIC("max", "ms", BETTER_LOWER, "Longest frame time"),
    [LOW1] = METRIC("low1", "fps", BETTER_HIGHER, "Rate of the slowest 1% of frames"),
    [JANK] = METRIC("jank", "", BETTER_LOWER, "Frames over 84 ms and twice the three before",
                    .role = {.growth = GROWTH_RARE, .counted_by = "frames.jank"}),
    [BIG_JANK] = METRIC("big_jank", "", BETTER_LOWER, "Janks over 125 ms",
                        .role = {.growth = GROWTH_RARE, .counted_by = "frames.big_jank"}),
    [JANK_RATE] = METRIC("jank_per_10min", "", BETTER_LOWER, "Janks per ten minutes of frames",
                         .role = {.watch = WATCH_OVERALL, .counted_by = "frames.jank"}),
    [STUTTER] = METRIC("stutter", "%", BETTER_LOWER, "Share of the frames' time in janks",
                       .role = {.counted_by = "frames.jank"}),
    [MISSED] = METRIC("missed", "", BETTER_LOWER, "Frames that the platform calls janky",
                      .role = {.growth = GROWTH_RARE, .counted_by = "frames.missed"}),
    METRIC("missed_per_10min", "", BETTER_LOWER, "Missed frames per ten minutes of frames",
           .role = {.watch = WATCH_OVERALL, .counted_by = "frames.missed"}),
    METRIC("overrun_p50", "ms", BETTER_LOWER, "Median time past the app's deadline"),
    METRIC("overrun_p90", "ms", BETTER_LOWER, "90th percentile of time past the app's deadline"),
    METRIC("overrun_p95", "ms", BETTER_LOWER, "95th percentile of time past the app's deadline"),
    METRIC("overrun_p99", "ms", BETTER_LOWER, "99th percentile of time past the app's deadline"),
    METRIC("overrun_max", "ms", BETTER_LOWER, "Longest time past the app's deadline"),
    METRIC("cpu_p50", "ms", BETTER_LOWER, "Median time from doFrame to the end of DrawFrame"),
    METRIC("cpu_p90", "ms", BETTER_LOWER,
           "90th percentile of time from doFrame to the end of DrawFrame"),
    METRIC("cpu_p95", "ms", BETTER_LOWER,
           "95th percentile of time from doFrame to the end of DrawFrame"),
    METRIC("cpu_p99", "ms", BETTER_LOWER,
           "99th percentile of time from doFrame to the end of DrawFrame"),
    {"frames.missed_by", "", BETTER_LOWER, OVERALL_NONE,
     "app, surfaceflinger, display, prediction, dropped, other",
     "The main stream's missed frames by jank type",
     .role = {.growth = GROWTH_RARE, .counted_by = "frames.missed_by"}},
    METRIC("render_p50", "ms", BETTER_LOWER,
           "Median time to render, from gfxinfo without framestats"),
    METRIC("render_p90", "ms", BETTER_LOWER,
           "90th percentile of time to render, from gfxinfo without framestats"),
    METRIC("render_p95", "ms", BETTER_LOWER,
           "95th percentile of time to render, from gfxinfo without framestats",
           .role = {.watch = WATCH_OVERALL, .watch_unless = "frames.p95"}),
    METRIC("render_p99", "ms", BETTER_LOWER,
           "99th percentile of time to render, from gfxinfo without framestats"),
    {0},
};

static double per_ten_minutes(const Pacing *pacing, double count) {
    const double ten_minutes_ns = 600.0 * NS_PER_S;
    return pacing->drawn_ns > 0 ? count * ten_minutes_ns / (double)pacing->drawn_ns : NAN;
}

static void find_figures(const Pacing *pacing, double *values) {
    gboolean timed = pacing->drawn_ns > 0;
    values[COUNT] = (double)pacing->count;
    values[FPS] = pacing_fps(pacing);
    values[P50] = doubles_percentile(pacing->sorted_ms, 50);
    values[P90] = doubles_percentile(pacing->sorted_ms, 90);
    values[P95] = doubles_percentile(pacing->sorted_ms, 95);
    values[P99] = doubles_percentile(pacing->sorted_ms, 99);
    values[LONGEST] = doubles_percentile(pacing->sorted_ms, 100);
    values[LOW1] = pacing_low1(pacing);
    values[JANK] = timed ? (double)pacing->janks : NAN;
    values[BIG_JANK] = timed ? (double)pacing->big_janks : NAN;
    values[JANK_RATE] = per_ten_minutes(pacing, values[JANK]);
    values[STUTTER] = timed ? 100 * (double)pacing->jank_ns / (double)pacing->drawn_ns : NAN;
    values[MISSED] = pacing->judged ? (double)pacing->missed : NAN;
}

static Correction correction_of(const Pacing *pacing, int figure, gboolean replaces_bar) {
    if (figure == COUNT || figure == MISSED)
        return corrected_if(replaces_bar || (figure == MISSED && pacing->missed_corrected));
    return corrected_if(replaces_bar || pacing->times_corrected);
}

static void add_metrics(Analysis *analysis, const Pacing *pacing, const char *scope,
                        gboolean replaces_bar) {
    enum { ENOUGH_FRAME_TIMES = 30 };
    double values[FIGURES];
    find_figures(pacing, values);
    g_autofree char *basis = g_strconcat("frames=", frame_kind_name(pacing->stream->kind), NULL);
    g_autofree char *caveat = caveat_if_few(pacing->times->len, ENOUGH_FRAME_TIMES, "frame time");
    for (int i = 0; i < FIGURES; i++)
        analysis_add_metric(analysis, pacing->stream->source, metrics[i].name, scope, values[i],
                            pacing->coverage, basis, .owner = *scope ? NULL : pacing->stream->name,
                            .caveat = i == COUNT || i == MISSED ? NULL : caveat,
                            .correction = correction_of(pacing, i, replaces_bar));
    analysis_add_metric(analysis, pacing->stream->source, "frames.missed_per_10min", scope,
                        per_ten_minutes(pacing, values[MISSED]), pacing->coverage, basis,
                        .owner = *scope ? NULL : pacing->stream->name, .caveat = caveat);
    deadlines_measure(analysis, pacing, scope);
    if (!*scope)
        missed_by_measure(analysis, pacing);
}

static gboolean is_whole_number(int figure) {
    return figure == COUNT || figure == JANK || figure == BIG_JANK || figure == MISSED;
}

static void write_streams(Analysis *analysis, const GPtrArray *all) {
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "Frames by stream", TABLE_RANKED);
    table_add_column(table, "stream", COLUMN_TEXT, NULL);
    for (int i = 0; i < FIGURES; i++)
        table_add_column(table, strchr(metrics[i].name, '.') + 1,
                         is_whole_number(i) ? COLUMN_INT : COLUMN_REAL, metrics[i].unit);
    table_add_columns(table, (const Column[]){{"coverage", COLUMN_REAL, "%"},
                                              {"process", COLUMN_TEXT},
                                              {"kind", COLUMN_TEXT},
                                              {0}});
    for (guint row = 0; row < all->len; row++) {
        const Pacing *pacing = all->pdata[row];
        double values[FIGURES];
        find_figures(pacing, values);
        table_put_text(table, pacing->stream->name);
        for (int i = 0; i < FIGURES; i++)
            table_put_real(table, values[i]);
        table_put_real(table, 100 * pacing->coverage);
        table_put_text(table, pacing->stream->process);
        table_put_text(table, frame_kind_name(pacing->stream->kind));
    }
}

/* A scope can have a layer's id in front, or a wildcard for it. */
static const char *renew_scope(const char *scope) {
    size_t wild = strspn(scope, "*?");
    if (!wild || scope[wild] != ' ' || !scope[wild + 1])
        return layer_without_id(text_of(scope)).at;
    g_autofree char *renewed = g_strconcat("*", scope + wild + 1, NULL);
    return g_intern_string(renewed);
}

static Chart *plot(Analysis *analysis, G_GNUC_UNUSED const Module *module, char **parameters,
                   G_GNUC_UNUSED GError **error) {
    const Streams *streams = analysis_streams(analysis);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; i < streams->all->len; i++) {
        Pacing *pacing = streams->all->pdata[i];
        gboolean wanted = !*parameters && pacing == streams->main;
        for (char **pattern = parameters; *pattern; pattern++)
            wanted |= g_pattern_match_simple(renew_scope(*pattern), pacing->stream->name) ||
                      g_strcmp0(*pattern, pacing->stream->process) == 0;
        if (wanted && pacing->times->len)
            g_ptr_array_add(chosen, pacing);
    }
    return chosen->len ? fps_chart(analysis, chosen) : NULL;
}

static void explain_missing_app(Analysis *analysis, const Module *module, const Pacing *busiest) {
    if (analysis_wants(analysis, module))
        store_add_issue(analysis->store, ISSUE_EMPTY, "",
                        "%s has no frames; %s has the most. Check `app`, and that the capture has "
                        "the atrace category gfx or SurfaceFlinger's latency for a game's layer",
                        analysis->options->app, busiest->stream->name);
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    const Streams *streams = analysis_streams(analysis);
    if (streams->main)
        add_metrics(analysis, streams->main, "", streams->bars_passed_over);
    g_autoptr(GHashTable) scopes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < streams->all->len; i++) {
        const Pacing *pacing = streams->all->pdata[i];
        const char *name = pacing->stream->name;
        if (*name && g_hash_table_add(scopes, (gpointer)name) &&
            (pacing->is_app || analysis_keeps(analysis, metrics[FPS].name, name, i)))
            add_metrics(analysis, pacing, name, FALSE);
    }
    render_times_measure(analysis, streams);
    histogram_rates_measure(analysis, streams);
    return TRUE;
}

static gboolean present_main(Analysis *analysis, const Pacing *main, GError **error) {
    worst_frames_write(analysis, main);
    if (!windows_fit(main->drawn_ns, analysis_window_ns(analysis), 1, error))
        return FALSE;
    fps_table_write(analysis, main);
    /* A handful of frame times has no rate or spread to show, and one is all in the table. */
    enum { MANY_TIMES = 10 };
    gboolean has_many = main->times->len >= MANY_TIMES;
    if (has_many && !analysis_add_plot(analysis, OVERVIEW_FRAMES, error))
        return FALSE;
    if (main->times->len > 1)
        analysis_add_chart(analysis, frame_time_chart(main));
    if (has_many)
        analysis_add_chart(analysis, frame_histogram(main));
    return TRUE;
}

static gboolean present(Analysis *analysis, const Module *module, GError **error) {
    const Streams *streams = analysis_streams(analysis);
    const Pacing *main = streams->main;
    if (!main && streams->all->len)
        explain_missing_app(analysis, module, streams->all->pdata[0]);
    if (streams->all->len)
        write_streams(analysis, streams->all);
    render_times_present(analysis);
    histogram_rates_present(analysis);
    if (main && main->times->len && !present_main(analysis, main, error))
        return FALSE;
    late_frames_present(analysis, streams);
    return TRUE;
}

const Module frames_module = {
    .name = "frames",
    .summary = "Frame rate, frame times, jank, and why frames were late",
    .needs = "a frame timeline, buffer swaps, gfxinfo, SurfaceFlinger's latency or engine frames",
    .help = "A frame time is the gap between two presents. The main stream is the app's with the\n"
            "most frames. frames(STREAM) charts others: give a name, with * for any text, or a\n"
            "process.\n",
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_NAMES,
    .renew_scope = renew_scope,
};
