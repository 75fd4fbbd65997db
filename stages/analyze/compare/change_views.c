/* The tables of changes, and a dot for each repeat of the key numbers. */
#include <math.h>

#include "stages/analyze/compare/changes.h"
#include "stages/analyze/compare/compare.h"
#include "stages/store/results/table.h"

static void add_table(const Comparison *comparison, const char *name, const char *title,
                      gboolean only_prominent) {
    static const Column columns[] = {{"metric", COLUMN_TEXT}, {"scope", COLUMN_TEXT},
                                     {"before", COLUMN_REAL}, {"after", COLUMN_REAL},
                                     {"unit", COLUMN_TEXT},   {"change", COLUMN_REAL, "%"},
                                     {"remark", COLUMN_TEXT}, {0}};
    static const Column repeat_columns[] = {
        {"low", COLUMN_REAL, "%"}, {"high", COLUMN_REAL, "%"}, {"repeats_needed", COLUMN_INT}, {0}};
    g_autoptr(Table) table =
        table_new(comparison->store->database, name, name, title, TABLE_RANKED);
    if (only_prominent)
        table_add_column(table, "title", COLUMN_TEXT, "");
    table_add_columns(table, columns);
    if (comparison_has_repeats(comparison))
        table_add_columns(table, repeat_columns);
    for (guint i = 0; i < comparison->changes->len; i++) {
        const Change *change = &g_array_index(comparison->changes, Change, i);
        if (only_prominent && !change_is_prominent(change))
            continue;
        g_autofree char *words = only_prominent ? change_title(change) : NULL;
        if (words)
            table_put_text(table, words);
        table_put_text(table, change->metric->name);
        table_put_text(table, change->metric->scope);
        for (int side = BEFORE; side < SIDES; side++)
            table_put_real(table, change->median[side]);
        table_put_text(table, change->metric->unit);
        table_put_real(table, change_percent(change, change->amount));
        table_put_text(table, change->remark);
        if (!comparison_has_repeats(comparison))
            continue;
        table_put_real(table, change_percent(change, change->low));
        table_put_real(table, change_percent(change, change->high));
        if (change->repeats_needed < G_MAXINT)
            table_put_int(table, (gint64)change->repeats_needed);
        else
            table_put_text(table, NULL);
    }
}

void compare_key_numbers(Comparison *comparison) {
    add_table(comparison, "key_numbers", "Key numbers, those that moved first", TRUE);
}

void compare_every_metric(Comparison *comparison) {
    add_table(comparison, "changes", "Every metric", FALSE);
}

static void add_dots(Chart *chart, const Change *change, int side, const char *name) {
    const GArray *values = change->values[side];
    guint first = chart->categories->len;
    Series *dots = chart_new_series(chart, name, SERIES_MARKS);
    for (guint i = 0; i < values->len; i++) {
        g_autofree char *label = g_strdup_printf("%s %u", side_words[side], i + 1);
        series_add(dots, chart_add_category(chart, label), g_array_index(values, double, i));
    }
    g_autofree char *median_name = g_strconcat("Median ", side_words[side], NULL);
    Series *median = chart_new_series(chart, median_name, SERIES_RULE);
    for (guint i = first; i < chart->categories->len; i++)
        series_add(median, i, change->median[side]);
}

static Chart *dot_chart(const Comparison *comparison, const Change *change) {
    const Metric *metric = change->metric;
    const char *scope = *metric->scope ? metric->scope : NULL;
    g_autofree char *name = g_strjoin("_", "repeats", metric->name, scope, NULL);
    g_autofree char *title = change_title(change);
    g_autofree char *finding = change_describe(change);
    Chart *chart = chart_new(CHART_XY, name, title);
    chart_label_axis(&chart->x, "Repeat", NULL);
    chart_label_axis(&chart->y[0], metric->name, *metric->unit ? metric->unit : NULL);
    chart_set_note(chart, "%s", finding);
    for (int side = BEFORE; side < SIDES; side++)
        add_dots(chart, change, side, comparison->sides[side].name);
    return chart;
}

static void add_values(Table *table, const Change *change) {
    for (int side = BEFORE; side < SIDES; side++) {
        for (guint i = 0; i < change->values[side]->len; i++) {
            table_put_text(table, change->metric->name);
            table_put_text(table, change->metric->scope);
            table_put_text(table, side_words[side]);
            table_put_int(table, i + 1);
            table_put_real(table, g_array_index(change->values[side], double, i));
            table_put_text(table, change->metric->unit);
        }
    }
}

void compare_repeats(Comparison *comparison) {
    enum { MOST_CHARTS = 16 };
    static const Column columns[] = {{"metric", COLUMN_TEXT},
                                     {"scope", COLUMN_TEXT},
                                     {"side", COLUMN_TEXT},
                                     {"repeat", COLUMN_INT},
                                     {"value", COLUMN_REAL},
                                     {"unit", COLUMN_TEXT},
                                     {0}};
    guint drawn = 0;
    g_autoptr(Table) table =
        table_new(comparison->store->database, "repeats", "repeats", "Each repeat", TABLE_RANKED);
    table_add_columns(table, columns);
    for (guint i = 0; i < comparison->changes->len && drawn < MOST_CHARTS; i++) {
        const Change *change = &g_array_index(comparison->changes, Change, i);
        if (!change_leads(comparison, change) || isnan(change->amount) ||
            change->values[BEFORE]->len + change->values[AFTER]->len <= SIDES)
            continue;
        comparison_add_chart(comparison, "repeats", dot_chart(comparison, change));
        add_values(table, change);
        drawn++;
    }
}
