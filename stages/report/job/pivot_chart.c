#include "stages/report/job/pivot_chart.h"

#include <math.h>

#include "base/output_file.h"

enum { MAX_CATEGORIES = 60, MAX_GROUPED = 10, MAX_HORIZONTAL_BARS = 40, MAX_STACKED = 200 };

static gboolean holds_shares(const Pivot *pivot) {
    if (!g_str_equal(pivot->unit, "%") || pivot->columns->len < 2 ||
        pivot->columns->len > MAX_STACKED)
        return FALSE;
    for (guint row = 0; row < pivot->rows->len; row++) {
        double sum = 0;
        for (guint column = 0; column < pivot->columns->len; column++)
            sum += fmax(pivot_value(pivot, row, column), 0); /* passes over NaN */
        if (sum != 0 && fabs(sum - 100) > 0.5)
            return FALSE;
    }
    return TRUE;
}

/* The length of "big@" if every column starts so, else 0. */
static size_t shared_prefix_length(const GPtrArray *columns) {
    const char *first = columns->pdata[0];
    const char *at = strchr(first, '@');
    size_t length = at ? (size_t)(at - first) + 1 : 0;
    for (guint i = 1; i < columns->len; i++)
        if (strncmp(columns->pdata[i], first, length) != 0)
            return 0;
    return length;
}

Chart *pivot_chart_new(const Pivot *pivot, guint number) {
    gboolean stacked = holds_shares(pivot);
    gboolean by_row = stacked || pivot->rows->len >= pivot->columns->len;
    const GPtrArray *categories = by_row ? pivot->rows : pivot->columns;
    const GPtrArray *groups = by_row ? pivot->columns : pivot->rows;
    guint category_count = MIN(categories->len, MAX_CATEGORIES);
    guint group_count = stacked ? groups->len : MIN(groups->len, MAX_GROUPED);
    size_t prefix = stacked ? shared_prefix_length(groups) : 0;

    g_autofree char *metric = g_strndup(pivot->title, strcspn(pivot->title, "[ "));
    g_autofree char *wanted = g_strdup_printf(PIVOT_NAME_PREFIX "%u_%s", number, metric);
    g_autofree char *name = output_file_name(wanted);
    Chart *chart = chart_new(stacked ? CHART_STACKED_BARS : CHART_BARS, name, pivot->title);
    chart->horizontal = stacked || category_count * group_count <= MAX_HORIZONTAL_BARS;
    chart->ordinal = prefix > 0;
    chart->y[0].max = stacked ? 100 : NAN;
    chart_label_axis(&chart->x, by_row ? pivot->row_label : "", NULL);
    chart_label_axis(&chart->y[0], "", pivot->unit);
    for (guint i = 0; i < category_count; i++)
        chart_add_category(chart, categories->pdata[i]);
    for (guint group = 0; group < group_count; group++) {
        const char *group_name = (const char *)groups->pdata[group] + prefix;
        Series *series = chart_new_series(chart, group_name, SERIES_LINE);
        for (guint i = 0; i < category_count; i++)
            series_add(series, i,
                       by_row ? pivot_value(pivot, i, group) : pivot_value(pivot, group, i));
    }
    if (category_count < categories->len || group_count < groups->len)
        chart_set_note(chart, "The first %u of %u rows and %u of %u columns",
                       by_row ? category_count : group_count, pivot->rows->len,
                       by_row ? group_count : category_count, pivot->columns->len);
    else if (group_count == 1 && *(const char *)groups->pdata[0])
        chart_set_note(chart, "%s", (const char *)groups->pdata[0]);
    return chart;
}
