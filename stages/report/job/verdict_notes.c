#include "stages/report/job/verdict_notes.h"

enum { MAX_NAMED_SERIES = 5, MAX_UNFIT = 10 };

static gboolean job_has_only_suspects(const JobResult *job) {
    return job->status == JOB_PASS && verdicts_count(job->verdicts, VERDICT_SUSPECT);
}

const char *job_verdict(const JobResult *job) {
    if (job->status == JOB_PASS && !job->verdicts->checks->len)
        return "Nothing was checked";
    if (job_has_only_suspects(job))
        return "SUSPECT";
    return job->status == JOB_PASS ? "PASS" : job->status == JOB_FAIL ? "FAIL" : "INCOMPLETE";
}

const char *job_status_word(const JobResult *job) {
    if (job->status == JOB_PASS && !job->verdicts->checks->len)
        return "unchecked";
    return job_has_only_suspects(job) ? "suspect" : job_status_name(job->status);
}

Tone job_tone(const JobResult *job) {
    if (job->status == JOB_FAIL)
        return TONE_BAD;
    if (job->status != JOB_PASS || job_has_only_suspects(job))
        return TONE_WARNING;
    return job->verdicts->checks->len ? TONE_GOOD : TONE_NEUTRAL;
}

/* Among those whose verdict is no worse than `worst`. */
static guint count_stale_checks(const Verdicts *verdicts, Verdict worst) {
    guint count = 0;
    for (guint i = 0; i < verdicts->checks->len; i++) {
        const Check *check = verdicts->checks->pdata[i];
        count += check->stale && check->verdict >= worst;
    }
    return count;
}

char *verdicts_tally(const Verdicts *verdicts) {
    GString *text = g_string_new(NULL);
    guint total = verdicts->checks->len;
    g_string_printf(text, "%u check%s", total, total == 1 ? "" : "s");
    const char *separator = ":";
    for (Verdict verdict = VERDICT_FAIL; verdict <= VERDICT_PASS; verdict++) {
        guint count = verdicts_count(verdicts, verdict);
        if (count == 0)
            continue;
        g_string_append_printf(text, "%s %u %s", separator, count, verdict_name(verdict));
        separator = ",";
    }
    guint stale = count_stale_checks(verdicts, VERDICT_FAIL);
    if (stale)
        g_string_append_printf(text, "; %u stale", stale);
    return g_string_free(text, FALSE);
}

static void add_count(GString *line, guint count, const char *what) {
    if (count)
        g_string_append_printf(line, ", %u %s", count, what);
}

char *job_rest(const JobResult *job) {
    guint passed = verdicts_count(job->verdicts, VERDICT_PASS);
    guint stale = count_stale_checks(job->verdicts, VERDICT_SUSPECT);
    guint degraded = 0;
    guint failed = 0;
    for (guint i = 0; i < job->runs->len; i++) {
        degraded += ((const RunEntry *)job->runs->pdata[i])->status == RUN_DEGRADED;
        failed += ((const RunEntry *)job->runs->pdata[i])->status == RUN_FAILED;
    }
    GString *line = g_string_new(job->verdicts->checks->len ? NULL : "No checks were made");
    if (job->verdicts->checks->len)
        g_string_append_printf(line, "%u check%s passed", passed, passed == 1 ? "" : "s");
    add_count(line, verdicts_count(job->verdicts, VERDICT_SUSPECT), "suspect");
    add_count(line, verdicts_count(job->verdicts, VERDICT_IMPROVED), "improved");
    add_count(line, verdicts_count(job->verdicts, VERDICT_NO_BASELINE), "had no baseline");
    if (stale)
        g_string_append_printf(line, " (%u stale)", stale);
    g_string_append_printf(line, "; %u run%s", job->runs->len, job->runs->len == 1 ? "" : "s");
    add_count(line, degraded, "degraded");
    add_count(line, failed - job->verdicts->failed_runs->len, "failed in other builds");
    return g_string_free(g_string_append_c(line, '.'), FALSE);
}

const char *job_other_gap(const JobResult *job) {
    if (job->status != JOB_INCOMPLETE)
        return NULL;
    if (!job->runs->len)
        return "No runs were found.";
    return job->verdicts->failed_runs->len || verdicts_count(job->verdicts, VERDICT_NO_DATA)
               ? NULL
               : "A folder, the history, an output or the mail failed. The job's log says which.";
}

const char *verdicts_baseline_warning(const Verdicts *verdicts) {
    return verdicts_lack_baseline(verdicts) ? "No check had a baseline, so no regression could be "
                                              "found. Is the history kept between jobs?"
                                            : NULL;
}

/* The first check (const Check *) of each stale series. */
static GPtrArray *stale_series(const Verdicts *verdicts) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *firsts = g_ptr_array_new();
    for (guint i = 0; i < verdicts->checks->len; i++) {
        Check *check = verdicts->checks->pdata[i];
        if (check->stale && g_hash_table_add(seen, (gpointer)check->series))
            g_ptr_array_add(firsts, check);
    }
    return firsts;
}

guint verdicts_count_stale_series(const Verdicts *verdicts) {
    g_autoptr(GPtrArray) stale = stale_series(verdicts);
    return stale->len;
}

char *verdicts_stale_warning(const Verdicts *verdicts) {
    g_autoptr(GPtrArray) stale = stale_series(verdicts);
    if (!stale->len)
        return NULL;
    GString *text = g_string_new("Stale, so judged on earlier data:");
    for (guint i = 0; i < MIN(stale->len, MAX_NAMED_SERIES); i++) {
        const Check *check = stale->pdata[i];
        g_string_append_printf(text, "%s %s (%s)", i ? "," : "", check->series, check->build);
    }
    if (stale->len > MAX_NAMED_SERIES)
        g_string_append_printf(text, " and %u more", stale->len - MAX_NAMED_SERIES);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *unfit_describe(const KeyValue *unfit) {
    return g_strdup_printf("Not fit to judge: %s: %s", unfit->key, unfit->value);
}

GPtrArray *job_warnings(const JobResult *job) {
    const GArray *unfit = job->verdicts->unfit;
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(unfit->len, MAX_UNFIT); i++)
        g_ptr_array_add(lines, unfit_describe(&g_array_index(unfit, KeyValue, i)));
    if (unfit->len > MAX_UNFIT)
        g_ptr_array_add(lines,
                        g_strdup_printf("And %u more that are not fit to judge, in junit.xml.",
                                        unfit->len - MAX_UNFIT));
    g_ptr_array_extend_and_steal(lines, job_cautions(job));
    return lines;
}

GPtrArray *job_cautions(const JobResult *job) {
    g_autofree char *stale = verdicts_stale_warning(job->verdicts);
    const char *all[] = {job_other_gap(job), verdicts_baseline_warning(job->verdicts), stale};
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i])
            g_ptr_array_add(warnings, g_strdup(all[i]));
    return warnings;
}
