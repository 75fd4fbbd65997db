/* The verdict of each budget and watched metric. */
#include <math.h>

#include "stages/judge/cases.h"
#include "stages/judge/evidence.h"
#include "stages/judge/retakes.h"
#include "stages/store/results/verdict_words.h"

static Finding judge_budget(const Judge *judge, const Rule *rule, Timeline *timeline) {
    BuildPoint *points = (BuildPoint *)timeline->points->data;
    guint last = timeline->points->len - 1;
    Finding finding = {.detectable = NAN};
    double sum = 0;
    for (guint i = last + 1; i-- > 0;) {
        points[i].failed = !rule_allows(rule, points[i].value);
        if (i < last && !points[i].failed && finding.usable < judge->rules->baseline_builds) {
            finding.members[finding.usable++] = i;
            sum += points[i].value;
        }
    }
    finding.verdict = points[last].failed ? VERDICT_FAIL : VERDICT_PASS;
    finding.is_new = points[last].failed && !(last && points[last - 1].failed);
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

static const BuildPoint *newest_point(const Timeline *timeline) {
    return &g_array_index(timeline->points, BuildPoint, timeline->points->len - 1);
}

static const char *explain_regression(Judge *judge, const Case *one, const Timeline *timeline,
                                      const Finding *finding) {
    const char *accepted =
        build_acceptance(one->candidate->build, one->rule.metric, one->rule.phase);
    if (accepted)
        return judge_text(judge, "accepted%s%s", *accepted ? ": " : "", accepted);
    if (finding->drifted)
        return judge_text(
            judge, "a slow drift from the level at %s",
            ((const Build *)timeline->valued->pdata[finding->members[finding->usable - 1]])->name);
    if (finding->confirmation)
        return finding->confirmation;
    if (newest_point(timeline)->rerecorded && finding->verdict != VERDICT_FAIL)
        return "a second recording cleared it";
    if (finding->verdict == VERDICT_SUSPECT)
        return "the next build, or this one recorded again, settles it";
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
        g_ptr_array_add(baseline, timeline->valued->pdata[finding->members[i]]);
    if (baseline->len)
        judge_causes(judge, &one->rule, one->candidate->build, baseline, check);
}

typedef struct {
    Judge *judge;
    const Rule *rule;
    const Timeline *timeline;
} EvidenceSearch;

static const char *find_evidence(gpointer data, guint index, const Finding *suspicion) {
    const EvidenceSearch *search = data;
    return evidence_find(search->judge, search->rule, search->timeline, index, suspicion);
}

static Finding judge_watch(Judge *judge, const Case *one, Timeline *timeline, Better better) {
    if (judge->rules->method.confirm)
        retakes_apply(judge, &one->rule, one->subject, timeline);
    EvidenceSearch search = {judge, &one->rule, timeline};
    Watch watch = {judge->rules->method,
                   &one->rule,
                   better,
                   timeline_event_size(judge, timeline, &one->rule, one->subject),
                   find_evidence,
                   &search};
    return regression_judge(&watch, (BuildPoint *)timeline->points->data, timeline->points->len);
}

/* The build's repeat whose value is nearest to `value`; "" when none has one. */
static const char *typical_run(Judge *judge, const Case *one, const Build *build, double value) {
    const PastRun *nearest = build->runs->len == 1 ? build->runs->pdata[0] : NULL;
    double least = INFINITY;
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    for (guint i = 0; build->runs->len > 1 && i < build->runs->len; i++) {
        g_ptr_array_set_size(alone, 0);
        g_ptr_array_add(alone, build->runs->pdata[i]);
        double distance =
            fabs(runs_value(judge, &one->rule, one->subject, alone, NULL).value - value);
        if (distance < least) {
            least = distance;
            nearest = build->runs->pdata[i];
        }
    }
    return nearest ? verdicts_keep(judge->verdicts, nearest->name) : "";
}

static void name_trend_runs(Judge *judge, const Case *one, const Timeline *timeline) {
    GArray *trend = one->check->trend;
    for (guint i = 0; i < trend->len; i++) {
        TrendPoint *point = &g_array_index(trend, TrendPoint, i);
        const Build *build = timeline->builds->pdata[timeline->builds->len - trend->len + i];
        point->run = typical_run(judge, one, build, point->value);
    }
}

static void judge_past(Judge *judge, Case *one, const Shape *shape) {
    Check *check = one->check;
    g_auto(Timeline) timeline =
        timeline_load(judge, one->candidate, &one->rule, one->subject, shape);
    if (!timeline.points->len)
        return;
    gboolean is_watch = check->kind == CHECK_REGRESSION;
    Finding finding = is_watch ? judge_watch(judge, one, &timeline, shape->better)
                               : judge_budget(judge, &one->rule, &timeline);
    if (!isnan(check->value)) {
        check->value = newest_point(&timeline)->value;
        check->verdict = finding.verdict;
        check->baseline = finding.baseline;
        check->drifted = finding.drifted;
        check->detectable = finding.detectable;
        check->band_low = finding.baseline - finding.detectable;
        check->band_high = finding.baseline + finding.detectable;
        if (finding.verdict == VERDICT_PASS)
            check->value = rule_clamp(&one->rule, check->value); /* less what rounding added */
        check->reason = is_watch ? explain_regression(judge, one, &timeline, &finding)
                                 : explain_budget(judge, &one->rule, check);
        one->newly_failed = finding.is_new && !check->stale;
    }
    timeline_describe(&timeline, judge->verdicts, check);
    name_trend_runs(judge, one, &timeline);
    if (check->verdict == VERDICT_SUSPECT)
        retakes_await(judge, one->candidate->build, one->subject);
    if (check_is_bad(check))
        add_causes(judge, one, &timeline, &finding, check);
}

static void judge_case(Judge *judge, Case *one) {
    Check *check = one->check;
    if (!one->candidate->build) {
        check->reason = candidate_lack(judge, one->candidate);
        return;
    }
    const GPtrArray *runs = one->candidate->build->runs;
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    BuildValue found = checked_value(judge, &one->rule, one->subject, one->candidate->build, used);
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
    judge_past(judge, one, found.shape);
}

/* Returns whether any failed newly. */
static gboolean judge_cases(Judge *judge, GArray *cases) {
    gboolean any_new = FALSE;
    for (guint i = 0; i < cases->len; i++) {
        judge_case(judge, &g_array_index(cases, Case, i));
        any_new |= g_array_index(cases, Case, i).newly_failed;
    }
    return any_new;
}

gboolean judge_metrics(Judge *judge) {
    g_autoptr(GArray) budgets = cases_list(judge, judge->rules->budgets, CHECK_BUDGET);
    g_autoptr(GArray) watches = cases_list(judge, judge->rules->watches, CHECK_REGRESSION);
    gboolean any_new = judge_cases(judge, budgets);
    return judge_cases(judge, watches) || any_new;
}
