/* index.html: a job's verdicts, its trends and tables, and its runs. */
#include <math.h>

#include "stages/report/html/chart_block.h"
#include "stages/report/job/check_text.h"
#include "stages/report/job/summary.h"
#include "stages/report/job/verdict_notes.h"
#include "stages/report/text/json_lists.h"
#include "stages/store/results/shown_unit.h"
#include "stages/store/results/verdict_words.h"

/* Failures past MAX_EXPLAINED are only in the table of checks. */
enum { MAX_EXPLAINED = 50, CELL_DIGITS = 6 };

typedef struct {
    Page *page;
    const Summary *summary;
    const KeyNumbers *numbers;
    GHashTable *links; /* a run's name -> the address of its page */
} Index;

static void link_runs(const Index *index) {
    for (guint i = 0; i < index->numbers->rows->len; i++) {
        const KeyRow *row = &g_array_index(index->numbers->rows, KeyRow, i);
        if (row->page)
            g_hash_table_insert(index->links, (gpointer)row->name,
                                g_uri_escape_string(row->page, "/", FALSE));
    }
}

static const KeyRow *row_at(const Index *index, guint row) {
    return &g_array_index(index->numbers->rows, KeyRow, row);
}

static void put_run(const Index *index, const char *name) {
    page_put_link(index->page, name, g_hash_table_lookup(index->links, name));
}

static char *first_link(const Index *index, const Check *check) {
    return check->runs->len ? g_hash_table_lookup(index->links, check->runs->pdata[0]) : NULL;
}

static void add_failure(const Index *index, const Check *check) {
    g_autofree char *description = check_describe(check);
    g_autofree char *onset = check_onset(check);
    JsonWriter *json = page_open_block(index->page, "failure");
    json_put_string(json_key(json, "series"), check->series);
    json_put_string(json_key(json, "text"), description);
    json_put_string(json_key(json, "verdict"), verdict_name(check->verdict));
    json_put_string(json_key(json, "onset"), onset);
    g_autoptr(GPtrArray) followers = check_followers(check);
    json_put_strings(json_key(json, "followers"), followers);
    g_autoptr(GPtrArray) causes = check_causes(check, G_MAXUINT);
    json_put_strings(json_key(json, "causes"), causes);
    json_open_array(json_key(json, "runs"));
    for (guint i = 0; i < check->runs->len; i++)
        put_run(index, check->runs->pdata[i]);
    json_close_array(json);
    json_close_object(json);
}

static void put_check(const Index *index, const Check *check) {
    Page *page = index->page;
    g_autofree char *subject = check_subject(check);
    g_autofree char *limits = check_limits(check, check->unit);
    g_autofree char *verdict = check_verdict_text(check);
    gboolean weak = check->stale && check->verdict != VERDICT_FAIL;
    json_open_array(&page->json);
    page_put_status(page, verdict, weak ? "stale" : verdict_name(check->verdict));
    json_put_string(&page->json, check->series);
    page_put_link(page, check->build, first_link(index, check));
    json_put_string(&page->json, check_kind_name(check->kind));
    json_put_string(&page->json, subject);
    ShownUnit shown = shown_unit(check->metric, check->unit);
    page_put_rounded(page, check->value * shown.scale, CELL_DIGITS);
    page_put_rounded(page, check->baseline * shown.scale, CELL_DIGITS);
    json_put_string(&page->json, shown.unit);
    json_put_real(&page->json, round(10 * check_baseline_change(check)) / 10 + 0.0); /* no -0 */
    page_put_rounded(page, check->detectable * shown.scale, 3);
    json_put_string(&page->json, limits);
    json_put_string(&page->json, check->since);
    json_put_string(&page->json, check->reason);
    json_close_array(&page->json);
}

static void add_checks(const Index *index) {
    const Verdicts *verdicts = index->summary->job->verdicts;
    g_autofree char *tally = verdicts_tally(verdicts);
    page_open_table(index->page, tally, FALSE);
    page_add_columns(index->page,
                     (const char *const[]){"verdict", "series", "build", "kind", "metric", "value",
                                           "baseline", "unit", "change (%)", "detectable", "budget",
                                           "since", "reason", NULL});
    page_start_rows(index->page);
    for (guint i = 0; i < verdicts->checks->len; i++)
        put_check(index, verdicts->checks->pdata[i]);
    page_close_table(index->page, NULL);
}

static void add_pairs(Page *page, const char *title, gboolean folded, const GArray *pairs) {
    if (!pairs->len)
        return;
    JsonWriter *json = page_open_table(page, title, folded);
    page_add_columns(page, (const char *const[]){"name", "reason", NULL});
    page_start_rows(page);
    for (guint i = 0; i < pairs->len; i++) {
        json_open_array(json);
        json_put_string(json, g_array_index(pairs, KeyValue, i).key);
        json_put_string(json, g_array_index(pairs, KeyValue, i).value);
        json_close_array(json);
    }
    page_close_table(page, NULL);
}

static void add_verdicts(const Index *index) {
    const GPtrArray *checks = index->summary->job->verdicts->checks;
    g_autoptr(GPtrArray) warnings = job_warnings(index->summary->job);
    page_open_section(index->page, "Verdicts");
    for (guint i = 0; i < warnings->len; i++)
        page_add_note(index->page, "incomplete", warnings->pdata[i]);
    for (guint i = 0; i < MIN(checks->len, MAX_EXPLAINED); i++) {
        const Check *check = checks->pdata[i];
        if (check_is_bad(check) && !check->leader)
            add_failure(index, check);
    }
    add_pairs(index->page, "Missing data", FALSE, index->summary->findings->missing);
    if (checks->len)
        add_checks(index);
    else
        page_add_note(index->page, NULL, "Nothing was checked against a budget or a baseline.");
    page_close_section(index->page);
}

static gboolean has_labels(const KeyRow *row, const GArray *labels) {
    for (guint i = 0; i < labels->len; i++) {
        const KeyValue *label = &g_array_index(labels, KeyValue, i);
        if (g_strcmp0(key_values_find(row->labels, label->key), label->value) != 0)
            return FALSE;
    }
    return TRUE;
}

/* The page of the first of the build's runs in the check's series; NULL if the job has none. */
static char *link_to_build(const Index *index, const Check *check, const char *build) {
    if (g_str_equal(build, check->build) && first_link(index, check))
        return first_link(index, check);
    for (guint i = 0; i < index->numbers->rows->len; i++) {
        const KeyRow *row = row_at(index, i);
        if (g_strcmp0(key_values_find(row->labels, "build"), build) == 0 &&
            has_labels(row, check->labels))
            return g_hash_table_lookup(index->links, row->name);
    }
    return NULL;
}

static void add_trends(const Index *index) {
    const Trends *trends = index->summary->trends;
    page_open_section(index->page, "Trends");
    for (guint i = 0; i < trends->drawn->len; i++) {
        const Trend *trend = trends->drawn->pdata[i];
        const GPtrArray *builds = trend->chart->categories;
        g_autoptr(GPtrArray) links = g_ptr_array_new();
        for (guint j = 0; j < builds->len; j++)
            g_ptr_array_add(links, link_to_build(index, trend->checks->pdata[0], builds->pdata[j]));
        page_add_chart(index->page, trend->chart, G_MAXUINT, links);
    }
    g_autofree char *note = g_strdup_printf("Trends left out: %u.", trends->left_out);
    page_add_note(index->page, NULL, trends->left_out ? note : NULL);
    page_close_section(index->page);
}

static void add_pivots(const Index *index) {
    const GPtrArray *charts = index->summary->pivot_charts;
    page_open_section(index->page, "Tables");
    for (guint i = 0; i < charts->len; i++)
        page_add_chart(index->page, charts->pdata[i], G_MAXUINT, NULL);
    page_close_section(index->page);
}

static void put_run_row(const Index *index, const KeyRow *row, const GPtrArray *keys) {
    JsonWriter *json = &index->page->json;
    json_open_array(json);
    put_run(index, row->name);
    page_put_status(index->page, run_status_name(row->status), run_status_name(row->status));
    json_put_int(json, row->issues->len);
    for (guint i = 0; i < keys->len; i++)
        json_put_string(json, key_values_find(row->labels, keys->pdata[i]));
    for (guint i = 0; i < index->numbers->columns->len; i++)
        page_put_rounded(index->page, key_row_value(row, i), CELL_DIGITS);
    g_autofree char *notes = key_row_notes_text(index->numbers, row);
    json_put_string(json, notes);
    json_close_array(json);
}

static void add_runs(const Index *index) {
    Page *page = index->page;
    const GPtrArray *keys = index->numbers->label_keys;
    page_open_section(page, "Runs");
    page_open_table(page, NULL, FALSE);
    page_add_columns(page, (const char *const[]){"run", "status", "issues", NULL});
    for (guint i = 0; i < keys->len; i++)
        page_add_column(page, keys->pdata[i], NULL);
    for (guint i = 0; i < index->numbers->columns->len; i++) {
        const Metric *metric = &g_array_index(index->numbers->columns, Metric, i);
        g_autofree char *name = key_column_name(metric);
        page_add_column(page, name, metric->unit);
    }
    page_add_column(page, "notes", NULL);
    page_start_rows(page);
    for (guint i = 0; i < index->numbers->rows->len; i++)
        put_run_row(index, row_at(index, i), keys);
    page_close_table(page, index->numbers->overflowed
                               ? "Some key numbers have no column. summary.json has them all."
                               : NULL);
    page_add_note(page, NULL, index->summary->findings->unread);
    add_pairs(page, "Skipped files", TRUE, index->summary->job->skipped);
    page_close_section(page);
}

gboolean summary_page_write(const Summary *summary, const KeyNumbers *numbers, GError **error) {
    const JobResult *job = summary->job;
    g_autofree char *path = g_build_filename(job->folder, "index.html", NULL);
    g_autofree char *title = g_strjoin(" ", job->name, job->verdicts->build, NULL);
    g_autoptr(Page) page = page_new(path, g_strchomp(title), job_status_word(job), FALSE, error);
    if (!page)
        return FALSE;
    g_autoptr(GHashTable) links = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    const Index index = {page, summary, numbers, links};
    link_runs(&index);
    add_verdicts(&index);
    add_trends(&index);
    add_pivots(&index);
    add_runs(&index);
    return page_commit(page, error);
}
