/* counters: every other value that a capture follows over time. */
#include "base/order.h"
#include "stages/analyze/sampled/sampled.h"

#define SCOPES "the counter's name"

enum { FIGURES = 3 };

static const MetricInfo metrics[FIGURES + 1] = {
    {"counter.avg", "", BETTER_NEITHER, OVERALL_NONE, SCOPES, "Mean, weighted by time"},
    {"counter.min", "", BETTER_NEITHER, OVERALL_NONE, SCOPES, "Lowest sample"},
    {"counter.max", "", BETTER_NEITHER, OVERALL_NONE, SCOPES, "Highest sample"},
};

static const char *unit_of(const Sampled *counter) {
    return names_text(counter->source->store->names, counter->track->unit);
}

/* Counters that never change say least. */
static int liveliest_first(gconstpointer a, gconstpointer b) {
    const Sampled *first = *(Sampled *const *)a;
    const Sampled *second = *(Sampled *const *)b;
    gint64 first_samples = first->min < first->max ? first->samples : 0;
    gint64 second_samples = second->min < second->max ? second->samples : 0;
    return ORDER(second_samples, first_samples);
}

static Chart *chart_of(Analysis *analysis, const Module *module, const GPtrArray *counters) {
    if (!counters->len)
        return NULL;
    const Sampled *first = counters->pdata[0];
    const char *unit = unit_of(first);
    for (guint i = 1; i < counters->len; i++)
        unit = unit == unit_of(counters->pdata[i]) ? unit : "";
    gboolean is_one = counters->len == 1;
    return sampled_chart(analysis, counters, module->name, is_one ? first->name : "Counters",
                         is_one ? first->name : "Each counter", *unit ? unit : NULL, 1);
}

static Chart *plot(Analysis *analysis, const Module *module, char **parameters,
                   G_GNUC_UNUSED GError **error) {
    g_autoptr(GPtrArray) all = sampled_find_all(analysis, TRACK_COUNTER);
    g_autoptr(GPtrArray) chosen = sampled_choose(all, parameters);
    return chart_of(analysis, module, *parameters ? chosen : all);
}

/* Counters have unlike units, so each row is coloured within its own range. A page can show those
 * past the last row as lines, so they come along up to a number of samples. */
static Chart *heat_map(Analysis *analysis, const GPtrArray *liveliest) {
    enum { MAX_SAMPLES = 100000 };
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    gint64 samples = 0;
    for (guint i = 0; i < liveliest->len; i++) {
        Sampled *counter = liveliest->pdata[i];
        gboolean has_room = samples + counter->samples <= MAX_SAMPLES;
        if (!(counter->min < counter->max) || (rows->len >= MAX_OWN_SCALE_ROWS && !has_room))
            continue;
        samples += rows->len >= MAX_OWN_SCALE_ROWS ? counter->samples : 0;
        g_ptr_array_add(rows, counter);
    }
    if (rows->len < 2)
        return NULL;
    Chart *chart =
        sampled_chart(analysis, rows, "counters_heat_map", "Counters", "Of its own range", "%", 1);
    for (guint i = 0; i < rows->len; i++)
        ((Series *)chart->series->pdata[i])->unit = g_strdup(unit_of(rows->pdata[i]));
    chart->kind = CHART_HEAT_MAP;
    chart->y[0].min = 0;
    chart->y[0].max = 100;
    chart_set_note(chart,
                   "The %u of %u with the most samples. In a config's charts, counters(NAME) draws "
                   "any as a line",
                   chart_heat_rows(chart), liveliest->len);
    return chart;
}

/* How many of the first are drawn as lines: all that change, if they are few and can share an axis.
 * Of many, any one would be arbitrary. */
static guint count_comparable(const GPtrArray *liveliest) {
    enum { MAX_LINES = 4 };
    const char *unit = unit_of(liveliest->pdata[0]);
    guint count = 0;
    for (; count < liveliest->len; count++) {
        const Sampled *counter = liveliest->pdata[count];
        if (!(counter->min < counter->max))
            break;
        if (count == MAX_LINES || (count && (!*unit || unit_of(counter) != unit)))
            return 0;
    }
    return count;
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module,
                        G_GNUC_UNUSED GError **error) {
    g_autoptr(GPtrArray) all = sampled_find_all(analysis, TRACK_COUNTER);
    for (guint i = 0; i < all->len; i++) {
        const Sampled *counter = all->pdata[i];
        MetricInfo infos[FIGURES];
        for (int figure = 0; figure < FIGURES; figure++) {
            infos[figure] = metrics[figure];
            infos[figure].unit = unit_of(counter);
        }
        sampled_add_metrics(analysis, counter, infos, counter->name, 1);
    }
    return TRUE;
}

static gboolean present(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    g_autoptr(GPtrArray) all = sampled_find_all(analysis, TRACK_COUNTER);
    if (!all->len)
        return TRUE;
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "Counters", TABLE_RANKED);
    sampled_write(all, "counter", NULL, table);

    g_ptr_array_sort(all, liveliest_first);
    analysis_add_chart(analysis, heat_map(analysis, all));
    g_ptr_array_set_size(all, (gint)count_comparable(all));
    analysis_add_chart(analysis, chart_of(analysis, module, all));
    return TRUE;
}

const Module counters_module = {
    .name = "counters",
    .summary = "Average, minimum and maximum of each counter",
    .needs = "counters, such as atrace's",
    .metrics = metrics,
    .measure = measure,
    .present = present,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_NAMES,
};
