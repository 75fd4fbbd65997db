#include "stages/report/job/trend_charts.h"

#include <math.h>

#include "base/output_file.h"
#include "stages/report/job/check_text.h"
#include "stages/report/png/chart_file.h"
#include "stages/store/results/shown_unit.h"
#include "stages/store/results/verdict_words.h"

static const Check *check_at(const GPtrArray *checks, guint index) {
    return checks->pdata[index];
}

static const TrendPoint *point_at(const Check *check, guint index) {
    return &g_array_index(check->trend, TrendPoint, index);
}

static guint count_values(const Check *check) {
    guint count = 0;
    for (guint i = 0; i < check->trend->len; i++)
        count += isfinite(point_at(check, i)->value) != 0;
    return count;
}

static const Check *with_most_values(const GPtrArray *checks) {
    const Check *most = check_at(checks, 0);
    for (guint i = 1; i < checks->len; i++)
        if (count_values(check_at(checks, i)) > count_values(most))
            most = check_at(checks, i);
    return most;
}

static void add_band(Chart *chart, const GPtrArray *checks) {
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = check_at(checks, i);
        if (!isfinite(check->band_low) || !isfinite(check->band_high))
            continue;
        Series *band = chart_new_series(chart, "baseline", SERIES_BAND);
        for (guint end = 0; end < 2; end++) {
            series_add(band, end * chart->categories->len - 0.5, check->band_low);
            series_add(band, end * chart->categories->len - 0.5, check->band_high);
        }
        return;
    }
}

static void add_limit(Chart *chart, const char *side, double limit) {
    if (!isfinite(limit))
        return;
    g_autofree char *quantity = quantity_describe(limit, chart->y[0].unit);
    g_autofree char *name = g_strdup_printf("budget %s %s", side, quantity);
    series_add(chart_new_series(chart, name, SERIES_RULE), 0, limit);
}

static void add_failures(Chart *chart, const GPtrArray *checks, const Check *shown) {
    g_autoptr(GHashTable) builds = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < checks->len; i++)
        for (guint j = 0; j < check_at(checks, i)->trend->len; j++)
            if (point_at(check_at(checks, i), j)->failed)
                g_hash_table_add(builds, (gpointer)point_at(check_at(checks, i), j)->build);
    if (g_hash_table_size(builds) == 0)
        return;
    Series *marks = chart_new_series(chart, "failed", SERIES_MARKS);
    marks->alarming = TRUE;
    for (guint i = 0; i < shown->trend->len; i++)
        if (g_hash_table_contains(builds, point_at(shown, i)->build))
            series_add(marks, i, point_at(shown, i)->value);
}

static void rescale(Chart *chart, ShownUnit shown) {
    chart_label_axis(&chart->y[0], "", shown.unit);
    for (guint i = 0; i < chart->series->len; i++) {
        GArray *points = ((Series *)chart->series->pdata[i])->points;
        for (guint j = 0; j < points->len; j++)
            g_array_index(points, ChartPoint, j).y *= shown.scale;
    }
}

static Chart *chart_of(const GPtrArray *checks, const char *name) {
    const Check *worst = check_at(checks, 0);
    const Check *shown = with_most_values(checks);
    g_autofree char *subject = check_subject(worst);
    g_autofree char *title = g_strjoin(": ", worst->series, subject, NULL);
    g_autofree char *description = check_describe(worst);
    g_autofree char *verdict = check_verdict_text(worst);
    Chart *chart = chart_new(CHART_XY, name, title);
    /* The title has the subject, with which a description starts. */
    chart_set_note(chart, "%s%s%s", verdict, isnan(worst->value) ? "" : ":",
                   description + strlen(subject));
    chart_label_axis(&chart->y[0], "", shown->unit);
    Series *values = chart_new_series(chart, "value", SERIES_LINE);
    for (guint i = 0; i < shown->trend->len; i++)
        series_add(values, chart_add_category(chart, point_at(shown, i)->build),
                   point_at(shown, i)->value);
    add_band(chart, checks);
    for (guint i = 0; i < checks->len; i++) {
        add_limit(chart, "≥", check_at(checks, i)->min);
        add_limit(chart, "≤", check_at(checks, i)->max);
    }
    add_failures(chart, checks, shown);
    rescale(chart, shown_unit(shown->metric, shown->unit));
    return chart;
}

static gboolean have_same_value(const Check *a, const Check *b) {
    return a->value == b->value || (isnan(a->value) && isnan(b->value));
}

/* The name of the check's trend. `firsts` maps each name so far to its first check. Checks of
 * one metric can differ in value, when they pick different runs, and then cannot share. */
static char *name_for(const Check *check, GHashTable *firsts) {
    for (guint number = 1;; number++) {
        /* The file's name gets a hash in place of the line ends, so that no two are the same. */
        g_autoptr(GString) key = g_string_new(TREND_NAME_PREFIX);
        g_string_append_printf(key, "%s\n%s%s%s", check->series, check->metric,
                               *check->scope ? "\n" : "", check->scope);
        if (*check->phase)
            g_string_append_printf(key, "\nduring %s", check->phase);
        if (number > 1)
            g_string_append_printf(key, "\t%u", number);
        g_autofree char *name = output_file_name(key->str);
        const Check *first = g_hash_table_lookup(firsts, name);
        if (!first)
            g_hash_table_insert(firsts, g_strdup(name), (gpointer)check);
        if (!first || have_same_value(first, check))
            return g_steal_pointer(&name);
    }
}

static void trend_free(gpointer data) {
    Trend *trend = data;
    g_ptr_array_unref(trend->checks);
    chart_free(trend->chart);
    g_free(trend->path);
    g_free(trend);
}

Trends *trends_new(const Verdicts *verdicts) {
    Trends *trends = g_new0(Trends, 1);
    trends->drawn = g_ptr_array_new_with_free_func(trend_free);
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < verdicts->checks->len; i++) {
        const Check *check = check_at(verdicts->checks, i);
        if (count_values(check) == 0)
            continue;
        g_autofree char *name = name_for(check, firsts);
        guint index;
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index)) {
            if ((index = names->len) == MAX_TRENDS)
                continue;
            Trend trend = {g_ptr_array_new(), NULL, chart_file_path(name)};
            g_ptr_array_add(trends->drawn, g_memdup2(&trend, sizeof trend));
            g_ptr_array_add(names, g_steal_pointer(&name));
        }
        g_ptr_array_add(((Trend *)trends->drawn->pdata[index])->checks, (gpointer)check);
    }
    for (guint i = 0; i < names->len; i++) {
        Trend *trend = trends->drawn->pdata[i];
        trend->chart = chart_of(trend->checks, names->pdata[i]);
    }
    trends->left_out = g_hash_table_size(firsts) - names->len;
    return trends;
}

void trends_free(Trends *trends) {
    if (!trends)
        return;
    g_ptr_array_unref(trends->drawn);
    g_free(trends);
}

const Trend *trends_find(const Trends *trends, const Check *check) {
    for (guint i = 0; i < trends->drawn->len; i++)
        if (g_ptr_array_find(((const Trend *)trends->drawn->pdata[i])->checks, check, NULL))
            return trends->drawn->pdata[i];
    return NULL;
}
