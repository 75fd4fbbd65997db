/* What ends a job in the terminal: the verdicts, the runs, and a line with the outcome. */
#include "stages/report/job/check_text.h"
#include "stages/report/job/verdict_notes.h"
#include "stages/report/report.h"
#include "stages/report/run/run_table.h"
#include "stages/report/text/printable.h"
#include "stages/store/results/verdict_words.h"

enum { MAX_CHECKS = 20, SERIES_WIDTH = 36, TEXT_WIDTH = 400 };

static void print_text(FILE *stream, guint indent, const char *text) {
    g_autofree char *line = printable_within(text, TEXT_WIDTH);
    fprintf(stream, "%*s%s\n", (int)indent, "", line);
}

static void print_check(FILE *stream, const Check *check, gboolean ends_finding,
                        guint verdict_width, guint series_width) {
    g_autofree char *verdict = check_verdict_text(check);
    g_autofree char *series = printable_within(check->series, SERIES_WIDTH);
    Check shown = *check;
    if (check->leader && check->reason == check->leader->reason)
        shown.reason = "";
    g_autofree char *description = check_describe(&shown);
    g_autoptr(GString) lead = g_string_new(NULL);
    append_column(lead, verdict, verdict_width, FALSE);
    append_column(lead, series, series_width, FALSE);
    fputs(lead->str, stream);
    print_text(stream, 0, description);
    /* A finding's causes stand once, under the last of its checks. */
    const Check *leader = check->leader ? check->leader : check;
    g_autoptr(GPtrArray) causes = check_causes(leader, ends_finding ? TOP_CAUSES : 0);
    for (guint i = 0; i < causes->len; i++)
        print_text(stream, printable_width(lead->str) + COLUMN_GAP, causes->pdata[i]);
}

/* const Check *: worst first, but for followers, which come straight after their leader. */
static GPtrArray *order_by_finding(const Verdicts *verdicts) {
    GPtrArray *checks = g_ptr_array_new();
    for (guint i = 0; i < verdicts->checks->len; i++) {
        Check *check = verdicts->checks->pdata[i];
        if (check->leader)
            continue;
        g_ptr_array_add(checks, check);
        g_ptr_array_extend(checks, check->followers, NULL, NULL);
    }
    return checks;
}

static void print_verdicts(const Verdicts *verdicts, guint count, FILE *stream) {
    g_autoptr(GPtrArray) checks = order_by_finding(verdicts);
    guint shown = MIN(count, MAX_CHECKS);
    guint verdict_width = 0;
    guint series_width = 0;
    for (guint i = 0; i < shown; i++) {
        const Check *check = checks->pdata[i];
        g_autofree char *series = printable_within(check->series, SERIES_WIDTH);
        g_autofree char *verdict = check_verdict_text(check);
        verdict_width = MAX(verdict_width, printable_width(verdict));
        series_width = MAX(series_width, printable_width(series));
    }
    for (guint i = 0; i < shown; i++)
        print_check(stream, checks->pdata[i],
                    i + 1 == shown || !((const Check *)checks->pdata[i + 1])->leader, verdict_width,
                    series_width);
    if (shown < count)
        fprintf(stream, "and %u more in summary.xlsx, none worse\n", count - shown);
}

static void print_outcome(const JobResult *job, FILE *stream) {
    g_autoptr(GPtrArray) warnings = job_warnings(job);
    g_autoptr(GPtrArray) at_the_top = job_unfit_lines(job);
    for (guint i = at_the_top->len; i < warnings->len; i++)
        print_text(stream, 0, warnings->pdata[i]);
    g_autofree char *tally = verdicts_tally(job->verdicts);
    g_autofree char *folder = printable_text(job->folder);
    fprintf(stream, "%s (%s). Reports are in %s\n", job_verdict(job),
            job->verdicts->checks->len ? tally : "no checks", folder);
}

static void print_unfit(const JobResult *job, FILE *stream) {
    g_autoptr(GPtrArray) lines = job_unfit_lines(job);
    for (guint i = 0; i < lines->len; i++)
        print_text(stream, 0, lines->pdata[i]);
    if (lines->len)
        fputc('\n', stream);
}

void report_failures_text(const JobResult *job, FILE *stream) {
    guint count = verdicts_count(job->verdicts, VERDICT_FAIL) +
                  verdicts_count(job->verdicts, VERDICT_NO_DATA);
    if (!count)
        return;
    print_unfit(job, stream);
    print_verdicts(job->verdicts, count, stream);
    print_outcome(job, stream);
}

void report_summary_text(const JobResult *job, FILE *stream) {
    print_unfit(job, stream);
    if (job->verdicts->checks->len) {
        print_verdicts(job->verdicts, job->verdicts->checks->len, stream);
        fputc('\n', stream);
    }
    if (job->runs->len) {
        run_table_print(job, stream);
        fputc('\n', stream);
    }
    print_outcome(job, stream);
}
