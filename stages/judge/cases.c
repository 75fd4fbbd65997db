#include "stages/judge/cases.h"

#include "base/order.h"
#include "stages/judge/auto_watch.h"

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
    check->phase = verdicts_keep(judge->verdicts, rule->phase ? rule->phase : "");
    check->min = rule->min;
    check->max = rule->max;
}

static void add_case(Judge *judge, Case one, CheckKind kind, GArray *cases) {
    one.check = candidate_add_check(judge, one.candidate, kind);
    name_check(judge, &one.rule, one.subject, one.check);
    g_array_append_val(cases, one);
}

static void add_named_cases(Judge *judge, const Rule *rule, const Candidate *candidate,
                            CheckKind kind, GArray *cases) {
    g_autoptr(GPtrArray) subjects =
        candidate->build ? checked_subjects(judge, rule, candidate->build) : g_ptr_array_new();
    for (guint i = 0; i < MAX(subjects->len, 1); i++)
        add_case(judge, (Case){candidate, *rule, subjects->len ? subjects->pdata[i] : NULL}, kind,
                 cases);
}

static gboolean checks_subject(const Case *one, const Subject *subject) {
    return one->subject ? one->subject == subject
                        : g_str_equal(one->rule.metric, subject->name) &&
                              !g_strcmp0(one->rule.phase, subject->phase) &&
                              (!one->rule.scope || g_str_equal(one->rule.scope, subject->scope));
}

/* What a rule names keeps that rule's thresholds. */
static void add_auto_cases(Judge *judge, const Rule *rule, const Candidate *candidate,
                           GArray *cases) {
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(Case));
    for (guint i = 0; i < cases->len; i++)
        if (g_array_index(cases, Case, i).candidate == candidate)
            g_array_append_val(named, g_array_index(cases, Case, i));
    g_autoptr(GArray) watches = auto_watches(judge, rule, candidate);
    if (rule->phase && !watches->len) {
        /* A phase that was asked for must not pass by being missing. */
        Rule length = *rule;
        length.metric = PHASE_LENGTH_METRIC;
        add_named_cases(judge, &length, candidate, CHECK_REGRESSION, cases);
    }
    for (guint i = 0; i < watches->len; i++) {
        const AutoWatch *watch = &g_array_index(watches, AutoWatch, i);
        gboolean is_named = FALSE;
        for (guint j = 0; !is_named && j < named->len; j++)
            is_named = checks_subject(&g_array_index(named, Case, j), watch->subject);
        if (!is_named)
            add_case(judge, (Case){candidate, watch->rule, watch->subject}, CHECK_REGRESSION,
                     cases);
    }
}

static void add_cases(Judge *judge, const Rule *rule, CheckKind kind, GArray *cases) {
    gboolean applies = FALSE;
    for (guint i = 0; i < judge->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(judge->candidates, Candidate, i);
        if (!rule_applies(judge, rule, candidate))
            continue;
        applies = TRUE;
        if (rule_is_auto(rule))
            add_auto_cases(judge, rule, candidate, cases);
        else
            add_named_cases(judge, rule, candidate, kind, cases);
    }
    if (applies || judge->request->partial)
        return;
    Check *check = verdicts_add_check(judge->verdicts, kind);
    name_check(judge, rule, NULL, check);
    check->reason = rule->where ? "its `where` matches no run" : "there is no run";
}

static int by_candidate(gconstpointer left, gconstpointer right) {
    return ORDER(((const Case *)left)->candidate, ((const Case *)right)->candidate);
}

GArray *cases_list(Judge *judge, const GArray *rules, CheckKind kind) {
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(Case));
    for (gboolean is_auto = FALSE; is_auto <= TRUE; is_auto++)
        for (guint i = 0; i < rules->len; i++)
            if (rule_is_auto(&g_array_index(rules, Rule, i)) == is_auto)
                add_cases(judge, &g_array_index(rules, Rule, i), kind, cases);
    g_array_sort(cases, by_candidate);
    return cases;
}
