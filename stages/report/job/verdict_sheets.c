#include "stages/report/job/verdict_sheets.h"

#include "stages/report/job/check_text.h"
#include "stages/report/job/verdict_notes.h"
#include "stages/store/results/verdict_words.h"

enum { MAX_PIVOT_COLUMNS = 1000, SHORT_PIVOT_ROWS = 20, MAX_BANNER_RUNS = 3 };

static Tone check_tone(const Check *check) {
    static const Tone tones[] = {
        [VERDICT_FAIL] = TONE_BAD,        [VERDICT_NO_DATA] = TONE_WARNING,
        [VERDICT_SUSPECT] = TONE_WARNING, [VERDICT_NO_BASELINE] = TONE_NEUTRAL,
        [VERDICT_IMPROVED] = TONE_GOOD,   [VERDICT_PASS] = TONE_GOOD};
    Tone tone = tones[check->verdict];
    return check->stale && tone != TONE_BAD ? TONE_WARNING : tone;
}

static void put_banner_line(Sheet *sheet, const char *word, Tone tone, const char *text) {
    sheet_put_status(sheet, word, tone);
    sheet_put_remark(sheet, text);
    sheet_end_row(sheet);
}

static void add_failed_runs(Sheet *sheet, const GArray *runs) {
    for (guint i = 0; i < MIN(runs->len, MAX_BANNER_RUNS); i++) {
        const KeyValue *run = &g_array_index(runs, KeyValue, i);
        g_autofree char *text = g_strjoin(": ", run->key, run->value, NULL);
        put_banner_line(sheet, "warning", TONE_WARNING, text);
    }
    if (runs->len > MAX_BANNER_RUNS)
        put_banner_line(sheet, "warning", TONE_WARNING, "More failed runs are in Data issues.");
}

static void add_banner(Sheet *sheet, const Findings *findings) {
    const JobResult *job = findings->job;
    static const Tone tones[] = {
        [JOB_PASS] = TONE_GOOD, [JOB_FAIL] = TONE_BAD, [JOB_INCOMPLETE] = TONE_WARNING};
    g_autofree char *title =
        g_strjoin(" ", job->name ? job->name : "Verdicts", job->verdicts->build, NULL);
    sheet_add_title(sheet, g_strchomp(title));
    g_autofree char *tally = verdicts_tally(job->verdicts);
    put_banner_line(sheet, job_status_word(job),
                    job_has_only_suspects(job)                               ? TONE_WARNING
                    : job->status == JOB_PASS && !job->verdicts->checks->len ? TONE_NEUTRAL
                                                                             : tones[job->status],
                    tally);
    add_failed_runs(sheet, findings->failed_runs);
    g_autoptr(GPtrArray) warnings = job_warnings(job);
    for (guint i = 0; i < warnings->len; i++)
        put_banner_line(sheet, "warning", TONE_WARNING, warnings->pdata[i]);
    sheet_end_row(sheet);
}

/* The reason, then the causes. */
static void put_why(Sheet *sheet, const Check *check) {
    g_autoptr(GPtrArray) lines = check_causes(check, G_MAXUINT);
    if (*check->reason)
        g_ptr_array_insert(lines, 0, g_strdup(check->reason));
    sheet_put_lines(sheet, lines);
}

static void put_check(Sheet *sheet, const Check *check) {
    g_autofree char *verdict = check_verdict_text(check);
    g_autofree char *subject = check_subject(check);
    sheet_put_status(sheet, verdict, check_tone(check));
    sheet_put_text(sheet, check->series);
    sheet_put_text(sheet, subject);
    sheet_put_text(sheet, check_kind_name(check->kind));
    sheet_put_real(sheet, check->value, check->unit);
    sheet_put_real(sheet, check->baseline, check->unit);
    sheet_put_text(sheet, check->unit);
    sheet_put_real(sheet, check_baseline_change(check), "%");
    sheet_put_real(sheet, check->min, check->unit);
    sheet_put_real(sheet, check->max, check->unit);
    sheet_put_text(sheet, check->since);
    put_why(sheet, check);
    sheet_put_real(sheet, check->detectable, check->unit);
    sheet_put_text(sheet, check->last_good);
    sheet_put_text(sheet, check->build);
}

void add_verdict_sheet(Book *book, const Findings *findings) {
    const GPtrArray *checks = findings->job->verdicts->checks;
    if (checks->len == 0)
        return;
    Sheet *sheet = book_add_sheet(book, "Verdicts");
    add_banner(sheet, findings);
    sheet_add_columns(sheet, (const char *const[]){
                                 "verdict", "series", "metric", "check", "value", "baseline",
                                 "unit", "change (%)", "budget min", "budget max", "since", "why",
                                 "smallest detectable change", "last good", "build", NULL});
    for (guint i = 0; i < checks->len; i++)
        put_check(sheet, checks->pdata[i]);
}

static void put_trend(Sheet *sheet, const Trend *trend) {
    const Check *check = trend->checks->pdata[0];
    const Chart *chart = trend->chart;
    const GArray *points = ((const Series *)chart->series->pdata[0])->points;
    g_autofree char *subject = check_subject(check);
    for (guint i = 0; i < points->len; i++) {
        sheet_put_text(sheet, check->series);
        sheet_put_text(sheet, subject);
        sheet_put_text(sheet, chart->categories->pdata[i]);
        sheet_put_real(sheet, g_array_index(points, ChartPoint, i).y, chart->y[0].unit);
        sheet_put_text(sheet, chart->y[0].unit);
    }
    sheet_add_chart(sheet, chart);
}

void add_trend_sheet(Book *book, const Trends *trends) {
    if (trends->drawn->len == 0)
        return;
    Sheet *sheet = book_add_sheet(book, "Trends");
    sheet_add_columns(sheet,
                      (const char *const[]){"series", "metric", "build", "value", "unit", NULL});
    for (guint i = 0; i < trends->drawn->len; i++)
        put_trend(sheet, trends->drawn->pdata[i]);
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
