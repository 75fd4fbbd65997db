#include "stages/report/run/run_overview.h"

#include "stages/report/run/key_numbers.h"
#include "stages/report/run/run_outline.h"
#include "stages/store/results/shown_unit.h"

static void add_section(Sheet *sheet, const char *first, const char *second, const char *third,
                        const char *fourth) {
    sheet_add_section(sheet, (const char *const[]){first, second, third, fourth, NULL});
}

static void add_issues(Sheet *sheet, const RunResult *run) {
    if (run->issues->len)
        add_section(sheet, "Data issues", "File", "", "");
    for (guint i = 0; i < run->issues->len; i++) {
        const RunIssue *issue = &g_array_index(run->issues, RunIssue, i);
        sheet_put_status(sheet, issue->kind, run_status_tone(run->status));
        sheet_put_text(sheet, issue->source);
        sheet_put_text(sheet, NULL);
        sheet_put_paragraph(sheet, issue->message);
        sheet_end_row(sheet);
    }
}

static void add_key_number(Sheet *sheet, const Metric *metric) {
    g_autofree char *note = metric_remark(metric, 0.995);
    ShownUnit shown = shown_unit(metric->name, metric->unit);
    g_autofree char *remark =
        *note ? g_strdup_printf("%s   (%s)", shown.unit, note) : g_strdup(shown.unit);
    sheet_put_text(sheet, metric->name);
    sheet_put_text(sheet, metric->scope);
    sheet_put_real(sheet, metric->value * shown.scale, shown.unit);
    sheet_put_paragraph(sheet, remark);
    sheet_end_row(sheet);
}

static void add_key_numbers(Sheet *sheet, const GArray *metrics) {
    guint count = 0;
    for (guint i = 0; i < metrics->len; i++) {
        const Metric *metric = &g_array_index(metrics, Metric, i);
        if (!metric->headline)
            continue;
        if (count++ == 0)
            add_section(sheet, "Key numbers", "Scope", "Value", "");
        add_key_number(sheet, metric);
    }
}

static void add_pairs(Sheet *sheet, const char *heading, const GArray *pairs) {
    if (pairs->len)
        add_section(sheet, heading, "", "", "");
    for (guint i = 0; i < pairs->len; i++) {
        sheet_put_text(sheet, g_array_index(pairs, KeyValue, i).key);
        sheet_put_remark(sheet, g_array_index(pairs, KeyValue, i).value);
        sheet_end_row(sheet);
    }
}

/* With the format first, as a path is too long for the first column. */
static GArray *sources_of(GArray *files) {
    GArray *sources = g_array_copy(files);
    for (guint i = 0; i < sources->len; i++) {
        KeyValue *pair = &g_array_index(sources, KeyValue, i);
        *pair = (KeyValue){pair->value, pair->key};
    }
    return sources;
}

void overview_fill(Sheet *overview, const RunResult *run) {
    g_autoptr(GArray) settings = outline_settings(run);
    g_autoptr(GArray) sources = sources_of(run->files);
    sheet_add_title(overview, run->name);
    sheet_put_text(overview, "Status");
    sheet_put_status(overview, run_status_name(run->status), run_status_tone(run->status));
    sheet_end_row(overview);
    if (run->unread_line) {
        sheet_put_text(overview, "Not read");
        sheet_put_remark(overview, run->unread_line);
        sheet_end_row(overview);
    }
    add_issues(overview, run);
    add_key_numbers(overview, run->metrics);
    add_pairs(overview, "Labels", run->labels);
    add_pairs(overview, "Settings", settings);
    add_pairs(overview, "Sources", sources);
    add_pairs(overview, "Device and recording", run->info);
    add_section(overview, "Sheets", "", "Rows", "");
}

void overview_list(Sheet *overview, const Sheet *sheet, const char *name, gint64 rows,
                   const char *description) {
    if (sheet)
        sheet_put_link(overview, sheet);
    else
        sheet_put_text(overview, name);
    sheet_put_text(overview, NULL);
    if (rows >= 0)
        sheet_put_int(overview, rows, "rows");
    else
        sheet_put_text(overview, NULL);
    sheet_put_paragraph(overview, description);
    sheet_end_row(overview);
}
