#include "stages/analyze/compare/changes.h"

#include <math.h>

#include "base/order.h"
#include "stages/analyze/compare/difference.h"
#include "stages/analyze/compare/lengths.h"
#include "stages/analyze/module.h"

/* What a change's verdict rests on. */
typedef struct {
    GArray *rates[SIDES]; /* double: a total's values over their captures' lengths, where known */
    gboolean unlike;      /* some repeat measured it in another way */
    gboolean other_unit;
    gboolean little_data;
    Difference difference; /* its chance is NaN when there was no test */
} Evidence;

static GArray *doubles_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(double));
}

static double median_of(GArray *values) {
    g_autoptr(GArray) sorted = g_array_copy(values);
    g_array_sort(sorted, order_doubles);
    const double *at = (const double *)sorted->data;
    return sorted->len ? at[(sorted->len - 1) / 2] / 2 + at[sorted->len / 2] / 2 : NAN;
}

static void change_clear(gpointer data) {
    for (int side = BEFORE; side < SIDES; side++)
        g_array_unref(((Change *)data)->values[side]);
}

static void evidence_clear(gpointer data) {
    for (int side = BEFORE; side < SIDES; side++)
        g_array_unref(((Evidence *)data)->rates[side]);
}

/* A total and its rate are one measurement, so they must meet one standard of proof. */
static gboolean is_key_number(const ComparedRun *run, const Metric *metric) {
    const Module *module = module_for_metric(metric->name);
    const char *rate = module ? module_metric(module, metric->name)->role.rate : NULL;
    const Metric *twin = rate ? compared_metric(run, rate, metric->scope) : NULL;
    return (metric->headline || (twin && twin->headline)) &&
           !g_str_equal(metric->name, "trace.duration");
}

static void gather(Change *change, Evidence *evidence, const Side *sides, int side,
                   double least_coverage) {
    const Metric *wanted = change->metric;
    const ComparedRun *previous = NULL;
    for (guint i = 0; i < sides[side].runs->len; i++) {
        const ComparedRun *run = side_run(&sides[side], i);
        const Metric *metric = compared_metric(run, wanted->name, wanted->scope);
        if (!metric || metric->coverage < least_coverage ||
            (previous && compared_runs_share(previous, run, metric)))
            continue;
        previous = run;
        change->is_key |= is_key_number(run, metric);
        evidence->other_unit |= !g_str_equal(metric->unit, wanted->unit);
        evidence->unlike |= !fingerprints_match(metric->fingerprint, wanted->fingerprint);
        evidence->little_data |= metric->coverage < USABLE_COVERAGE;
        g_array_append_vals(change->values[side], &metric->value, 1);
        if (!grows_with_length(metric))
            continue;
        double seconds = seconds_behind(run, metric);
        double rate = metric->value / (seconds > 0 ? seconds : engine_ticks(run));
        if (isfinite(rate))
            g_array_append_val(evidence->rates[side], rate);
    }
}

static gboolean has_repeats(GArray *const *sets) {
    return sets[BEFORE]->len > 1 && sets[AFTER]->len > 1;
}

static const char *obstacle_to(const Change *change, const Evidence *evidence) {
    if (!change->values[BEFORE]->len || !change->values[AFTER]->len)
        return change->values[BEFORE]->len ? "only before" : "only after";
    if (evidence->unlike || evidence->other_unit)
        return "measured differently";
    return evidence->little_data ? "little data" : NULL;
}

static void add_change(GArray *changes, GArray *evidences, const Side *sides,
                       const Metric *metric) {
    Change change = {.metric = metric,
                     .is_key = g_str_has_prefix(metric->name, "user.") ||
                               g_str_has_prefix(metric->name, "query."),
                     .low = NAN,
                     .high = NAN,
                     .repeats_needed = NAN,
                     .verdict = CHANGE_UNKNOWN};
    Evidence evidence = {.difference.chance = NAN};
    for (int side = BEFORE; side < SIDES; side++) {
        change.values[side] = doubles_new();
        evidence.rates[side] = doubles_new();
        gather(&change, &evidence, sides, side, USABLE_COVERAGE);
        if (!change.values[side]->len)
            gather(&change, &evidence, sides, side, 0);
        change.median[side] = median_of(change.values[side]);
    }
    change.amount = evidence.other_unit ? NAN : change.median[AFTER] - change.median[BEFORE];
    change.remark = obstacle_to(&change, &evidence);
    if (!change.remark && has_repeats(change.values))
        evidence.difference = difference_between(change.values[BEFORE], change.values[AFTER]);
    g_array_append_val(changes, change);
    g_array_append_val(evidences, evidence);
}

static gboolean is_over_a_little(double before, double after) {
    return fabs(after - before) > fabs(before) * SMALL_CHANGE_PERCENT / 100;
}

/* A total is better or worse only if its rate moved the same way. Returns why not, or NULL. */
static const char *doubt_of_length(const Change *change, const Evidence *evidence) {
    GArray *const *rates = evidence->rates;
    if (!grows_with_length(change->metric))
        return NULL;
    if (rates[BEFORE]->len != change->values[BEFORE]->len ||
        rates[AFTER]->len != change->values[AFTER]->len)
        return "lengths unknown";
    double before = median_of(rates[BEFORE]);
    double after = median_of(rates[AFTER]);
    gboolean moved = has_repeats(rates)
                         ? difference_between(rates[BEFORE], rates[AFTER]).chance <= KEY_RISK
                         : is_over_a_little(before, after);
    return moved && (after - before) * change->amount > 0 ? NULL : "lengths differ";
}

/* For a change that is real, or large. Sets the remark. */
static ChangeVerdict give_direction(Change *change, const Evidence *evidence) {
    Better better = change->metric->better;
    change->remark = doubt_of_length(change, evidence);
    change->moved = !change->remark;
    if (change->remark || better == BETTER_NEITHER)
        return CHANGE_UNDIRECTED;
    ChangeVerdict verdict =
        (change->amount > 0) == (better == BETTER_HIGHER) ? CHANGE_BETTER : CHANGE_WORSE;
    change->remark = change_verdict_name(verdict);
    return verdict;
}

static void judge_repeats(Change *change, const Evidence *evidence, double cutoff,
                          const RepeatPlanner *planner) {
    const Difference *difference = &evidence->difference;
    if (isnan(difference->mean))
        return;
    double margin = difference_margin(difference);
    /* The interval is that of the means, which the medians can lie outside. */
    change->low = fmin(difference->mean - margin, change->amount);
    change->high = fmax(difference->mean + margin, change->amount);
    change->repeats_needed = repeats_to_show(
        planner, fabs(change->median[BEFORE]) * SMALL_CHANGE_PERCENT / 100, difference->deviation);
    gboolean excludes_zero = change->low > 0 || change->high < 0;
    if (excludes_zero && difference->chance <= cutoff) {
        change->verdict = give_direction(change, evidence);
    } else {
        change->verdict = CHANGE_UNDETECTED;
        change->remark = excludes_zero ? "could be chance" : "within noise";
    }
    if (!change->remark)
        change->remark = change_verdict_name(change->verdict);
}

/* Judges the key numbers, or the others. The more are tested, the more each must show. */
static void judge_family(GArray *changes, const GArray *evidences, gboolean is_key) {
    g_autoptr(GArray) chances = doubles_new();
    for (guint i = 0; i < changes->len; i++) {
        double chance = g_array_index(evidences, Evidence, i).difference.chance;
        if (g_array_index(changes, Change, i).is_key == is_key && !isnan(chance))
            g_array_append_val(chances, chance);
    }
    double risk = is_key ? KEY_RISK : OTHER_RISK;
    double cutoff = difference_cutoff(chances, risk);
    RepeatPlanner planner = repeat_planner_make(risk / MAX(chances->len, 1));
    for (guint i = 0; i < changes->len; i++) {
        Change *change = &g_array_index(changes, Change, i);
        const Evidence *evidence = &g_array_index(evidences, Evidence, i);
        if (change->is_key != is_key || change->remark)
            continue;
        if (!isnan(evidence->difference.chance))
            judge_repeats(change, evidence, cutoff, &planner);
        else if (is_over_a_little(change->median[BEFORE], change->median[AFTER]))
            give_direction(change, evidence);
    }
}

double change_percent(const Change *change, double amount) {
    return change->median[BEFORE] == 0 ? NAN : 100 * amount / fabs(change->median[BEFORE]);
}

/* What moved, then key numbers, then overall values; among each, the largest change. */
static double importance(const Change *change) {
    double percent = fmin(fabs(change_percent(change, change->amount)), 1e9);
    gboolean is_paired = !isnan(change->amount);
    int rank = 8 * change->moved + 4 * change->is_key + 2 * change->metric->overall + is_paired;
    return rank + (is_paired && change->amount != 0 ? percent / (101 + percent) : 0);
}

static int by_importance(gconstpointer a, gconstpointer b) {
    return ORDER(importance(b), importance(a));
}

GArray *changes_find(const Side *sides) {
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(Change));
    g_array_set_clear_func(changes, change_clear);
    g_autoptr(GArray) evidences = g_array_new(FALSE, FALSE, sizeof(Evidence));
    g_array_set_clear_func(evidences, evidence_clear);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int side = BEFORE; side < SIDES; side++) {
        for (guint run = 0; run < sides[side].runs->len; run++) {
            const GArray *metrics = side_run(&sides[side], run)->result->metrics;
            for (guint i = 0; i < metrics->len; i++) {
                const Metric *metric = &g_array_index(metrics, Metric, i);
                if (g_hash_table_add(seen, g_strconcat(metric->name, "\n", metric->scope, NULL)))
                    add_change(changes, evidences, sides, metric);
            }
        }
    }
    judge_family(changes, evidences, TRUE);
    judge_family(changes, evidences, FALSE);
    g_array_sort(changes, by_importance);
    return changes;
}
