#include "stages/analyze/pmu/count_charts.h"

#include "stages/analyze/ranking_chart.h"
#include "stages/analyze/time/time_chart.h"

static void add_rate(Chart *chart, const Span *span, const Tally *tally, int axis) {
    StepPlot plot = step_plot_start(chart, tally->name, span);
    ((Series *)chart->series->pdata[chart->series->len - 1])->axis = axis;
    for (guint i = 0; i < tally->points->len; i++) {
        const TallyPoint *point = &g_array_index(tally->points, TallyPoint, i);
        step_plot_add(&plot, interval_overlap(point->time, span->whole), tally_point_rate(point));
    }
    step_plot_finish(&plot);
}

/* Has an axis for each of the first two units. */
static Chart *rates_chart(const Span *span, const GPtrArray *chosen, const char *name,
                          const char *title) {
    Chart *chart = time_chart_new(name, title, span, NULL, NULL);
    guint left_out = 0;
    for (guint i = 0; i < chosen->len; i++) {
        const Tally *tally = chosen->pdata[i];
        g_autofree char *unit = g_strconcat(*tally->unit ? tally->unit : "events", "/s", NULL);
        int axis = chart->y[0].unit && !g_str_equal(chart->y[0].unit, unit);
        if (!chart->y[axis].unit) {
            chart_label_axis(&chart->y[axis], "Rate", unit);
            chart->y[axis].min = 0;
        }
        if (g_str_equal(chart->y[axis].unit, unit))
            add_rate(chart, span, tally, axis);
        else
            left_out++;
    }
    if (left_out)
        chart_set_note(chart, "Columns in a third unit are left out: %u", left_out);
    return chart;
}

static Chart *totals_chart(const GPtrArray *chosen, const char *name, const char *title) {
    const char *unit = ((const Tally *)chosen->pdata[0])->unit;
    Chart *chart = ranking_chart_new(name, title, "Total", *unit ? unit : "events", 0);
    chart_new_series(chart, "Total", SERIES_LINE);
    gboolean too_low = FALSE;
    for (guint i = 0; i < chosen->len; i++) {
        const Tally *tally = chosen->pdata[i];
        too_low |= tally->running < 1 && tally->count != tally->estimate;
        if (g_str_equal(tally->unit, unit))
            ranking_chart_add(chart, tally->name, &tally->count);
    }
    if (chart->categories->len < chosen->len)
        chart_set_note(chart, "%u of %u columns; the table has them all", chart->categories->len,
                       chosen->len);
    if (too_low)
        chart_extend_note(chart, "Not scaled for multiplexing");
    return chart;
}

static Chart *chart_of(const Tallies *tallies, const GPtrArray *chosen, const char *name,
                       const char *title) {
    if (!chosen->len)
        return NULL;
    return tallies->span ? rates_chart(tallies->span, chosen, name, title)
                         : totals_chart(chosen, name, title);
}

/* A whole name means that column alone, so that `cycles` does not bring in `cycles:u`. */
static gboolean choose(const GPtrArray *all, const char *parameter, GPtrArray *chosen) {
    gboolean found = FALSE;
    for (int by_prefix = FALSE; by_prefix <= TRUE && !found; by_prefix++) {
        for (guint i = 0; i < all->len; i++) {
            const char *name = ((const Tally *)all->pdata[i])->name;
            if (!(by_prefix ? g_str_has_prefix(name, parameter) : g_str_equal(name, parameter)))
                continue;
            found = TRUE;
            if (!g_ptr_array_find(chosen, all->pdata[i], NULL))
                g_ptr_array_add(chosen, all->pdata[i]);
        }
    }
    return found;
}

static void fail_no_column(const Tallies *tallies, const char *parameter, GError **error) {
    g_autoptr(GString) events = g_string_new(NULL);
    for (guint i = 0; i < tallies->events->len; i++) {
        const Tally *tally = tallies->events->pdata[i];
        if (!isnan(tally->count))
            g_string_append_printf(events, "%s%s%s", events->len ? ", " : "", tally->name,
                                   tally->cpus->len ? "[(cpuN)]" : "");
    }
    g_set_error(error, SPPIPE_ERROR, ERROR_EMPTY, "no column starts with \"%s\"; there are %s",
                parameter, events->str);
}

static int plain_counts_first(gconstpointer a, gconstpointer b) {
    return (*(*(Tally *const *)a)->unit != 0) - (*(*(Tally *const *)b)->unit != 0);
}

Chart *count_chart(const Tallies *tallies, char **parameters, GError **error) {
    g_autoptr(GPtrArray) all = tallies_list(tallies);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint i = 0; !*parameters && i < all->len; i++)
        if (((const Tally *)all->pdata[i])->cpu == ANY_CPU)
            g_ptr_array_add(chosen, all->pdata[i]);
    g_ptr_array_sort(chosen, plain_counts_first);
    for (; *parameters && all->len; parameters++) {
        if (!choose(all, *parameters, chosen)) {
            fail_no_column(tallies, *parameters, error);
            return NULL;
        }
    }
    return chart_of(tallies, chosen, "simpleperf", "Counted events");
}

Chart *count_chart_of_event(const Tallies *tallies, const Tally *whole) {
    enum { MAX_CPU_LINES = 12 };
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (guint cpu = 0; cpu < whole->cpus->len && whole->cpus->len <= MAX_CPU_LINES; cpu++)
        if (whole->cpus->pdata[cpu])
            g_ptr_array_add(chosen, whole->cpus->pdata[cpu]);
    if (!chosen->len && tallies->span && tallies->events->len > 1)
        g_ptr_array_add(chosen, (gpointer)whole);
    g_autofree char *name = g_strconcat("simpleperf_", whole->event, NULL);
    return isnan(whole->count) ? NULL : chart_of(tallies, chosen, name, whole->event);
}
