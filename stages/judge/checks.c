/* Budgets and watched metrics: a check for each rule, series and scope. */
#include <math.h>

#include "base/order.h"
#include "stages/judge/timeline.h"
#include "stages/store/results/verdict_words.h"

typedef struct {
    const Candidate *candidate;
    const Rule *rule;
    Subject *subject; /* NULL when the judged build has none that the rule names */
    Check *check;
    gboolean newly_failed;
} Case;

static gboolean rule_applies(const Judge *judge, const Rule *rule, const Candidate *candidate) {
    const Build *build = candidate->build ? candidate->build : series_newest(candidate->series);
    for (guint i = 0; i < build->runs->len; i++)
        if (rule_covers(judge, rule, build->runs->pdata[i]))
            return TRUE;
    return FALSE;
}

static void name_check(Judge *judge, const Rule *rule, const Subject *subject, Check *check) {
    const char *scope = subject ? subject->scope : rule->scope;
    check->metric = verdicts_keep(judge->verdicts, rule->metric);
    check->scope = verdicts_keep(judge->verdicts, scope ? scope : "");
    check->min = rule->min;
    check->max = rule->max;
}

static void add_cases(Judge *judge, const Rule *rule, const Candidate *candidate, CheckKind kind,
                      GArray *cases) {
    g_autoptr(GPtrArray) subjects =
        candidate->build ? rule_subjects(judge, rule, candidate->build->runs) : g_ptr_array_new();
    for (guint i = 0; i < MAX(subjects->len, 1); i++) {
        Case one = {candidate, rule, subjects->len ? subjects->pdata[i] : NULL,
                    candidate_add_check(judge, candidate, kind)};
        name_check(judge, rule, one.subject, one.check);
        g_array_append_val(cases, one);
    }
}

static int by_candidate(gconstpointer left, gconstpointer right) {
    return ORDER(((const Case *)left)->candidate, ((const Case *)right)->candidate);
}

/* Adds the checks rule by rule, and lists them series by series: a long series is then walked
 * while it is in the CPU's cache. */
static GArray *list_cases(Judge *judge, const GArray *rules, CheckKind kind) {
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = &g_array_index(rules, Rule, i);
        guint before = cases->len;
        for (guint j = 0; j < judge->candidates->len; j++)
            if (rule_applies(judge, rule, &g_array_index(judge->candidates, Candidate, j)))
                add_cases(judge, rule, &g_array_index(judge->candidates, Candidate, j), kind,
                          cases);
        if (cases->len > before || judge->request->partial)
            continue;
        Check *check = verdicts_add_check(judge->verdicts, kind);
        name_check(judge, rule, NULL, check);
        check->reason = rule->where ? "its `where` matches no run" : "there is no run";
    }
    g_array_sort(cases, by_candidate);
    return cases;
}

static Finding judge_budget(const Judge *judge, const Rule *rule, Timeline *timeline) {
    Sample *samples = (Sample *)timeline->samples->data;
    guint last = timeline->samples->len - 1;
    Finding finding = {.detectable = NAN};
    double sum = 0;
    for (guint i = last + 1; i-- > 0;) {
        samples[i].failed = !rule_allows(rule, samples[i].value);
        if (i < last && !samples[i].failed && finding.usable < judge->rules->baseline_builds) {
            finding.members[finding.usable++] = i;
            sum += samples[i].value;
        }
    }
    finding.verdict = samples[last].failed ? VERDICT_FAIL : VERDICT_PASS;
    finding.is_new = samples[last].failed && !(last && samples[last - 1].failed);
    finding.baseline = finding.usable ? sum / finding.usable : NAN;
    return finding;
}

/* A value that is shown as equal to its limit must not seem to fail for nothing. */
static const char *explain_budget(Judge *judge, const Rule *rule, const Check *check) {
    double limit = rule_clamp(rule, check->value);
    g_autofree char *shown = quantity_describe(check->value, "");
    g_autofree char *shown_limit = quantity_describe(limit, "");
    g_autofree char *miss = quantity_describe(fabs(check->value - limit), check->unit);
    return limit != check->value && g_str_equal(shown, shown_limit)
               ? judge_text(judge, "it misses by %s", miss)
               : "";
}

static const char *explain_regression(Judge *judge, const Case *one, const Timeline *timeline,
                                      const Finding *finding) {
    const char *accepted = build_acceptance(one->candidate->build, one->rule->metric);
    if (accepted)
        return judge_text(judge, "accepted%s%s", *accepted ? ": " : "", accepted);
    if (finding->drifted)
        return judge_text(
            judge, "a slow drift from the level at %s",
            ((const Build *)timeline->sampled->pdata[finding->members[finding->usable - 1]])->name);
    if (finding->verdict != VERDICT_NO_BASELINE)
        return "";
    if (!one->candidate->reference)
        return "the history has no such series under --baseline";
    if (timeline->changed)
        return judge_text(judge, "baseline restarted: %s changed", timeline->changed);
    return judge_text(judge, "the baseline has %u of the %d builds that it needs", finding->usable,
                      FEWEST_BASELINE_BUILDS);
}

static void add_causes(Judge *judge, const Case *one, const Timeline *timeline,
                       const Finding *finding, Check *check) {
    g_autoptr(GPtrArray) baseline = g_ptr_array_new();
    for (guint i = 0; i < finding->usable; i++)
        g_ptr_array_add(baseline, timeline->sampled->pdata[finding->members[i]]);
    if (baseline->len)
        judge_causes(judge, one->rule, one->candidate->build, baseline, check);
}

/* `method` is NULL for a budget. */
static void judge_past(Judge *judge, Case *one, Method *method, const Shape *shape) {
    Check *check = one->check;
    g_auto(Timeline) timeline =
        timeline_load(judge, one->candidate, one->rule, one->subject, shape);
    if (!timeline.samples->len)
        return;
    Finding finding =
        method ? regression_judge(method, one->rule, shape->better,
                                  (Sample *)timeline.samples->data, timeline.samples->len)
               : judge_budget(judge, one->rule, &timeline);
    if (!isnan(check->value)) {
        check->verdict = finding.verdict;
        check->baseline = finding.baseline;
        check->detectable = finding.detectable;
        check->band_low = finding.baseline - finding.detectable;
        check->band_high = finding.baseline + finding.detectable;
        if (finding.verdict == VERDICT_PASS)
            check->value = rule_clamp(one->rule, check->value); /* less what rounding added */
        check->reason = method ? explain_regression(judge, one, &timeline, &finding)
                               : explain_budget(judge, one->rule, check);
        one->newly_failed = finding.is_new && !check->stale;
    }
    timeline_describe(&timeline, judge->verdicts, check);
    if (check->verdict == VERDICT_FAIL)
        add_causes(judge, one, &timeline, &finding, check);
}

static void judge_case(Judge *judge, Case *one, Method *method) {
    Check *check = one->check;
    if (!one->candidate->build) {
        check->reason = candidate_lack(judge, one->candidate);
        return;
    }
    const GPtrArray *runs = one->candidate->build->runs;
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    BuildValue found = runs_value(judge, one->rule, one->subject, runs, used);
    const GPtrArray *behind = used->len ? used : runs;
    for (guint i = 0; i < behind->len; i++) {
        const PastRun *run = behind->pdata[i];
        if (run->in_job)
            g_ptr_array_add(check->runs, (gpointer)verdicts_keep(judge->verdicts, run->name));
    }
    check->value = found.value;
    check->reason = found.lack;
    if (!found.shape)
        return;
    check->unit = verdicts_keep(judge->verdicts, found.shape->unit);
    check->better = found.shape->better;
    judge_past(judge, one, method, found.shape);
}

/* Returns whether any failed newly. */
static gboolean judge_cases(Judge *judge, GArray *cases, Method *method) {
    gboolean any_new = FALSE;
    for (guint i = 0; i < cases->len; i++) {
        judge_case(judge, &g_array_index(cases, Case, i), method);
        any_new |= g_array_index(cases, Case, i).newly_failed;
    }
    return any_new;
}

gboolean judge_metrics(Judge *judge) {
    g_autoptr(GArray) budgets = list_cases(judge, judge->rules->budgets, CHECK_BUDGET);
    g_autoptr(GArray) watches = list_cases(judge, judge->rules->watches, CHECK_REGRESSION);
    Method method = regression_method(judge->rules->baseline_builds, watches->len);
    gboolean any_new = judge_cases(judge, budgets, NULL);
    return judge_cases(judge, watches, &method) || any_new;
}
