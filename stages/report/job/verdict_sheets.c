#include "stages/report/job/verdict_sheets.h"

#include "stages/report/job/check_text.h"
#include "stages/report/text/printable.h"
#include "stages/store/results/metric_title.h"
#include "stages/store/results/shown_unit.h"

enum { MAX_PIVOT_COLUMNS = 1000, SHORT_PIVOT_ROWS = 20 };

void put_linked(Sheet *sheet, const char *text, const char *path) {
    if (path)
        sheet_put_file_link(sheet, text, path);
    else
        sheet_put_text(sheet, text);
}

/* The reason, then the likeliest causes. On one line, as those of a finding are alike. */
static void put_why(Sheet *sheet, const Check *check) {
    g_autoptr(GPtrArray) parts = check_causes(check, TOP_CAUSES);
    if (*check->reason)
        g_ptr_array_insert(parts, 0, g_strdup(check->reason));
    g_ptr_array_add(parts, NULL);
    g_autofree char *line = g_strjoinv("; ", (char **)parts->pdata);
    sheet_put_text(sheet, line);
}

/* `finding` counts from 1, and is 0 for a check that is in none. */
static void put_check(Sheet *sheet, const Check *check, guint finding, RunLinks *links) {
    g_autofree char *verdict = check_verdict_text(check);
    g_autofree char *title = check_title(check);
    g_autofree char *name = metric_config_name(check->metric, check->scope);
    ShownUnit shown = shown_unit(check->metric, check->unit);
    sheet_put_status(sheet, verdict, check_tone(check));
    if (finding)
        sheet_put_int(sheet, finding, NULL);
    else
        sheet_put_text(sheet, NULL);
    sheet_put_text(sheet, check->series);
    sheet_put_text(sheet, title);
    sheet_put_real(sheet, check->value * shown.scale, shown.unit);
    sheet_put_real(sheet, check->baseline * shown.scale, shown.unit);
    sheet_put_text(sheet, shown.unit);
    sheet_put_real(sheet, check_baseline_change(check), "%");
    const char *builds[] = {check->last_good, check->since, check->build};
    for (guint i = 0; i < G_N_ELEMENTS(builds); i++)
        put_linked(sheet, builds[i], run_links_of_build(links, check, builds[i]));
    sheet_put_text(sheet, check_kind_name(check->kind));
    sheet_put_real(sheet, check->min * shown.scale, shown.unit);
    sheet_put_real(sheet, check->max * shown.scale, shown.unit);
    sheet_put_real(sheet, check->detectable * shown.scale, shown.unit);
    sheet_put_text(sheet, name);
    put_why(sheet, check);
}

void add_verdict_sheet(Book *book, const Findings *findings, RunLinks *links) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < findings->stories->len; i++) {
        const Story *story = findings->stories->pdata[i];
        for (guint j = 0; j < story->checks->len; j++)
            g_hash_table_insert(numbers, story->checks->pdata[j], GUINT_TO_POINTER(i + 1));
    }
    Sheet *sheet = book_add_sheet(book, "Verdicts");
    sheet_add_columns(sheet,
                      (const char *const[]){"verdict", "finding", "series", "what", "value",
                                            "baseline", "unit", "change (%)", "last good", "since",
                                            "build", "check", "budget min", "budget max",
                                            "smallest detectable change", "metric", "why", NULL});
    const GPtrArray *checks = findings->job->verdicts->checks;
    for (guint i = 0; i < checks->len; i++)
        put_check(sheet, checks->pdata[i],
                  GPOINTER_TO_UINT(g_hash_table_lookup(numbers, checks->pdata[i])), links);
}

static void put_trend_row(Sheet *sheet, const Trend *trend, guint row) {
    const Chart *chart = trend->chart;
    sheet_put_text(sheet, chart->categories->pdata[row]);
    for (guint line = 0; line < trend->lines->len; line++) {
        const Series *series = chart->series->pdata[line];
        sheet_put_real(sheet, g_array_index(series->points, ChartPoint, row).y, chart->y[0].unit);
    }
}

/* A block of builds by devices, with its chart beside it. */
static void put_trend(Sheet *sheet, const Trend *trend) {
    const Chart *chart = trend->chart;
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(headers, g_strdup("build"));
    for (guint line = 0; line < trend->lines->len; line++)
        g_ptr_array_add(headers, name_with_unit(((const Series *)chart->series->pdata[line])->name,
                                                chart->y[0].unit));
    g_ptr_array_add(headers, NULL);
    sheet_add_title(sheet, chart->title);
    guint chart_rows = sheet_add_chart_here(sheet, chart);
    sheet_add_section(sheet, (const char *const *)headers->pdata);
    for (guint row = 0; row < MAX(chart->categories->len + 1, chart_rows); row++) {
        if (row < chart->categories->len)
            put_trend_row(sheet, trend, row);
        sheet_end_row(sheet);
    }
}

static gboolean is_calm(const Trend *trend) {
    return ((const Check *)trend->checks->pdata[0])->verdict > VERDICT_SUSPECT;
}

void add_trend_sheets(Book *book, const Trends *trends) {
    Sheet *sheet = NULL;
    for (guint i = 0; i < trends->drawn->len; i++) {
        const Trend *trend = trends->drawn->pdata[i];
        const Trend *before = i ? trends->drawn->pdata[i - 1] : NULL;
        if (!before)
            sheet = book_add_sheet(book, "Trends");
        else if (is_calm(trend) && !is_calm(before))
            sheet = book_add_sheet(book, "Other trends");
        put_trend(sheet, trend);
    }
    if (trends->left_out)
        sheet_add_note(sheet,
                       "Only the worst %u of %u trends are drawn, here and as PNGs. The history "
                       "has every value.",
                       trends->drawn->len, trends->drawn->len + trends->left_out);
}

static void add_pivot_sheet(Book *book, const Pivot *pivot, const Chart *chart) {
    /* A sheet's name is short, and can hold neither brackets nor a scope's "*". */
    g_autofree char *sheet_name = g_strndup(pivot->title, strcspn(pivot->title, "[,"));
    Sheet *sheet = book_add_sheet(book, sheet_name);
    if (pivot->rows->len <= SHORT_PIVOT_ROWS)
        sheet_place_charts_below(sheet);
    guint columns = MIN(pivot->columns->len, MAX_PIVOT_COLUMNS);
    sheet_add_column(sheet, pivot->row_label, NULL);
    for (guint i = 0; i < columns; i++) {
        const char *name = pivot->columns->pdata[i];
        sheet_add_column(sheet, *name ? name : "value", pivot->unit);
    }
    for (guint row = 0; row < pivot->rows->len; row++) {
        sheet_put_text(sheet, pivot->rows->pdata[row]);
        for (guint i = 0; i < columns; i++)
            sheet_put_real(sheet, pivot_value(pivot, row, i), pivot->unit);
    }
    if (columns < pivot->columns->len)
        sheet_add_note(sheet, "The first %u of %u columns; summary.json has them all.", columns,
                       pivot->columns->len);
    if (!sheet_add_chart(sheet, chart))
        sheet_add_note(sheet, "No judged build has a value for %s.", pivot->title);
}

void add_pivot_sheets(Book *book, const Summary *summary) {
    for (guint i = 0; i < summary->pivot_charts->len; i++)
        add_pivot_sheet(book, summary->job->verdicts->pivots->pdata[i],
                        summary->pivot_charts->pdata[i]);
}
