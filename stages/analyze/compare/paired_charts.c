/* One chart from each pair that the two runs have: overlaid series, or a differential flame graph.
 */

#include "charts/flame_tree.h"
#include "stages/analyze/compare/compare.h"

static const Series *series_named(const Chart *chart, const char *name) {
    for (guint i = 0; i < chart->series->len; i++)
        if (g_str_equal(((const Series *)chart->series->pdata[i])->name, name))
            return chart->series->pdata[i];
    return NULL;
}

static void copy_series(Chart *chart, const Series *series, const char *side) {
    g_autofree char *name = g_strdup_printf("%s, %s", series->name, side);
    Series *copy = chart_new_series(chart, name, series->style);
    copy->thinned = series->thinned;
    copy->stretch = series->stretch;
    g_array_append_vals(copy->points, series->points->data, series->points->len);
}

static Chart *overlay(const Chart *before, const Chart *after) {
    enum { MAX_PAIRS = 4 };
    if (g_strcmp0(before->y[0].unit, after->y[0].unit) != 0)
        return NULL;
    /* A lone series can change its name, as a GPU's track does, unless it gives the chart's title.
     */
    gboolean lone = before->series->len == 1 && after->series->len == 1 &&
                    g_str_equal(before->title, after->title);
    g_autoptr(Chart) chart = chart_new(CHART_XY, after->name, after->title);
    chart_label_axis(&chart->x, after->x.label, after->x.unit);
    chart_label_axis(&chart->y[0], after->y[0].label, after->y[0].unit);
    chart->y[0].min = after->y[0].min;
    chart->overview_rank = after->overview_rank;
    guint pairs = 0;
    for (guint i = 0; i < after->series->len; i++) {
        const Series *series = after->series->pdata[i];
        const Series *earlier = series_named(before, series->name);
        if (!earlier && lone)
            earlier = before->series->pdata[0];
        if (!earlier || earlier->axis || series->axis || series->style > SERIES_STEP ||
            pairs++ >= MAX_PAIRS)
            continue;
        copy_series(chart, earlier, side_words[BEFORE]);
        copy_series(chart, series, side_words[AFTER]);
    }
    if (pairs > MAX_PAIRS)
        chart_set_note(chart, "The first %d of %u series", MAX_PAIRS, pairs);
    return pairs ? g_steal_pointer(&chart) : NULL;
}

static Chart *differential_flame(const Chart *before, const Chart *after) {
    if (g_strcmp0(before->x.unit, after->x.unit) != 0)
        return NULL;
    Chart *chart = flame_chart_difference(before, after);
    chart_set_note(chart, "Widths are after; colours are the change from before");
    return chart;
}

static gboolean is_like(gconstpointer candidate, gconstpointer wanted) {
    const Chart *a = candidate;
    const Chart *b = wanted;
    return g_str_equal(a->name, b->name) && a->kind == b->kind &&
           !a->categories->len == !b->categories->len;
}

void compare_charts(Comparison *comparison) {
    GPtrArray *earlier = comparison->sides[BEFORE].charts;
    const GPtrArray *charts = comparison->sides[AFTER].charts;
    for (guint i = 0; i < charts->len; i++) {
        const Chart *after = charts->pdata[i];
        guint index = 0;
        if (!g_ptr_array_find_with_equal_func(earlier, after, is_like, &index))
            continue;
        Chart *paired = NULL;
        if (after->kind == CHART_XY && !after->categories->len)
            paired = overlay(earlier->pdata[index], after);
        else if (after->kind == CHART_FLAME)
            paired = differential_flame(earlier->pdata[index], after);
        if (!paired)
            continue;
        if (comparison->sides[BEFORE].runs->len + comparison->sides[AFTER].runs->len > SIDES)
            chart_extend_note(paired, "Each side's most typical repeat");
        comparison_add_chart(comparison, "overlays", paired);
    }
}
