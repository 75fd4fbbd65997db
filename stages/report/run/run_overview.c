#include "stages/report/run/run_overview.h"

#include "base/short_names.h"
#include "stages/report/run/key_numbers.h"
#include "stages/report/run/run_outline.h"
#include "stages/store/results/metric_title.h"
#include "stages/store/results/shown_unit.h"

/* The columns are a name, a number, its unit, and a note. */
static void add_section(Sheet *sheet, const char *first, const char *second, const char *last) {
    sheet_add_section(sheet, (const char *const[]){first, second, "", last, NULL});
}

static void put_beside(Sheet *sheet, const char *text) {
    sheet_put_wide(sheet, text, 3);
    sheet_end_row(sheet);
}

static void add_issues(Sheet *sheet, const RunResult *run) {
    if (run->issues->len)
        add_section(sheet, "Data issues", "", "");
    for (guint i = 0; i < run->issues->len; i++) {
        const RunIssue *issue = &g_array_index(run->issues, RunIssue, i);
        g_autofree char *text =
            g_strconcat(issue->source, *issue->source ? ": " : "", issue->message, NULL);
        sheet_put_status(sheet, issue->kind, run_status_tone(run->status));
        put_beside(sheet, text);
    }
}

static void add_key_number(Sheet *sheet, const Metric *metric) {
    enum { SCOPE_LETTERS = 26, NOTE_LETTERS = 56 };
    g_autofree char *scope = short_name(metric->scope, SCOPE_LETTERS);
    g_autofree char *title = metric_title(metric->name, scope);
    g_autofree char *name = metric_config_name(metric->name, metric->scope);
    g_autofree char *whole_note = metric_remark(metric, 0.995);
    g_autofree char *note = short_name_uncut(whole_note, NOTE_LETTERS);
    g_autofree char *remark = *note ? g_strdup_printf("%s (%s)", name, note) : g_strdup(name);
    ShownUnit shown = shown_unit(metric->name, metric->unit);
    sheet_put_text(sheet, title);
    sheet_put_real(sheet, metric->value * shown.scale, shown.unit);
    sheet_put_text(sheet, shown.unit);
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
            add_section(sheet, "Key numbers", "Value", "Name in configs, and notes");
        add_key_number(sheet, metric);
    }
}

static void add_pairs(Sheet *sheet, const char *heading, const GArray *pairs) {
    if (pairs->len)
        add_section(sheet, heading, "", "");
    for (guint i = 0; i < pairs->len; i++) {
        sheet_put_text(sheet, g_array_index(pairs, KeyValue, i).key);
        put_beside(sheet, g_array_index(pairs, KeyValue, i).value);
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

static Tone status_tone(const RunResult *run) {
    const char *status = outline_status(run);
    if (!outline_outcome(run) || run->status == RUN_FAILED)
        return run_status_tone(run->status);
    if (g_str_equal(status, "worse") || g_str_equal(status, "better"))
        return g_str_equal(status, "worse") ? TONE_BAD : TONE_GOOD;
    return g_str_equal(status, "mixed") ? TONE_WARNING : TONE_NEUTRAL;
}

void overview_fill(Sheet *overview, const RunResult *run, const Chart *chart) {
    g_autoptr(GArray) settings = outline_settings(run);
    g_autoptr(GArray) sources = sources_of(run->files);
    sheet_add_title(overview, run->name);
    sheet_put_text(overview, "Status");
    sheet_put_status(overview, outline_status(run), status_tone(run));
    sheet_end_row(overview);
    const char *finding = key_values_find(run->properties, "finding");
    if (finding) {
        sheet_put_text(overview, "Finding");
        put_beside(overview, finding);
    }
    if (run->unread_line) {
        sheet_put_text(overview, "Not read");
        put_beside(overview, run->unread_line);
    }
    add_issues(overview, run);
    add_key_numbers(overview, run->metrics);
    if (chart) {
        sheet_end_row(overview);
        sheet_put_chart(overview, chart);
    }
    add_pairs(overview, "Labels", run->labels);
    add_pairs(overview, "Settings", settings);
    add_pairs(overview, "Sources", sources);
    add_pairs(overview, "Device and recording", run->info);
    add_section(overview, "Sheets", "Rows", "");
}

void overview_list(Sheet *overview, const Sheet *sheet, const char *name, gint64 rows,
                   const char *description) {
    if (sheet)
        sheet_put_link(overview, sheet);
    else
        sheet_put_text(overview, name);
    if (rows >= 0)
        sheet_put_int(overview, rows, "rows");
    else
        sheet_put_text(overview, NULL);
    sheet_put_text(overview, NULL);
    sheet_put_paragraph(overview, description);
    sheet_end_row(overview);
}
