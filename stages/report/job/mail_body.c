#include "stages/report/job/mail_body.h"

#include "stages/report/job/check_remark.h"
#include "stages/report/job/check_text.h"
#include "stages/report/job/verdict_notes.h"
#include "stages/report/text/printable.h"
#include "stages/store/results/verdict_words.h"

enum { MAX_DEVICES = 8, MAX_MISSING = 20, MAX_SUSPECTS = 8, NAME_WIDTH = 60, LINE_WIDTH = 300 };

typedef struct {
    GString *text;
    GString *html;
} Body;

/* How a line is set in each part. Mail readers drop style sheets, so styles are inline. */
typedef struct {
    const char *text_lead;
    const char *element;
    const char *css;
} Style;

#define BANNER(colour)                                                                             \
    { "", "h1", "margin:0;padding:12px;font-size:20px;color:#fff;background:" colour }
static const Style banners[] = {[JOB_PASS] = BANNER("#1a7f37"),
                                [JOB_FAIL] = BANNER("#b3261e"),
                                [JOB_INCOMPLETE] = BANNER("#8a5a00")};
static const Style heading = {"\n", "h2", "margin:20px 0 4px;font-size:17px"};
static const Style item = {"- ", "p", "margin:6px 0 0"};
static const Style detail = {"  ", "p", "margin:0;font-size:14px;color:#57606a"};
static const Style caption = {"  ", "p", "margin:8px 0 0;font-size:14px;font-weight:bold"};
static const Style cause_line = {
    "  * ", "p", "margin:4px 0 0;padding-left:8px;font-size:14px;border-left:3px solid #d0d7de"};
static const Style warning = {"\n", "p", "margin:12px 0 0;padding:8px;background:#fff4ce"};
static const Style closing = {"\n", "p", "margin:20px 0 0"};

G_GNUC_PRINTF(3, 4)
static void add_line(Body *body, const Style *style, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *whole = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *line = printable_within(whole, LINE_WIDTH);
    g_autofree char *escaped = g_markup_escape_text(line, -1);
    g_autoptr(GString) markup = g_string_new(escaped);
    /* A phone then wraps before a thread's name, not inside it. */
    if (style == &cause_line)
        g_string_replace(markup, "[", "<wbr>[", 1);
    g_string_append_printf(body->text, "%s%s\n", style->text_lead, line);
    g_string_append_printf(body->html, "<%s style=\"%s\">%s</%s>\n", style->element, style->css,
                           markup->str, style->element);
}

static void add_overflow(Body *body, const Style *style, guint count, guint shown) {
    if (count > shown)
        add_line(body, style, "And %u more, in summary.xlsx.", count - shown);
}

static void add_followers(Body *body, const Check *check) {
    g_autoptr(GPtrArray) followers = check_followers(check);
    for (guint i = 0; i < followers->len; i++)
        add_line(body, &detail, "with it: %s", (const char *)followers->pdata[i]);
}

static void add_causes(Body *body, const Check *check) {
    g_autoptr(GPtrArray) causes = check_causes(check, TOP_CAUSES);
    for (guint i = 0; i < causes->len; i++)
        add_line(body, &cause_line, "%s", (const char *)causes->pdata[i]);
}

static void add_failed_check(Body *body, const JobResult *job, const Check *check) {
    const char *device = key_values_find(check->labels, "device");
    g_autofree char *onset = check_onset(check);
    Check undated = *check;
    undated.since = "";
    g_autofree char *what = check_describe(&undated);
    add_line(body, &item, "%s%s%s", device ? device : "", device ? ": " : "", what);
    add_line(body, &detail, "%s%s%s", onset, check->stale ? "; stale, last seen in " : "",
             check->stale ? check->build : "");
    g_autofree char *remark = check_remark(job, check);
    if (*remark)
        add_line(body, &detail, "%s: %s", check->metric, remark);
    add_followers(body, check);
}

static void add_group(Body *body, const JobResult *job, const FailureGroup *group,
                      const char *trend_id) {
    const Check *worst = group->checks->pdata[0];
    add_line(body, &heading, "%s", group->title);
    for (guint i = 0; i < MIN(group->checks->len, MAX_DEVICES); i++)
        add_failed_check(body, job, group->checks->pdata[i]);
    add_overflow(body, &item, group->checks->len, MAX_DEVICES);
    if (trend_id)
        g_string_append_printf(body->html,
                               "<img src=\"cid:%s\" alt=\"Trend\" width=\"600\" style=\"display:"
                               "block;margin-top:8px;width:100%%;max-width:600px;height:auto\">\n",
                               trend_id);
    if (worst->causes->len)
        add_line(body, &caption, "Likely causes%s%s", group->checks->len > 1 ? " in " : "",
                 group->checks->len > 1 ? worst->series : "");
    add_causes(body, worst);
}

static void add_suspects(Body *body, const GPtrArray *suspects) {
    if (suspects->len)
        add_line(body, &heading, "Suspect");
    for (guint i = 0; i < MIN(suspects->len, MAX_SUSPECTS); i++) {
        const Check *check = suspects->pdata[i];
        g_autofree char *what = check_describe(check);
        add_line(body, &warning, "%s: %s", check->series, what);
        add_followers(body, check);
        add_causes(body, check);
    }
    add_overflow(body, &item, suspects->len, MAX_SUSPECTS);
}

static void add_missing(Body *body, const GArray *missing) {
    if (missing->len)
        add_line(body, &heading, "Missing data");
    for (guint i = 0; i < MIN(missing->len, MAX_MISSING); i++) {
        const KeyValue *gap = &g_array_index(missing, KeyValue, i);
        add_line(body, &item, "%s%s%s", gap->key, *gap->key ? ": " : "", gap->value);
    }
    add_overflow(body, &item, missing->len, MAX_MISSING);
}

static void add_pointers(Body *body, const MailExtras *extras) {
    guint left_out = extras->workbooks_left_out;
    if (left_out)
        add_line(body, &closing, "%u workbook%s not attached, to keep this mail under 10 MB.",
                 left_out, left_out == 1 ? " is" : "s are");
    if (!extras->report_url)
        return;
    g_autofree char *url = g_markup_escape_text(extras->report_url, -1);
    g_string_append_printf(body->text, "\nAll reports: %s\n", extras->report_url);
    g_string_append_printf(body->html, "<p style=\"%s\"><a href=\"%s\">All reports</a></p>\n",
                           closing.css, url);
}

void mail_body(const Findings *findings, const MailExtras *extras, GString *text, GString *html) {
    const JobResult *job = findings->job;
    Body body = {text, html};
    g_string_append(html, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                          "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">"
                          "</head>\n<body style=\"margin:0\">\n"
                          "<div style=\"max-width:600px;margin:0 auto;padding:12px;color:#1f2328;"
                          "background:#fff;font:15px/1.4 sans-serif;word-break:break-word\">\n");
    add_line(&body, &banners[job_has_only_suspects(job) ? JOB_INCOMPLETE : job->status],
             "%s: %s %s", job_verdict(job), job->name, job->verdicts->build);
    g_autoptr(GPtrArray) unfit = job_unfit_lines(job);
    for (guint i = 0; i < unfit->len; i++)
        add_line(&body, &warning, "%s", (const char *)unfit->pdata[i]);
    for (guint i = 0; i < MIN(findings->failures->len, MAIL_MAX_GROUPS); i++)
        add_group(&body, job, findings->failures->pdata[i], extras->trend_ids[i]);
    add_overflow(&body, &closing, findings->failures->len, MAIL_MAX_GROUPS);
    add_missing(&body, findings->missing);
    add_suspects(&body, findings->suspects);
    g_autoptr(GPtrArray) warnings = job_warnings(job);
    for (guint i = unfit->len; i < warnings->len; i++)
        add_line(&body, &warning, "%s", (const char *)warnings->pdata[i]);
    g_autofree char *rest = job_rest(job);
    add_line(&body, &closing, "%s", rest);
    if (findings->unread)
        add_line(&body, &detail, "%s", findings->unread);
    add_pointers(&body, extras);
    g_string_append(html, "</div></body></html>\n");
}

static void add_clipped(GString *line, const char *lead, const char *text) {
    g_autofree char *clipped = printable_within(text, NAME_WIDTH);
    if (*clipped)
        g_string_append_printf(line, "%s%s", lead, clipped);
}

static void add_change(GString *line, const Check *check) {
    g_autofree char *subject = check_subject(check);
    g_autofree char *change = check_change_text(check);
    g_autofree char *value = quantity_describe(check->value, check->unit);
    add_clipped(line, ": ", subject);
    add_clipped(line, " ", *change ? change : value);
    if (check->kind == CHECK_BUDGET)
        g_string_append(line, check->value < check->min ? " under budget" : " over budget");
    add_clipped(line, " in ", check->series);
}

static void add_gap(GString *line, const KeyValue *gap) {
    add_clipped(line, ": no data for ", *gap->key ? gap->key : gap->value);
}

char *mail_subject(const Findings *findings) {
    const JobResult *job = findings->job;
    guint failed = verdicts_count(job->verdicts, VERDICT_FAIL);
    GString *line = g_string_new(job_verdict(job));
    add_clipped(line, " ", job->name);
    add_clipped(line, " ", job->verdicts->build);
    if (failed)
        add_change(line, ((const FailureGroup *)findings->failures->pdata[0])->checks->pdata[0]);
    else if (!job->runs->len)
        g_string_append(line, ": no runs were found");
    else if (findings->missing->len)
        add_gap(line, &g_array_index(findings->missing, KeyValue, 0));
    else if (findings->suspects->len)
        add_change(line, findings->suspects->pdata[0]);
    guint problems = findings->missing->len;
    for (guint i = 0; i < findings->failures->len; i++)
        problems += ((const FailureGroup *)findings->failures->pdata[i])->checks->len;
    problems = problems ? problems : findings->suspects->len;
    if (problems > 1 && (failed || job->runs->len))
        g_string_append_printf(line, ", and %u more", problems - 1);
    guint stale = verdicts_count_stale_series(job->verdicts);
    if (stale)
        g_string_append_printf(line, " (%u series stale)", stale);
    if (verdicts_lack_baseline(job->verdicts))
        g_string_append(line, " (no check had a baseline)");
    return g_string_free(line, FALSE);
}
