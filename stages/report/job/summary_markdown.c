#include "stages/report/job/summary_markdown.h"

#include <math.h>

#include "base/output_file.h"
#include "stages/report/job/check_text.h"
#include "stages/report/job/verdict_notes.h"
#include "stages/report/text/printable.h"
#include "stages/store/results/verdict_words.h"

/* A section stops at whichever limit it meets first. Four of them, each with the item that took
 * it past the limit, fit a comment. */
enum { MAX_SECTION_BYTES = 10000, MAX_SECTION_ITEMS = 30, NAME_WIDTH = 80, LINE_WIDTH = 200 };

/* The fence is longer than any run of backticks inside, so the text cannot close it. */
static void add_code(GString *page, const char *before, const char *text, guint max_width) {
    g_autofree char *line = printable_within(text, max_width);
    size_t longest = 0;
    for (const char *at = line; *at; at++)
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    const char *pad = longest ? " " : "";
    g_string_append(page, before);
    if (*line)
        g_string_append_printf(page, "%s%s%s%s%s", fence, pad, line, pad, fence);
}

/* A bar ends a cell even inside a code span, and renderers differ on how to escape it there. */
static void add_cell(GString *page, const char *text) {
    g_autoptr(GString) barless = g_string_new(text);
    g_string_replace(barless, "|", "¦", 0);
    add_code(page, " | ", barless->str, NAME_WIDTH);
}

static char *quantity_or_nothing(double value, const char *unit) {
    return isnan(value) ? g_strdup("") : quantity_describe(value, unit);
}

static void add_check_row(GString *page, const Findings *findings, guint index) {
    const Check *check = findings->job->verdicts->checks->pdata[index];
    g_autofree char *subject = check_subject(check);
    g_autofree char *value = quantity_or_nothing(check->value, check->unit);
    gboolean budget = check->kind == CHECK_BUDGET;
    g_autofree char *against = budget ? check_limits(check, check->unit)
                                      : quantity_or_nothing(check->baseline, check->unit);
    /* A kept budget's change is against its history, which this row does not show. */
    gboolean compared =
        check->verdict != VERDICT_NO_DATA && (!budget || check->verdict == VERDICT_FAIL);
    g_autofree char *change = compared ? check_change_text(check) : g_strdup("");
    g_autofree char *verdict = g_strdelimit(check_verdict_text(check), "_", ' ');
    const char *stress = check->verdict <= VERDICT_SUSPECT ? "**" : "";
    g_string_append_printf(page, "| %s%s%s", stress, verdict, stress);
    add_cell(page, check->series);
    add_cell(page, subject);
    add_cell(page, value);
    add_cell(page, against);
    g_string_append_printf(page, " | %s |\n", change);
}

static void add_explanation(GString *page, const Check *check) {
    g_autoptr(GPtrArray) followers = check_followers(check);
    for (guint i = 0; i < followers->len; i++)
        add_code(page, "\n  - with it: ", followers->pdata[i], LINE_WIDTH);
    g_autoptr(GPtrArray) causes = check_causes(check, TOP_CAUSES);
    for (guint i = 0; i < causes->len; i++)
        add_code(page, "\n  - likely cause: ", causes->pdata[i], LINE_WIDTH);
    g_string_append_c(page, '\n');
}

static void add_suspect(GString *page, const Findings *findings, guint index) {
    const Check *check = findings->suspects->pdata[index];
    g_autofree char *description = check_describe(check);
    add_code(page, "- 🟠 ", check->series, NAME_WIDTH);
    add_code(page, ": ", description, LINE_WIDTH);
    add_explanation(page, check);
}

static void add_failure(GString *page, const Findings *findings, guint index) {
    const FailureGroup *group = findings->failures->pdata[index];
    const Check *worst = group->checks->pdata[0];
    g_autofree char *onset = check_onset(worst);
    add_code(page, "- ", group->title, NAME_WIDTH);
    add_code(page, ": ", onset, LINE_WIDTH);
    if (*worst->reason)
        add_code(page, "; ", worst->reason, LINE_WIDTH);
    add_explanation(page, worst);
}

static void add_missing(GString *page, const Findings *findings, guint index) {
    const KeyValue *missing = &g_array_index(findings->missing, KeyValue, index);
    add_code(page, "- ", missing->key, NAME_WIDTH);
    add_code(page, *missing->key ? ": " : "", missing->value, LINE_WIDTH);
    g_string_append_c(page, '\n');
}

static void add_unfit(GString *page, const Findings *findings, guint index) {
    const KeyValue *unfit = &g_array_index(findings->job->verdicts->unfit, KeyValue, index);
    add_code(page, "- ", unfit->key, NAME_WIDTH);
    add_code(page, ": ", unfit->value, LINE_WIDTH);
    g_string_append_c(page, '\n');
}

static void add_section(GString *page, const char *head, const Findings *findings, guint count,
                        void (*add_item)(GString *, const Findings *, guint)) {
    if (!count)
        return;
    size_t end = page->len + MAX_SECTION_BYTES;
    guint shown = 0;
    g_string_append_printf(page, "\n### %s\n", head);
    while (shown < MIN(count, MAX_SECTION_ITEMS) && page->len < end)
        add_item(page, findings, shown++);
    if (shown < count)
        g_string_append_printf(page, "\nAnd %u more, in `summary.xlsx`.\n", count - shown);
}

gboolean summary_markdown_write(const Findings *findings, GError **error) {
    const JobResult *job = findings->job;
    g_autoptr(GString) page = g_string_new("## ");
    g_string_append(page, job_verdict(job));
    add_code(page, ": ", job->name, NAME_WIDTH);
    if (*job->verdicts->build)
        add_code(page, ", build ", job->verdicts->build, NAME_WIDTH);
    g_autofree char *rest = job_rest(job);
    guint failed = verdicts_count(job->verdicts, VERDICT_FAIL);
    g_string_append(page, "\n\n");
    if (failed)
        g_string_append_printf(page, "**%u check%s failed.** ", failed, failed == 1 ? "" : "s");
    g_string_append_printf(page, "%s\n", rest);
    const char *warnings[] = {job_other_gap(job), verdicts_baseline_warning(job->verdicts)};
    for (guint i = 0; i < G_N_ELEMENTS(warnings); i++)
        if (warnings[i])
            g_string_append_printf(page, "\n**%s**\n", warnings[i]);
    g_autofree char *stale = verdicts_stale_warning(job->verdicts);
    if (stale) {
        add_code(page, "\n", stale, LINE_WIDTH);
        g_string_append_c(page, '\n');
    }
    add_section(page, "Not fit to judge\n", findings, job->verdicts->unfit->len, add_unfit);
    add_section(page, "Failures\n", findings, findings->failures->len, add_failure);
    add_section(page, "Missing data\n", findings, findings->missing->len, add_missing);
    add_section(page, "Suspect\n", findings, findings->suspects->len, add_suspect);
    add_section(page,
                "Checks\n\n| Verdict | Series | Metric | Value | Baseline or budget | Change |\n"
                "|---|---|---|--:|--:|--:|",
                findings, job->verdicts->checks->len, add_check_row);
    if (findings->unread) {
        add_code(page, "\n", findings->unread, LINE_WIDTH);
        g_string_append_c(page, '\n');
    }
    g_autofree char *path = g_build_filename(job->folder, "summary.md", NULL);
    return output_file_write(path, page->str, page->len, error);
}
