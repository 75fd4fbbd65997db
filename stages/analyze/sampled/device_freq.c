/* gpu_freq, ddr_freq and dsu_freq, and the residency of each. */
#include "stages/analyze/sampled/sampled.h"
#include "stages/analyze/time/residency.h"
#include "stages/analyze/time/span_records.h"

static const double mhz_per_khz = 1e-3;

enum { RESIDENCY_METRIC = 3 };

#define FIGURE(name, ...)                                                                          \
    { name, "MHz", BETTER_NEITHER, OVERALL_EMPTY, "none", __VA_ARGS__ }
#define SHARES(name)                                                                               \
    {                                                                                              \
        name, "%", BETTER_NEITHER, OVERALL_NONE, "KHZ", "Share of the time at that frequency",     \
            .role = {                                                                              \
                .absence = ABSENCE_ZERO                                                            \
            }                                                                                      \
    }
#define DEVICE_METRICS(module, is_headline)                                                        \
    FIGURE(module ".avg", "Mean, weighted by time", .headline = (is_headline),                     \
           .role = {.cause = CAUSE_CONDITION}),                                                    \
        FIGURE(module ".min", "Lowest sample"),                                                    \
        FIGURE(module ".max", "Highest sample", .role = {.evidence = EVIDENCE_SPEED}),             \
        SHARES(module ".residency")

static const MetricInfo gpu_metrics[] = {DEVICE_METRICS("gpu_freq", TRUE), {0}};
static const MetricInfo ddr_metrics[] = {DEVICE_METRICS("ddr_freq", FALSE), {0}};
static const MetricInfo dsu_metrics[] = {DEVICE_METRICS("dsu_freq", FALSE), {0}};

typedef struct {
    TrackKind kind;
    const char *title;
    int overview_rank;
} Device;

static const Device gpu = {TRACK_GPU_FREQ, "GPU frequency", OVERVIEW_GPU_FREQ};
static const Device ddr = {TRACK_DDR_FREQ, "DDR frequency"};
static const Device dsu = {TRACK_DSU_FREQ, "DSU frequency"};

/* The track that stands for the device, or NULL. */
static const Sampled *find_track(Analysis *analysis, const Module *module) {
    g_autoptr(GPtrArray) all = sampled_find_all(analysis, ((const Device *)module->variant)->kind);
    const Sampled *best = NULL;
    for (guint i = 0; i < all->len; i++)
        if (!best || sampled_is_more_exact(all->pdata[i], best))
            best = all->pdata[i];
    return best;
}

static char *residency_title(const Module *module) {
    return g_strconcat(((const Device *)module->variant)->title, " residency", NULL);
}

/* An array of Stay, with the unused steps of the frequency table. */
static GArray *stays_of(Analysis *analysis, const Sampled *sampled) {
    g_autoptr(Span) span = sampled_span(analysis, sampled);
    g_autoptr(Residency) residency = residency_new();
    g_auto(Steps) steps = steps_of_track(span, sampled->track);
    residency_add_steps(residency, &steps);
    if (sampled->counted_ns)
        residency_add_unused(residency, sampled->track->steps_khz, 0);
    return residency_list(residency);
}

static double share_of(const Sampled *sampled, const Stay *stay) {
    return 100.0 * stay->time_ns / (double)sampled->counted_ns;
}

static gboolean measure(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    const Sampled *sampled = find_track(analysis, module);
    if (!sampled)
        return TRUE;
    sampled_add_metrics(analysis, sampled, module->metrics, "", mhz_per_khz);
    g_autoptr(GArray) stays = stays_of(analysis, sampled);
    for (guint i = 0; i < stays->len && stays->len <= MAX_NAMED_STATES; i++) {
        const Stay *stay = &g_array_index(stays, Stay, i);
        g_autofree char *scope = frequency_state_scope(stay->state);
        analysis_add_metric(analysis, sampled->source, module->metrics[RESIDENCY_METRIC].name,
                            scope, share_of(sampled, stay), sampled->coverage,
                            sampled_basis(sampled), .correction = sampled->correction);
    }
    return TRUE;
}

static Chart *plot_series(Analysis *analysis, const Module *module, G_GNUC_UNUSED char **parameters,
                          G_GNUC_UNUSED GError **error) {
    const Device *device = module->variant;
    const Sampled *sampled = find_track(analysis, module);
    if (!sampled)
        return NULL;
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, (gpointer)sampled);
    Chart *chart = sampled_chart(analysis, one, module->name, device->title, device->title, "MHz",
                                 mhz_per_khz);
    chart->y[0].min = 0;
    return chart;
}

static gboolean present_series(Analysis *analysis, const Module *module, GError **error) {
    static const Column columns[] = {
        {"time", COLUMN_REAL, "s"}, {"frequency", COLUMN_REAL, "MHz"}, {0}};
    const Device *device = module->variant;
    const Sampled *sampled = find_track(analysis, module);
    if (!sampled)
        return TRUE;

    g_autoptr(Table) table = analysis_new_table(analysis, NULL, device->title, TABLE_SERIES);
    table_add_columns(table, columns);
    const Span *span = analysis_span(analysis, sampled->source);
    g_auto(SpoolCursor) cursor = span_records(span, &sampled->track->samples);
    const TrackValue *sample = NULL;
    while ((sample = spool_next(&cursor))) {
        table_put_real(table, span_seconds(span, sample->ts_ns));
        table_put_real(table, sample->value * mhz_per_khz);
    }
    return analysis_add_plot(analysis, device->overview_rank, error);
}

static Chart *plot_residency(Analysis *analysis, const Module *module,
                             G_GNUC_UNUSED char **parameters, G_GNUC_UNUSED GError **error) {
    const Sampled *sampled = find_track(analysis, module);
    if (!sampled)
        return NULL;
    g_autoptr(GArray) stays = stays_of(analysis, sampled);
    g_autofree char *title = residency_title(module);
    Chart *chart = frequency_bars_new(module->name, title);
    Series *series = chart_new_series(chart, "Time", SERIES_LINE);
    for (guint i = 0; i < stays->len && stays->len <= MAX_NAMED_STATES; i++) {
        const Stay *stay = &g_array_index(stays, Stay, i);
        g_autofree char *label = frequency_state_label(stay->state);
        series_add(series, chart_add_category(chart, label), share_of(sampled, stay));
    }
    return chart;
}

static gboolean present_residency(Analysis *analysis, const Module *module, GError **error) {
    static const Column columns[] = {{"frequency", COLUMN_REAL, "MHz"},
                                     {"time", COLUMN_REAL, "ms"},
                                     {"share", COLUMN_REAL, "%"},
                                     {0}};
    const Sampled *sampled = find_track(analysis, module);
    if (!sampled)
        return TRUE;

    g_autofree char *title = residency_title(module);
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, title, TABLE_RANKED);
    table_add_columns(table, columns);
    g_autoptr(GArray) stays = stays_of(analysis, sampled);
    for (guint i = 0; i < stays->len; i++) {
        const Stay *stay = &g_array_index(stays, Stay, i);
        table_put_real(table,
                       stay->state == STATE_UNKNOWN ? NAN : (double)stay->state * mhz_per_khz);
        table_put_real(table, stay->time_ns / NS_PER_MS);
        table_put_real(table, share_of(sampled, stay));
    }
    return analysis_add_plot(analysis, 0, error);
}

#define GPU                                                                                        \
    .needs = "gpu_frequency events or samples of the GPU's frequency", .metrics = gpu_metrics,     \
    .variant = &gpu
#define DDR                                                                                        \
    .needs = "devfreq events or samples of the memory's frequency", .metrics = ddr_metrics,        \
    .variant = &ddr
#define DSU                                                                                        \
    .needs = "devfreq events or samples of the DSU's frequency", .metrics = dsu_metrics,           \
    .variant = &dsu
#define SERIES .measure = measure, .present = present_series, .plot = plot_series
#define RESIDENCY .measure = measure, .present = present_residency, .plot = plot_residency

const Module gpu_freq_module = {"gpu_freq", "GPU frequency over time", GPU, SERIES};
const Module gpu_freq_stat_module = {"gpu_freq_stat", "Time of the GPU at each frequency", GPU,
                                     RESIDENCY};
const Module ddr_freq_module = {"ddr_freq", "Memory frequency over time", DDR, SERIES};
const Module ddr_freq_stat_module = {"ddr_freq_stat", "Time of the memory at each frequency", DDR,
                                     RESIDENCY};
const Module dsu_freq_module = {
    "dsu_freq", "Frequency of the DSU, which holds the L3 cache, over time", DSU, SERIES};
