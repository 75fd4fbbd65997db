#include "charts/chart.h"

#include <math.h>

static void series_free(gpointer data) {
    Series *series = data;
    g_free(series->name);
    g_free(series->unit);
    g_array_unref(series->points);
    g_clear_pointer(&series->means, g_array_unref);
    g_free(series);
}

static void block_clear(gpointer block) {
    g_free((char *)((TimelineBlock *)block)->label);
}

static void shade_clear(gpointer shade) {
    g_free((char *)((Shade *)shade)->name);
}

Chart *chart_new(ChartKind kind, const char *name, const char *title) {
    Chart *chart = g_new0(Chart, 1);
    chart->kind = kind;
    chart->name = g_strdup(name);
    chart->title = g_strdup(title);
    chart->x = chart->y[0] = chart->y[1] = (ChartAxis){.min = NAN, .max = NAN};
    chart->categories = g_ptr_array_new_with_free_func(g_free);
    chart->libraries = g_ptr_array_new_with_free_func(g_free);
    chart->series = g_ptr_array_new_with_free_func(series_free);
    chart->boxes = g_array_new(FALSE, FALSE, sizeof(FlameBox));
    chart->blocks = g_array_new(FALSE, FALSE, sizeof(TimelineBlock));
    g_array_set_clear_func(chart->blocks, block_clear);
    chart->shades = g_array_new(FALSE, FALSE, sizeof(Shade));
    g_array_set_clear_func(chart->shades, shade_clear);
    return chart;
}

void chart_free(Chart *chart) {
    if (!chart)
        return;
    chart_label_axis(&chart->x, NULL, NULL);
    chart_label_axis(&chart->y[0], NULL, NULL);
    chart_label_axis(&chart->y[1], NULL, NULL);
    g_free(chart->name);
    g_free(chart->module);
    g_free(chart->title);
    g_free(chart->note);
    g_ptr_array_unref(chart->categories);
    g_ptr_array_unref(chart->libraries);
    g_ptr_array_unref(chart->series);
    g_array_unref(chart->boxes);
    g_array_unref(chart->blocks);
    g_array_unref(chart->shades);
    g_free(chart);
}

void chart_label_axis(ChartAxis *axis, const char *label, const char *unit) {
    g_free(axis->label);
    g_free(axis->unit);
    axis->label = g_strdup(label);
    axis->unit = g_strdup(unit);
}

void chart_set_note(Chart *chart, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *note = g_strdup_vprintf(format, args);
    va_end(args);
    g_free(chart->note);
    chart->note = note;
}

void chart_extend_note(Chart *chart, const char *sentence) {
    if (chart->note)
        chart_set_note(chart, "%s. %s", chart->note, sentence);
    else
        chart_set_note(chart, "%s", sentence);
}

guint chart_add_category(Chart *chart, const char *name) {
    return chart_add_function(chart, name, NULL);
}

guint chart_add_function(Chart *chart, const char *name, const char *library) {
    g_ptr_array_add(chart->categories, g_strdup(name));
    g_ptr_array_add(chart->libraries, g_strdup(library));
    return chart->categories->len - 1;
}

Series *chart_new_series(Chart *chart, const char *name, SeriesStyle style) {
    Series *series = g_new0(Series, 1);
    series->name = g_strdup(name);
    series->style = style;
    series->points = g_array_new(FALSE, FALSE, sizeof(ChartPoint));
    g_ptr_array_add(chart->series, series);
    return series;
}

void chart_add_shade(Chart *chart, Shade shade) {
    shade.name = g_strdup(shade.name);
    g_array_append_val(chart->shades, shade);
}

void series_add(Series *series, double x, double y) {
    ChartPoint point = {x, y};
    g_array_append_val(series->points, point);
}

guint64 chart_count_points(const Chart *chart) {
    guint64 count = 0;
    for (guint i = 0; i < chart->series->len; i++)
        count += ((const Series *)chart->series->pdata[i])->points->len;
    return count;
}

guint chart_heat_rows(const Chart *chart) {
    guint count = chart->series->len;
    return count > MAX_OWN_SCALE_ROWS && ((const Series *)chart->series->pdata[0])->unit
               ? MAX_OWN_SCALE_ROWS
               : count;
}

gboolean chart_repeats_key(const Chart *chart, guint index) {
    const Series *series = chart->series->pdata[index];
    const Series *before = index ? chart->series->pdata[index - 1] : NULL;
    return before && series->style == SERIES_MARKS && before->style == SERIES_MARKS &&
           series->alarming && before->alarming && g_str_equal(series->name, before->name);
}

gboolean chart_prune(Chart *chart) {
    for (guint i = chart->series->len; i-- > 0;)
        if (!((const Series *)chart->series->pdata[i])->points->len)
            g_ptr_array_remove_index(chart->series, i);
    return chart->series->len || chart->boxes->len;
}

/* Finds or makes room for `wanted` among the y axes, and returns its index. */
static int share_axis(Chart *chart, const ChartAxis *wanted) {
    int axis = g_strcmp0(chart->y[0].unit, wanted->unit) != 0;
    ChartAxis *target = &chart->y[axis];
    if (!target->label) {
        *target = (ChartAxis){.min = wanted->min, .max = wanted->max};
        chart_label_axis(target, wanted->label, wanted->unit);
        return axis;
    }
    if (g_strcmp0(target->unit, wanted->unit) != 0)
        chart_label_axis(target, "Mixed units", NULL);
    else if (g_strcmp0(target->label, wanted->label) != 0)
        chart_label_axis(target, "Value", wanted->unit);
    target->min = target->min == wanted->min ? wanted->min : NAN;
    target->max = target->max == wanted->max ? wanted->max : NAN;
    return axis;
}

gboolean chart_overlay(Chart *chart, Chart *second) {
    if (chart->kind != CHART_XY || second->kind != CHART_XY)
        return FALSE;
    int axes[] = {share_axis(chart, &second->y[0]), 0};
    if (second->y[1].label)
        axes[1] = share_axis(chart, &second->y[1]);
    chart->x.min = isnan(chart->x.min + second->x.min) ? NAN : fmin(chart->x.min, second->x.min);
    chart->x.max = isnan(chart->x.max + second->x.max) ? NAN : fmax(chart->x.max, second->x.max);
    if (second->note && g_strcmp0(chart->note, second->note) != 0)
        chart_extend_note(chart, second->note);
    for (guint i = 0; i < second->series->len; i++) {
        Series *series = second->series->pdata[i];
        series->axis = axes[series->axis];
    }
    g_ptr_array_extend_and_steal(chart->series, second->series);
    second->series = g_ptr_array_new_with_free_func(series_free);
    return TRUE;
}
