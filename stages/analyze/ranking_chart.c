#include "stages/analyze/ranking_chart.h"

#include <math.h>

Chart *ranking_chart_new(const char *name, const char *title, const char *label, const char *unit,
                         guint count) {
    Chart *chart = chart_new(CHART_BARS, name, title);
    chart->horizontal = TRUE;
    chart_label_axis(&chart->y[0], label, unit);
    if (count > RANKING_BARS)
        chart_set_note(chart, "The first %d of %u", RANKING_BARS, count);
    return chart;
}

void ranking_chart_add(Chart *chart, const char *name, const double *values) {
    if (chart->categories->len == RANKING_BARS)
        return;
    guint category = chart_add_category(chart, name);
    for (guint i = 0; i < chart->series->len; i++)
        if (!isnan(values[i]))
            series_add(chart->series->pdata[i], category, values[i]);
}
