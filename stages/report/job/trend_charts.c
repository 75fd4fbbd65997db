#include "stages/report/job/trend_charts.h"

#include <math.h>

#include "base/order.h"
#include "base/output_file.h"
#include "stages/report/job/check_text.h"
#include "stages/report/png/chart_file.h"
#include "stages/store/results/metric_title.h"
#include "stages/store/results/shown_unit.h"

/* More devices than colours get another chart. */
enum { MAX_LINES = 10 };

static const Check *check_at(const GPtrArray *checks, guint index) {
    return checks->pdata[index];
}

static const TrendPoint *point_at(const Check *check, guint index) {
    return &g_array_index(check->trend, TrendPoint, index);
}

const TrendPoint *trend_point_of(const Check *check, const char *build) {
    for (guint i = 0; i < check->trend->len; i++)
        if (g_str_equal(point_at(check, i)->build, build))
            return point_at(check, i);
    return NULL;
}

static guint count_values(const Check *check) {
    guint count = 0;
    for (guint i = 0; i < check->trend->len; i++)
        count += isfinite(point_at(check, i)->value) != 0;
    return count;
}

static gboolean is_of_series(gconstpointer check, gconstpointer series) {
    return g_str_equal(((const Check *)check)->series, series);
}

/* const char *: the builds of all lines, in each line's order. Where no line says, by name. */
static GPtrArray *merge_builds(const GPtrArray *lines) {
    GPtrArray *builds = g_ptr_array_new();
    for (guint line = 0; line < lines->len; line++) {
        const Check *check = check_at(lines, line);
        for (guint i = 0, place = 0; i < check->trend->len; i++, place++) {
            const char *build = point_at(check, i)->build;
            guint known;
            if (g_ptr_array_find_with_equal_func(builds, build, g_str_equal, &known)) {
                place = known;
                continue;
            }
            while (place < builds->len && !trend_point_of(check, builds->pdata[place]) &&
                   order_keys_naturally(builds->pdata[place], build, NULL) < 0)
                place++;
            g_ptr_array_insert(builds, (int)place, (gpointer)build);
        }
    }
    return builds;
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

static double limit_of(const Check *check, gboolean upper) {
    return upper ? check->max : check->min;
}

/* Once if every device has it, else for each device by name. */
static void add_limit(Chart *chart, const Trend *trend, guint index, gboolean upper) {
    const Check *check = check_at(trend->checks, index);
    double limit = limit_of(check, upper);
    g_autoptr(GHashTable) holders = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean is_first = TRUE;
    for (guint i = 0; i < trend->checks->len; i++) {
        if (limit_of(check_at(trend->checks, i), upper) != limit)
            continue;
        g_hash_table_add(holders, (gpointer)check_at(trend->checks, i)->series);
        is_first &= i >= index;
    }
    gboolean is_shared = g_hash_table_size(holders) == trend->lines->len;
    if (!isfinite(limit) || (is_shared && !is_first))
        return;
    g_autofree char *quantity = value_for_people(limit, check->unit);
    g_autofree char *name =
        g_strconcat(is_shared ? "" : check_label(check, "device"), is_shared ? "" : " ", "budget ",
                    upper ? "≤ " : "≥ ", quantity, NULL);
    series_add(chart_new_series(chart, name, SERIES_RULE), 0, limit);
}

static gboolean failed_at(const Trend *trend, const char *series, const char *build) {
    for (guint i = 0; i < trend->checks->len; i++) {
        const Check *check = check_at(trend->checks, i);
        const TrendPoint *point = is_of_series(check, series) ? trend_point_of(check, build) : NULL;
        if (point && point->failed)
            return TRUE;
    }
    return FALSE;
}

/* A series has one value for a build, so each line has its own marks. */
static void add_failures(Chart *chart, const Trend *trend, guint line) {
    const Check *check = check_at(trend->lines, line);
    const GArray *values = ((const Series *)chart->series->pdata[line])->points;
    Series *marks = NULL;
    for (guint i = 0; i < chart->categories->len; i++) {
        if (!failed_at(trend, check->series, chart->categories->pdata[i]))
            continue;
        marks = marks ? marks : chart_new_series(chart, "failed", SERIES_MARKS);
        marks->alarming = TRUE;
        series_add(marks, i, g_array_index(values, ChartPoint, i).y);
    }
}

static void rescale(Chart *chart, ShownUnit shown) {
    chart_label_axis(&chart->y[0], "", shown.unit);
    for (guint i = 0; i < chart->series->len; i++) {
        GArray *points = ((Series *)chart->series->pdata[i])->points;
        for (guint j = 0; j < points->len; j++)
            g_array_index(points, ChartPoint, j).y *= shown.scale;
    }
}

/* "main/battle", or with `device` "main/pixel8/battle". */
static char *place_of(const Check *check, gboolean device) {
    const char *parts[] = {check_label(check, "branch"), device ? check_label(check, "device") : "",
                           check_label(check, "scenario")};
    GString *place = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_printf(place, "%s%s", place->len && *parts[i] ? "/" : "", parts[i]);
    return g_string_free(place, FALSE);
}

/* " on pixel8" or " on 3 devices": those that have the worst check's verdict. */
static char *where_worst(const Trend *trend) {
    const Check *worst = check_at(trend->checks, 0);
    g_autoptr(GHashTable) series = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < trend->checks->len; i++) {
        const Check *check = check_at(trend->checks, i);
        if (check->verdict == worst->verdict && check->stale == worst->stale)
            g_hash_table_add(series, (gpointer)check->series);
    }
    return g_hash_table_size(series) > 1
               ? g_strdup_printf(" on %u devices", g_hash_table_size(series))
               : g_strconcat(" on ", check_label(worst, "device"), NULL);
}

static Chart *titled_chart(const Trend *trend, const char *name) {
    const Check *worst = check_at(trend->checks, 0);
    gboolean is_alone = trend->lines->len == 1;
    g_autofree char *place = place_of(worst, is_alone);
    g_autofree char *subject = check_title(worst);
    g_autofree char *title = g_strconcat(subject, *place ? " in " : "", place, NULL);
    g_autofree char *metric = metric_config_name(worst->metric, worst->scope);
    g_autofree char *verdict = check_verdict_text(worst);
    g_autofree char *more = is_alone ? check_outcome(worst) : where_worst(trend);
    Chart *chart = chart_new(CHART_XY, name, title);
    chart_set_note(chart, "%s: %s%s%s", metric, verdict, is_alone && *more ? ", " : "", more);
    return chart;
}

static Chart *chart_of(const Trend *trend, const char *name) {
    Chart *chart = titled_chart(trend, name);
    g_autoptr(GPtrArray) builds = merge_builds(trend->lines);
    for (guint i = 0; i < builds->len; i++)
        chart_add_category(chart, builds->pdata[i]);
    for (guint line = 0; line < trend->lines->len; line++) {
        const Check *check = check_at(trend->lines, line);
        Series *values = chart_new_series(
            chart, trend->lines->len > 1 ? check_label(check, "device") : "value", SERIES_LINE);
        for (guint i = 0; i < builds->len; i++) {
            const TrendPoint *point = trend_point_of(check, builds->pdata[i]);
            series_add(values, i, point ? point->value : NAN);
        }
    }
    if (trend->lines->len == 1)
        add_band(chart, trend->checks);
    for (guint i = 0; i < trend->checks->len; i++) {
        add_limit(chart, trend, i, FALSE);
        add_limit(chart, trend, i, TRUE);
    }
    for (guint line = 0; line < trend->lines->len; line++)
        add_failures(chart, trend, line);
    const Check *first = check_at(trend->lines, 0);
    rescale(chart, shown_unit(first->metric, first->unit));
    return chart;
}

/* Checks of one metric can differ in value, when they pick different runs, and then cannot share a
 * line. Returns whether the trend took the check. */
static gboolean trend_take(Trend *trend, const Check *check) {
    guint line;
    if (trend->lines->len && !g_str_equal(check_at(trend->lines, 0)->unit, check->unit))
        return FALSE;
    if (g_ptr_array_find_with_equal_func(trend->lines, check->series, is_of_series, &line)) {
        const Check *drawn = check_at(trend->lines, line);
        if (drawn->value != check->value && !(isnan(drawn->value) && isnan(check->value)))
            return FALSE;
        if (count_values(check) > count_values(drawn))
            trend->lines->pdata[line] = (gpointer)check;
    } else if (trend->lines->len < MAX_LINES) {
        g_ptr_array_add(trend->lines, (gpointer)check);
    } else {
        return FALSE;
    }
    g_ptr_array_add(trend->checks, (gpointer)check);
    return TRUE;
}

/* The file's name gets a hash in place of the line ends, so that no two are the same. */
static char *trend_name(const Check *check, guint number) {
    g_autofree char *place = place_of(check, FALSE);
    g_autoptr(GString) key = g_string_new(TREND_NAME_PREFIX);
    g_string_append_printf(key, "%s\n%s%s%s", *place ? place : "default", check->metric,
                           *check->scope ? "\n" : "", check->scope);
    if (*check->phase)
        g_string_append_printf(key, "\nduring %s", check->phase);
    if (number > 1)
        g_string_append_printf(key, "\t%u", number);
    return output_file_name(key->str);
}

static void trend_free(gpointer data) {
    Trend *trend = data;
    g_ptr_array_unref(trend->checks);
    g_ptr_array_unref(trend->lines);
    chart_free(trend->chart);
    g_free(trend->path);
    g_free(trend);
}

/* `names` gets the name of each trend that is added to `all`. */
static void place_check(GPtrArray *all, GPtrArray *names, GHashTable *by_name, const Check *check) {
    for (guint number = 1;; number++) {
        g_autofree char *name = trend_name(check, number);
        Trend *trend = g_hash_table_lookup(by_name, name);
        if (!trend) {
            trend = g_new(Trend, 1);
            *trend = (Trend){g_ptr_array_new(), g_ptr_array_new(), NULL, chart_file_path(name)};
            g_hash_table_insert(by_name, name, trend);
            g_ptr_array_add(all, trend);
            g_ptr_array_add(names, g_steal_pointer(&name));
        }
        if (trend_take(trend, check))
            return;
    }
}

static int by_series(gconstpointer a, gconstpointer b) {
    return order_keys_naturally((*(const Check *const *)a)->series,
                                (*(const Check *const *)b)->series, NULL);
}

Trends *trends_new(const Verdicts *verdicts) {
    Trends *trends = g_new0(Trends, 1);
    trends->drawn = g_ptr_array_new_with_free_func(trend_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < verdicts->checks->len; i++)
        if (count_values(check_at(verdicts->checks, i)))
            place_check(trends->drawn, names, by_name, check_at(verdicts->checks, i));
    g_ptr_array_set_size(trends->drawn, (int)MIN(names->len, MAX_TRENDS));
    trends->left_out = names->len - trends->drawn->len;
    for (guint i = 0; i < trends->drawn->len; i++) {
        Trend *trend = trends->drawn->pdata[i];
        g_ptr_array_sort(trend->lines, by_series);
        trend->chart = chart_of(trend, names->pdata[i]);
    }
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
