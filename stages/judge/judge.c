#include <string.h>

#include "stages/judge/history_file.h"
#include "stages/judge/judging.h"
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
        "iiiis", JOB_PASS, JOB_FAIL, JOB_INCOMPLETE, JOB_UNREPORTED, name);
    judgement->job =
        database_run(database, "INSERT INTO job VALUES (NULL, ?, datetime(), NULL)", "s", name);
}

static PastRun *run_of(const History *history, const Arrival *arrival) {
    return g_hash_table_lookup(history->runs, GSIZE_TO_POINTER(arrival->id));
}

static void mark_arrivals(History *history, const GArray *arrivals) {
    for (guint i = 0; i < arrivals->len; i++) {
        PastRun *run = run_of(history, &g_array_index(arrivals, Arrival, i));
        if (run)
            run->in_job = TRUE;
    }
}

/* A judged run answers with what it gave this time. The others keep what they ever gave. */
static void screen_arrivals(Judge *judge, GArray *arrivals) {
    g_autoptr(GHashTable) judged = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < judge->targets->len; i++) {
        const Build *build = g_array_index(judge->targets, Target, i).build;
        for (guint j = 0; build && j < build->runs->len; j++)
            g_hash_table_add(judged, build->runs->pdata[j]);
    }
    for (guint i = 0; i < arrivals->len; i++) {
        Arrival *arrival = &g_array_index(arrivals, Arrival, i);
        PastRun *run = run_of(judge->history, arrival);
        gboolean failed = arrival->entry->status == RUN_FAILED;
        gboolean is_judged = g_hash_table_contains(judged, run);
        if (!is_judged)
            record_salvage(judge->history->database, arrival, FALSE);
        else if (arrival->hollow)
            run->unusable = failed ? "the run failed" : "the run gave no values";
        /* Without a build label or a place in the order, nothing says that a run is an old one. */
        if (failed && (is_judged || !arrival->labelled || !run))
            g_ptr_array_add(judge->verdicts->failed_runs, (gpointer)arrival->entry);
    }
}

/* Earlier builds from the history must not pass for a job whose own were all forgotten. */
static void report_nothing_judged(Judge *judge, const GArray *arrivals) {
    gboolean any_recorded = FALSE;
    for (guint i = 0; i < arrivals->len; i++)
        any_recorded |= g_array_index(arrivals, Arrival, i).id != 0;
    for (guint i = 0; i < judge->targets->len; i++)
        if (g_array_index(judge->targets, Target, i).in_job)
            return;
    if (any_recorded && !judge->request->build)
        verdicts_add_check(judge->verdicts, CHECK_EXPECT)->reason =
            "every build that this job has captures of was forgotten";
}

static void report_refusals(Judge *judge, const GArray *arrivals, GPtrArray *warnings) {
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < arrivals->len; i++) {
        const Arrival *arrival = &g_array_index(arrivals, Arrival, i);
        if (!arrival->refusal || !g_hash_table_add(reported, (gpointer)arrival->refusal))
            continue;
        g_autofree char *series = series_name(arrival->series);
        Check *check = verdicts_add_check(judge->verdicts, CHECK_EXPECT);
        check->series = verdicts_keep(judge->verdicts, series);
        check->build = verdicts_keep(judge->verdicts, arrival->build);
        check->reason = verdicts_keep(judge->verdicts, arrival->refusal);
        g_ptr_array_add(warnings, g_strdup_printf("not recorded: %s", arrival->refusal));
    }
}

static void report_stale_series(const Judge *judge, GPtrArray *warnings) {
    for (guint i = 0; i < judge->targets->len; i++) {
        const Target *target = &g_array_index(judge->targets, Target, i);
        if (!target->stale || !target->build->labelled)
            continue;
        const Build *other = target->passed_over;
        const char *why = "its newest build is";
        if (other == series_newest(target->series))
            why = "this job's newest build of it is";
        else if (other)
            why = "the order of builds ends at";
        else if (!target->behind)
            why = "only an earlier job had its build";
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s is stale: %s %s%s%s", target->series->name, why,
                                        target->build->name, other ? ", and not " : "",
                                        other ? other->name : ""));
    }
}

static const char *newest_judged_build(const Judge *judge) {
    const char *newest = judge->request->build ? judge->request->build : "";
    for (guint i = 0; i < judge->targets->len; i++) {
        const Target *target = &g_array_index(judge->targets, Target, i);
        if (!target->behind && target->build->labelled &&
            strverscmp(target->build->name, newest) > 0)
            newest = target->build->name;
    }
    return verdicts_keep(judge->verdicts, newest);
}

static void judge_history(Judge *judge, GArray *arrivals, Judgement *judgement) {
    mark_arrivals(judge->history, arrivals);
    g_autoptr(GArray) targets = judge->targets = targets_choose(judge);
    screen_arrivals(judge, arrivals);
    judge->verdicts->build = newest_judged_build(judge);
    report_refusals(judge, arrivals, judgement->warnings);
    report_nothing_judged(judge, arrivals);
    report_stale_series(judge, judgement->warnings);
    if (judge_metrics(judge))
        judgement->previous_status = JOB_PASS;
    judge_expected_runs(judge);
    judge_tables(judge);
    verdicts_sort(judge->verdicts);
    gboolean incomplete = !targets->len || judge->verdicts->failed_runs->len ||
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
    g_autoptr(GArray) arrivals =
        record_runs(database, judgement->job, runs, request->partial, judgement->verdicts->texts);
    g_autoptr(History) history = history_load(database);
    Judge judge = {history, rules, request, NULL, judgement->verdicts};
    judge_history(&judge, arrivals, judgement);
    for (guint i = 0; i < arrivals->len; i++)
        record_salvage(database, &g_array_index(arrivals, Arrival, i), TRUE);
    return history_commit(database, error) ? g_steal_pointer(&judgement) : NULL;
}

gboolean judge_record_status(const JudgeRequest *request, const Judgement *judgement,
                             JobStatus status, GError **error) {
    if (!records(request))
        return TRUE;
    g_autoptr(Database) database = history_begin(request->history, error);
    if (!database)
        return FALSE;
    database_run(database, "UPDATE job SET status = ? WHERE id = ?", "sl", job_status_name(status),
                 judgement->job);
    return history_commit(database, error);
}
