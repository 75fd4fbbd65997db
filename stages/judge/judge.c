#include "stages/judge/judge.h"

#include <string.h>

#include "base/order.h"
#include "stages/judge/fitness.h"
#include "stages/judge/history_file.h"
#include "stages/judge/record.h"

void judgement_free(Judgement *judgement) {
    if (!judgement)
        return;
    verdicts_free(judgement->verdicts);
    g_ptr_array_unref(judgement->warnings);
    g_free(judgement);
}

static void start_job(Database *database, const char *name, Judgement *judgement) {
    judgement->previous_status = (JobStatus)database_int(
        database,
        "SELECT CASE status WHEN 'pass' THEN ? WHEN 'fail' THEN ? WHEN 'incomplete' THEN ?"
        " ELSE ? END FROM job WHERE name = ? AND status NOT NULL ORDER BY id DESC",
        JOB_PASS, JOB_FAIL, JOB_INCOMPLETE, JOB_UNREPORTED, name);
    judgement->job =
        database_run(database, "INSERT INTO job VALUES (NULL, ?, datetime(), NULL)", name);
}

static PastRun *run_of(const History *history, const JobRun *job_run) {
    return g_hash_table_lookup(history->runs, GSIZE_TO_POINTER(job_run->id));
}

static void mark_job_runs(History *history, const GArray *job_runs) {
    for (guint i = 0; i < job_runs->len; i++) {
        PastRun *run = run_of(history, &g_array_index(job_runs, JobRun, i));
        if (run)
            run->in_job = TRUE;
    }
}

/* A judged run answers with what it gave this time. The others keep what they ever gave. */
static void screen_job_runs(Judge *judge, GArray *job_runs) {
    g_autoptr(GHashTable) judged = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < judge->candidates->len; i++) {
        const Build *build = g_array_index(judge->candidates, Candidate, i).build;
        for (guint j = 0; build && j < build->runs->len; j++)
            g_hash_table_add(judged, build->runs->pdata[j]);
    }
    for (guint i = 0; i < job_runs->len; i++) {
        JobRun *job_run = &g_array_index(job_runs, JobRun, i);
        PastRun *run = run_of(judge->history, job_run);
        gboolean failed = job_run->entry->status == RUN_FAILED;
        gboolean is_judged = g_hash_table_contains(judged, run);
        if (!is_judged)
            record_salvage(judge->history->database, job_run, FALSE);
        else if (job_run->hollow)
            run->unusable = failed ? "the run failed" : "the run gave no values";
        /* Without a build label or a place in the order, nothing says that a run is an old one. */
        if (failed && (is_judged || !job_run->labelled || !run))
            g_ptr_array_add(judge->verdicts->failed_runs, (gpointer)job_run->entry);
    }
}

/* Earlier builds from the history must not pass for a job whose own were all forgotten. */
static void report_nothing_judged(Judge *judge, const GArray *job_runs) {
    gboolean any_recorded = FALSE;
    for (guint i = 0; i < job_runs->len; i++)
        any_recorded |= g_array_index(job_runs, JobRun, i).id != 0;
    for (guint i = 0; i < judge->candidates->len; i++)
        if (g_array_index(judge->candidates, Candidate, i).in_job)
            return;
    if (any_recorded && !judge->request->build)
        verdicts_add_check(judge->verdicts, CHECK_EXPECT)->reason =
            "every build that this job has captures of was forgotten";
}

static void report_refusals(Judge *judge, const GArray *job_runs, GPtrArray *warnings) {
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < job_runs->len; i++) {
        const JobRun *job_run = &g_array_index(job_runs, JobRun, i);
        if (!job_run->refusal || !g_hash_table_add(reported, (gpointer)job_run->refusal))
            continue;
        g_autofree char *series = series_name(job_run->series);
        Check *check = verdicts_add_check(judge->verdicts, CHECK_EXPECT);
        check->series = verdicts_keep(judge->verdicts, series);
        check->build = verdicts_keep(judge->verdicts, job_run->build);
        check->reason = verdicts_keep(judge->verdicts, job_run->refusal);
        g_ptr_array_add(warnings, g_strdup_printf("not recorded: %s", job_run->refusal));
    }
}

static void report_stale_series(const Judge *judge, GPtrArray *warnings) {
    for (guint i = 0; i < judge->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(judge->candidates, Candidate, i);
        if (!candidate->stale || !candidate->build->labelled)
            continue;
        const Build *other = candidate->passed_over;
        const char *why = "its newest build is";
        if (other && other == series_newest(candidate->series))
            why = "this job's newest build of it is";
        else if (other)
            why = "the order of builds ends at";
        else if (!candidate->behind && candidate->in_job)
            why = "an earlier build has a recording of its build";
        else if (!candidate->behind)
            why = "only an earlier job had its build";
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s is stale: %s %s%s%s", candidate->series->name, why,
                                        candidate->build->name, other ? ", and not " : "",
                                        other ? other->name : ""));
    }
}

static const char *newest_judged_build(const Judge *judge) {
    const char *newest = judge->request->build ? judge->request->build : "";
    for (guint i = 0; i < judge->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(judge->candidates, Candidate, i);
        if (!candidate->behind && candidate->build->labelled &&
            order_naturally(candidate->build->name, newest) > 0)
            newest = candidate->build->name;
    }
    return verdicts_keep(judge->verdicts, newest);
}

static void judge_history(Judge *judge, GArray *job_runs, Judgement *judgement) {
    mark_job_runs(judge->history, job_runs);
    g_autoptr(GArray) candidates = judge->candidates = candidates_choose(judge);
    screen_job_runs(judge, job_runs);
    G_GNUC_UNUSED g_autoptr(Fitness) fitness = fitness_new(judge);
    judge->verdicts->build = newest_judged_build(judge);
    report_refusals(judge, job_runs, judgement->warnings);
    report_nothing_judged(judge, job_runs);
    report_stale_series(judge, judgement->warnings);
    if (judge_metrics(judge))
        judgement->previous_status = JOB_PASS;
    judge_expected_runs(judge);
    judge_overlooked_builds(judge);
    judge_tables(judge);
    verdicts_sort(judge->verdicts);
    gboolean incomplete = !candidates->len || judge->verdicts->failed_runs->len ||
                          verdicts_count(judge->verdicts, VERDICT_NO_DATA);
    judgement->status = verdicts_count(judge->verdicts, VERDICT_FAIL) ? JOB_FAIL
                        : incomplete                                  ? JOB_INCOMPLETE
                                                                      : JOB_PASS;
}

static gboolean records(const JudgeRequest *request) {
    return request->history && !request->no_record;
}

Judgement *judge_runs(const GPtrArray *runs, const JudgeRules *rules, const JudgeRequest *request,
                      GError **error) {
    g_autoptr(Database) database = records(request) ? history_begin(request->history, error)
                                                    : history_begin_copy(request->history, error);
    if (!database)
        return NULL;
    g_autoptr(Judgement) judgement = g_new(Judgement, 1);
    *judgement =
        (Judgement){.verdicts = verdicts_new(), .warnings = g_ptr_array_new_with_free_func(g_free)};
    start_job(database, request->name, judgement);
    g_autoptr(GArray) job_runs = record_runs(database, judgement->job, runs, request->partial,
                                             rules, judgement->verdicts->texts);
    g_autoptr(History) history = history_load(database);
    Judge judge = {history, rules, request, NULL, judgement->verdicts};
    judge_history(&judge, job_runs, judgement);
    for (guint i = 0; i < job_runs->len; i++)
        record_salvage(database, &g_array_index(job_runs, JobRun, i), TRUE);
    return history_commit(database, error) ? g_steal_pointer(&judgement) : NULL;
}

gboolean judge_record_status(const JudgeRequest *request, const Judgement *judgement,
                             JobStatus status, GError **error) {
    if (!records(request))
        return TRUE;
    g_autoptr(Database) database = history_begin(request->history, error);
    if (!database)
        return FALSE;
    database_run(database, "UPDATE job SET status = ? WHERE id = ?", job_status_name(status),
                 judgement->job);
    return history_commit(database, error);
}
