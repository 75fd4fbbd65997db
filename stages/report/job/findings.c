#include "stages/report/job/findings.h"

#include "stages/report/run/run_table.h"
#include "stages/store/results/verdict_words.h"

static void failure_group_free(gpointer data) {
    FailureGroup *group = data;
    g_free(group->title);
    g_ptr_array_unref(group->checks);
    g_free(group);
}

static char *group_title(const Check *check) {
    g_autofree char *subject = check_subject(check);
    const char *scenario = key_values_find(check->labels, "scenario");
    const char *branch = key_values_find(check->labels, "branch");
    GString *title = g_string_new(subject);
    if (scenario && !g_str_equal(scenario, "default"))
        g_string_append_printf(title, " in %s", scenario);
    if (branch)
        g_string_append_printf(title, " on %s", branch);
    return g_string_free(title, FALSE);
}

static void add_failure(Findings *findings, GHashTable *groups, const Check *check) {
    g_autofree char *title = group_title(check);
    FailureGroup *group = g_hash_table_lookup(groups, title);
    if (!group) {
        group = g_new(FailureGroup, 1);
        *group = (FailureGroup){g_steal_pointer(&title), g_ptr_array_new()};
        g_ptr_array_add(findings->failures, group);
        g_hash_table_insert(groups, group->title, group);
    }
    g_ptr_array_add(group->checks, (gpointer)check);
}

static void add_failed_run(Findings *findings, const RunEntry *entry) {
    g_autoptr(RunResult) run = run_entry_load(entry);
    const RunIssue *issue = run->issues->len ? &g_array_index(run->issues, RunIssue, 0) : NULL;
    g_autofree char *why =
        g_strconcat("the run failed", issue ? ": " : NULL, issue ? issue->message : NULL, NULL);
    KeyValue failed = {entry->name, g_string_chunk_insert(findings->texts, why)};
    g_array_append_val(findings->failed_runs, failed);
    g_array_append_val(findings->missing, failed);
}

/* A budget and a watch of one metric lack the same data, which is said once. */
static void add_no_data(Findings *findings, GHashTable *said, const Check *check) {
    g_autofree char *what = check_describe(check);
    if (!g_hash_table_add(said, g_strconcat(check->series, "\n", what, NULL)))
        return;
    KeyValue missing = {check->series, g_string_chunk_insert(findings->texts, what)};
    g_array_append_val(findings->missing, missing);
}

/* One run stands for all, as they were mostly recorded in one way. */
static void add_unread(Findings *findings) {
    g_autoptr(GPtrArray) runs = runs_of_interest(findings->job);
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < runs->len; i++) {
        const RunEntry *entry = runs->pdata[i];
        g_autofree char *unread = entry->status == RUN_FAILED ? NULL : run_entry_unread(entry);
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
    *findings = (Findings){job,
                           g_ptr_array_new_with_free_func(failure_group_free),
                           g_ptr_array_new(),
                           g_array_new(FALSE, FALSE, sizeof(KeyValue)),
                           g_array_new(FALSE, FALSE, sizeof(KeyValue)),
                           g_string_chunk_new(1024)};
    for (guint i = 0; i < job->verdicts->failed_runs->len; i++)
        add_failed_run(findings, job->verdicts->failed_runs->pdata[i]);
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < job->verdicts->checks->len; i++) {
        const Check *check = job->verdicts->checks->pdata[i];
        if (check->verdict == VERDICT_FAIL && !check->leader)
            add_failure(findings, groups, check);
        else if (check->verdict == VERDICT_SUSPECT && !check->leader)
            g_ptr_array_add(findings->suspects, (gpointer)check);
        else if (check->verdict == VERDICT_NO_DATA)
            add_no_data(findings, said, check);
    }
    add_unread(findings);
    return findings;
}

void findings_free(Findings *findings) {
    if (!findings)
        return;
    g_ptr_array_unref(findings->failures);
    g_ptr_array_unref(findings->suspects);
    g_array_unref(findings->failed_runs);
    g_array_unref(findings->missing);
    g_string_chunk_free(findings->texts);
    g_free(findings);
}
