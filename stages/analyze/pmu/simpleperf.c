/* simpleperf: the events that simpleperf stat or perf stat counted, and what follows from them. */
#include "stages/analyze/pmu/count_charts.h"
#include "stages/analyze/pmu/count_tables.h"
#include "stages/analyze/pmu/ratios.h"
#include "stages/analyze/ranking_chart.h"

static const MetricInfo metrics[] = {
    {"pmu.total", "", BETTER_NEITHER, OVERALL_NONE, "the event, EVENT@cpuN",
     "The count as the tool printed it; clocks are in ms", .role = {.growth = GROWTH_TOTAL}},
    {"pmu.estimate", "", BETTER_NEITHER, OVERALL_NONE, "the event",
     "The total, scaled up for the time that the event waited for a counter",
     .role = {.growth = GROWTH_TOTAL,
              .evidence = EVIDENCE_WORK,
              .evidence_scopes = "instructions*"}},
    {"pmu.ipc", "", BETTER_HIGHER, OVERALL_EMPTY, "empty, cpuN",
     "Instructions per cycle; low when the core waits", .headline = TRUE},
    {"pmu.cpi", "", BETTER_LOWER, OVERALL_EMPTY, "empty, cpuN",
     "Cycles per instruction, the inverse of IPC"},
    {"pmu.ghz", "GHz", BETTER_NEITHER, OVERALL_EMPTY, "empty",
     "Cycles over task-clock: the mean clock rate while it ran"},
    {"pmu.mips", "MIPS", BETTER_HIGHER, OVERALL_EMPTY, "empty",
     "Millions of instructions per second of task-clock"},
    {"pmu.cpus_utilized", "CPUs", BETTER_LOWER, OVERALL_EMPTY, "empty",
     "task-clock over elapsed time: how many cores it kept busy", .headline = TRUE},
    {"pmu.cache_miss_rate", "%", BETTER_LOWER, OVERALL_EMPTY, "empty",
     "Cache references that missed", .headline = TRUE},
    {"pmu.branch_miss_rate", "%", BETTER_LOWER, OVERALL_EMPTY, "empty",
     "Branches that were mispredicted"},
    {"pmu.mpki", "MPKI", BETTER_LOWER, OVERALL_NONE, "the miss event",
     "Misses or refills per thousand instructions"},
    {"pmu.stalled", "%", BETTER_LOWER, OVERALL_NONE, "frontend, backend",
     "Cycles with no instruction to issue (frontend), or no room for one (backend)"},
    {"pmu.topdown", "%", BETTER_LOWER, OVERALL_NONE,
     "frontend_bound, backend_bound, bad_speculation, retiring (of which more is better)",
     "Where the pipeline's slots went; the four add up to 100"},
    {0},
};

static const char help[] =
    "A column is EVENT or EVENT(cpuN). A chart's parameter is a column's name, or the start of\n"
    "several: simpleperf(cache-misses(cpu0),cpu-cycles(cpu0)).\n"
    "Ratios are of whole-capture estimates, between events with the same modifiers.\n\n"
    "Top-down gives each issue slot of the pipeline one fate:\n"
    "  frontend_bound   empty, as fetch or decode fell behind: look at code size and layout\n"
    "  backend_bound    empty, as the core waited for data or a unit: look at cache misses\n"
    "  bad_speculation  work that was thrown away: look at mispredicted branches\n"
    "  retiring         useful work\n"
    "Count one of these sets for it:\n"
    "  Arm              raw-stall-slot-frontend, raw-stall-slot-backend, raw-op-spec,\n"
    "                   raw-op-retired (in perf: stall_slot_frontend and so on)\n"
    "  Intel            topdown-fe-bound, topdown-be-bound, topdown-bad-spec, topdown-retiring\n"
    "  before Ice Lake  topdown-total-slots, topdown-slots-issued, topdown-slots-retired,\n"
    "                   topdown-fetch-bubbles, topdown-recovery-bubbles\n"
    "Arm's shares are of stalled plus issued slots, without any one core's corrections.\n";

static void add_totals(Analysis *analysis, const Module *module, const Tallies *tallies) {
    g_autoptr(GPtrArray) all = tallies_list(tallies);
    MetricInfo total = *module_metric(module, "pmu.total");
    MetricInfo estimate = *module_metric(module, "pmu.estimate");
    for (guint i = 0; i < all->len; i++) {
        const Tally *tally = all->pdata[i];
        total.unit = estimate.unit = tally->unit;
        double coverage = tallies->duration_ns
                              ? (double)tally->whole->listed_ns / (double)tallies->duration_ns
                              : 1;
        g_autofree char *scope = tally->cpu == ANY_CPU
                                     ? g_strdup(tally->event)
                                     : g_strdup_printf("%s@cpu%d", tally->event, tally->cpu);
        analysis_add_metric(analysis, tallies->source, total.name, scope, tally->count, coverage,
                            .info = &total);
        if (tally->cpu == ANY_CPU)
            analysis_add_metric(analysis, tallies->source, estimate.name, scope, tally->estimate,
                                coverage, .info = &estimate);
    }
}

static void add_ratios(Analysis *analysis, const Module *module, const Tallies *tallies) {
    g_autoptr(GArray) ratios = ratios_derive(tallies);
    for (guint i = 0; i < ratios->len; i++) {
        const Ratio *ratio = &g_array_index(ratios, Ratio, i);
        MetricInfo info = *module_metric(module, ratio->metric);
        if (g_str_equal(ratio->scope, "retiring"))
            info.better = BETTER_HIGHER;
        g_autofree char *basis = basis_new("events", ratio->events);
        analysis_add_metric(analysis, tallies->source, ratio->metric, ratio->scope, ratio->value, 1,
                            .basis = basis, .info = &info);
    }
}

static void show_ratios(Analysis *analysis, const Module *module, const Tallies *tallies) {
    static const Column columns[] = {{"metric", COLUMN_TEXT}, {"scope", COLUMN_TEXT},
                                     {"value", COLUMN_REAL},  {"unit", COLUMN_TEXT},
                                     {"events", COLUMN_TEXT}, {0}};
    g_autoptr(GArray) ratios = ratios_derive(tallies);
    g_autoptr(Table) table =
        analysis_new_table(analysis, "ratios", "Derived figures", TABLE_RANKED);
    table_add_columns(table, columns);
    Chart *topdown = ranking_chart_new("simpleperf_topdown", "Top-down", "Slots", "%", 0);
    chart_new_series(topdown, "Slots", SERIES_LINE);
    for (guint i = 0; i < ratios->len; i++) {
        const Ratio *ratio = &g_array_index(ratios, Ratio, i);
        table_put_text(table, ratio->metric);
        table_put_text(table, ratio->scope);
        table_put_real(table, ratio->value);
        table_put_text(table, module_metric(module, ratio->metric)->unit);
        table_put_text(table, ratio->events);
        if (g_str_equal(ratio->metric, "pmu.topdown"))
            ranking_chart_add(topdown, ratio->scope, &ratio->value);
    }
    analysis_add_chart(analysis, topdown);
}

static void report_time_problems(Analysis *analysis, const Tallies *tallies) {
    const Source *source = tallies->source;
    if (!tallies->span && trim_is_set(tallies->trim))
        source_add_issue(source, ISSUE_UNSUPPORTED,
                         "the counts are totals, which cannot be trimmed, so they are given whole; "
                         "record them with --interval (perf: -I)");
    gboolean has_company = FALSE;
    const Source *other = NULL;
    for (guint i = 0; (other = analysis_source(analysis, i)); i++)
        has_company |= other != source && interval_exists(other->extent);
    if (tallies->span && has_company && source->clock == SOURCE_CLOCK_OWN)
        source_add_issue(source, ISSUE_UNALIGNED_CLOCK,
                         "the counts are timed from their own start, not on the clock of the run's "
                         "other captures: placing them takes simpleperf's counts and an ftrace "
                         "capture with exactly one sched_process_exec of simpleperf");
}

static Chart *plot(Analysis *analysis, G_GNUC_UNUSED const Module *module, char **parameters,
                   GError **error) {
    const Tallies *tallies = tallies_get(analysis);
    return tallies ? count_chart(tallies, parameters, error) : NULL;
}

static gboolean measure(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    const Tallies *tallies = tallies_get(analysis);
    if (!tallies || (!tallies->span && analysis->phase->name))
        return TRUE;
    report_time_problems(analysis, tallies);
    add_totals(analysis, module, tallies);
    add_ratios(analysis, module, tallies);
    return TRUE;
}

static gboolean present(Analysis *analysis, const Module *module, GError **error) {
    enum { MAX_EVENT_CHARTS = 12 };
    const Tallies *tallies = tallies_get(analysis);
    if (!tallies)
        return TRUE;

    count_tables_add_totals(analysis, tallies);
    if (!analysis_add_plot(analysis, 0, error))
        return FALSE;
    show_ratios(analysis, module, tallies);
    if (tallies->span)
        count_tables_add_series(analysis, tallies);
    for (guint i = 0; i < MIN(tallies->events->len, MAX_EVENT_CHARTS); i++)
        analysis_add_chart(analysis, count_chart_of_event(tallies, tallies->events->pdata[i]));
    return TRUE;
}

const Module simpleperf_module = {
    .name = "simpleperf",
    .summary = "Counted events by core and over time, with IPC, miss rates and top-down",
    .needs = "the output of simpleperf stat or perf stat",
    .help = help,
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_NAMES,
};
