#include "stages/report/job/findings.h"

#include "stages/report/job/check_text.h"
#include "stages/report/job/story_words.h"
#include "stages/report/run/run_outline.h"
#include "stages/report/run/run_table.h"
#include "stages/report/text/printable.h"
#include "stages/report/text/prose.h"

enum { REASON_WIDTH = 240, MOST_LACKING_NAMED = 3 };

/* `what` is our own words, and the other two are users' text. */
static void add_gap(Findings *findings, const char *where, const char *what, const char *why) {
    GString *prose = g_string_new(NULL);
    if (*where)
        prose_add_name(prose, where);
    g_autofree char *reason = printable_within(why, REASON_WIDTH);
    g_string_append_printf(prose, "%s%s", *where ? " " : "", what);
    if (*reason)
        g_string_append_printf(prose, ": " PROSE_MARK "%s" PROSE_MARK, reason);
    g_ptr_array_add(findings->gaps, g_string_free(prose, FALSE));
}

/* With its file, and how many more there are. */
static char *first_issue(const RunEntry *entry) {
    g_autoptr(RunResult) run = run_entry_load(entry);
    if (!run->issues->len)
        return g_strdup("");
    g_autofree char *first = issue_describe(&g_array_index(run->issues, RunIssue, 0));
    return run->issues->len > 1 ? g_strdup_printf("%s (and %u more)", first, run->issues->len - 1)
                                : g_steal_pointer(&first);
}

static void add_failed_run(Findings *findings, const RunEntry *entry) {
    g_autofree char *issue = first_issue(entry);
    g_autofree char *why = g_strconcat("the run failed", *issue ? ": " : "", issue, NULL);
    KeyValue failed = {entry->name, g_string_chunk_insert(findings->texts, why)};
    g_array_append_val(findings->failed_runs, failed);
    g_ptr_array_add(findings->lacking, entry->name);
    add_gap(findings, entry->name, "failed", issue);
}

/* Whether the gap of an unfit run has given the check's reason. */
static gboolean is_told(const GArray *unfit, const Check *check) {
    for (guint i = 0; i < unfit->len; i++) {
        const KeyValue *run = &g_array_index(unfit, KeyValue, i);
        if (g_str_equal(run->value, check->reason) &&
            g_ptr_array_find_with_equal_func(check->runs, run->key, g_str_equal, NULL))
            return TRUE;
    }
    return FALSE;
}

static void add_lack(Findings *findings, const GPtrArray *checks) {
    const Check *first = checks->pdata[0];
    if (is_told(findings->job->verdicts->unfit, first))
        return;
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < checks->len && titles->len <= MOST_LACKING_NAMED; i++) {
        g_autofree char *title = check_title(checks->pdata[i]);
        if (((const Check *)checks->pdata[i])->kind != CHECK_EXPECT &&
            !g_ptr_array_find_with_equal_func(titles, title, g_str_equal, NULL))
            g_ptr_array_add(titles, g_steal_pointer(&title));
    }
    g_autoptr(GString) what = g_string_new(*first->series ? "has no data" : "No data");
    if (titles->len > MOST_LACKING_NAMED)
        g_string_append_printf(what, " for %u checks", checks->len);
    for (guint i = 0; titles->len <= MOST_LACKING_NAMED && i < titles->len; i++) {
        prose_add_name(g_string_append(what, i ? " or “" : " for “"), titles->pdata[i]);
        g_string_append(what, "”");
    }
    add_gap(findings, first->series, what->str, first->reason);
}

/* The checks of a series that lack data for one reason are one gap. */
static void add_lacks(Findings *findings) {
    const GPtrArray *checks = findings->job->verdicts->checks;
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) series = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) lacks = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < checks->len; i++) {
        Check *check = checks->pdata[i];
        if (check->verdict != VERDICT_NO_DATA)
            continue;
        g_autofree char *key = g_strjoin("\n", check->series, check->reason, NULL);
        GPtrArray *lack = g_hash_table_lookup(by_key, key);
        if (!lack) {
            g_ptr_array_add(lacks, lack = g_ptr_array_new());
            g_hash_table_insert(by_key, g_steal_pointer(&key), lack);
        }
        g_ptr_array_add(lack, check);
        const char *name = *check->series ? check->series : check->reason;
        if (g_hash_table_add(series, (gpointer)name))
            g_ptr_array_add(findings->lacking, (gpointer)name);
    }
    for (guint i = 0; i < lacks->len; i++)
        add_lack(findings, lacks->pdata[i]);
}

static void add_gaps(Findings *findings) {
    const Verdicts *verdicts = findings->job->verdicts;
    for (guint i = 0; i < verdicts->unfit->len; i++) {
        const KeyValue *unfit = &g_array_index(verdicts->unfit, KeyValue, i);
        add_gap(findings, unfit->key, "is not fit to judge", unfit->value);
    }
    for (guint i = 0; i < verdicts->failed_runs->len; i++)
        add_failed_run(findings, verdicts->failed_runs->pdata[i]);
    add_lacks(findings);
    g_autoptr(GPtrArray) runs = runs_of_interest(findings->job);
    for (guint i = 0; i < runs->len; i++) {
        const RunEntry *entry = runs->pdata[i];
        if (entry->status != RUN_DEGRADED || key_values_find(verdicts->unfit, entry->name))
            continue;
        g_autofree char *issue = first_issue(entry);
        add_gap(findings, entry->name, "has a data issue", issue);
    }
}

/* One run stands for all, as they were mostly recorded in one way. */
static void add_unread(Findings *findings) {
    g_autoptr(GPtrArray) runs = runs_of_interest(findings->job);
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < runs->len; i++) {
        const RunEntry *entry = runs->pdata[i];
        const char *unread = entry->status == RUN_FAILED ? NULL : entry->unread_line;
        if (unread && line->len) {
            g_string_append(line, "; summary.json has the other runs'");
            break;
        }
        if (unread)
            g_string_printf(line, "Not read in %s: %s", entry->name, unread);
    }
    findings->unread = line->len ? g_string_chunk_insert(findings->texts, line->str) : NULL;
}

Findings *findings_new(const JobResult *job) {
    Findings *findings = g_new(Findings, 1);
    *findings = (Findings){.job = job,
                           .stories = stories_find(job->verdicts),
                           .gaps = g_ptr_array_new_with_free_func(g_free),
                           .failed_runs = g_array_new(FALSE, FALSE, sizeof(KeyValue)),
                           .lacking = g_ptr_array_new(),
                           .texts = g_string_chunk_new(1024)};
    findings->grid = grid_new(job, findings->stories);
    for (guint i = 0; i < findings->stories->len; i++)
        story_put_in_words(findings->stories->pdata[i], job, findings->grid->devices);
    add_gaps(findings);
    add_unread(findings);
    return findings;
}

void findings_free(Findings *findings) {
    if (!findings)
        return;
    g_ptr_array_unref(findings->stories);
    g_ptr_array_unref(findings->gaps);
    grid_free(findings->grid);
    g_array_unref(findings->failed_runs);
    g_ptr_array_unref(findings->lacking);
    g_string_chunk_free(findings->texts);
    g_free(findings);
}
