/* From runs' readings to a build's value, over those that are fit to judge. */
#include <math.h>
#include <stdlib.h>

#include "base/order.h"
#include "stages/judge/fitness.h"
#include "stages/store/results/verdict_words.h"

const char *judge_text(Judge *judge, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return verdicts_keep(judge->verdicts, text);
}

const char *rule_name(Judge *judge, const Rule *rule, const char *scope) {
    scope = scope ? scope : rule->scope;
    g_autofree char *name = check_subject(&(Check){.metric = rule->metric,
                                                   .scope = scope ? scope : "",
                                                   .phase = rule->phase ? rule->phase : ""});
    return verdicts_keep(judge->verdicts, name);
}

gboolean rule_covers(const Judge *judge, const Rule *rule, PastRun *run) {
    return !rule->where ||
           judge->rules->where_matches(rule->where, history_labels(judge->history, run));
}

GPtrArray *rule_subjects(Judge *judge, const Rule *rule, const GPtrArray *runs) {
    GPtrArray *named = g_ptr_array_new();
    const GPtrArray *subjects = history_subjects(judge->history, rule->metric, rule->phase);
    g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(rule->scope ? rule->scope : "*");
    for (guint i = 0; i < subjects->len; i++) {
        Subject *subject = subjects->pdata[i];
        if (!g_pattern_spec_match_string(pattern, subject->scope))
            continue;
        gboolean found = FALSE;
        for (guint j = 0; !found && j < runs->len; j++) {
            const Shape *shape = history_read(judge->history, subject, runs->pdata[j]).shape;
            found = shape && (rule->scope || shape->overall) &&
                    rule_covers(judge, rule, runs->pdata[j]);
        }
        if (found)
            g_ptr_array_add(named, subject);
    }
    return named;
}

static const char *breach_of(Judge *judge, const Rule *rule, PastRun *run) {
    g_autoptr(GPtrArray) subjects = rule_subjects(judge, rule, &(GPtrArray){(gpointer *)&run, 1});
    if (!subjects->len)
        return judge_text(judge, "%s has no %s, which valid_if needs", run->name,
                          rule_name(judge, rule, NULL));
    for (guint i = 0; i < subjects->len; i++) {
        Subject *subject = subjects->pdata[i];
        history_preload(judge->history, subject);
        Reading reading = history_read(judge->history, subject, run);
        if (rule_allows(rule, reading.value)) {
            Unfit unfit = recording_unfit(judge, subject, run, reading.shape, FALSE);
            if (!unfit.reason)
                continue;
            return judge_text(judge, "%s has no usable %s, which valid_if needs: %s: %s", run->name,
                              rule_name(judge, rule, subject->scope), unfit.file, unfit.reason);
        }
        const char *unit = reading.shape->unit;
        g_autofree char *value = quantity_describe(reading.value, unit);
        g_autofree char *limit = quantity_describe(rule_clamp(rule, reading.value), unit);
        return judge_text(judge, "%s breaks valid_if: %s is %s, %s %s", run->name,
                          rule_name(judge, rule, subject->scope), value,
                          reading.value < rule->min ? "under" : "over", limit);
    }
    return NULL;
}

const char *run_unusable(Judge *judge, PastRun *run) {
    const GArray *rules = judge->rules->valid_if;
    for (guint i = 0; !run->screened && !run->unusable && i < rules->len; i++) {
        const Rule *rule = &g_array_index(rules, Rule, i);
        if (rule_covers(judge, rule, run))
            run->unusable = breach_of(judge, rule, run);
    }
    run->screened = TRUE;
    return run->unusable;
}

/* A table's cell can hold several devices, whose clusters and sources differ. */
static gboolean can_pool(const Rule *rule, const Shape *a, const Shape *b) {
    return rule->rows ? a->unit == b->unit : shapes_compare(a, b);
}

/* A scope of the same metric that the run has, and for "cpu4@300000" of the same CPU. */
static Reading sibling_reading(Judge *judge, const Subject *subject, const PastRun *run) {
    const GPtrArray *subjects = history_subjects(judge->history, subject->name, subject->phase);
    size_t shared = g_str_has_suffix(subject->name, "residency") && strchr(subject->scope, '@')
                        ? strcspn(subject->scope, "@") + 1
                        : 0;
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *other = subjects->pdata[i];
        Reading reading = strncmp(other->scope, subject->scope, shared) == 0
                              ? history_read(judge->history, other, run)
                              : (Reading){0};
        if (reading.shape)
            return reading;
    }
    return (Reading){0};
}

static gboolean any_has(Judge *judge, const Subject *subject, const GPtrArray *runs) {
    for (guint i = 0; i < runs->len; i++)
        if (history_read(judge->history, subject, runs->pdata[i]).shape)
            return TRUE;
    return FALSE;
}

/* A name that every recent build had is more likely renamed, or no longer traced, than gone. So
 * that counts as 0 only for a budget that asks for none. */
static gboolean is_known_and_silent(Judge *judge, const Rule *rule, const Subject *subject,
                                    const GPtrArray *runs) {
    const Candidate *candidate = run_facts(judge, runs->pdata[0])->candidate;
    return subject_role(judge, subject)->absence == ABSENCE_ZERO_IF_KNOWN && candidate &&
           candidate->in_job && !(isnan(rule->min) && isnan(rule->max)) &&
           !g_strcmp0(rule->scope, subject->scope) && !any_has(judge, subject, runs) &&
           (rule->max == 0 || !subject_habit(judge, rule, subject, runs->pdata[0]).scope);
}

static const char *describe_unfit(Judge *judge, const PastRun *run, Unfit unfit,
                                  gboolean reported) {
    if (!unfit.file || !reported)
        return unfit.reason;
    const char *line =
        judge_text(judge, "%s%s%s", unfit.file, *unfit.file ? ": " : "", unfit.reason);
    verdicts_add_unfit(judge->verdicts, run->name, line);
    return line;
}

/* `used` is as for checked_value(). */
static BuildValue pool(Judge *judge, const Rule *rule, const Subject *subject,
                       const GPtrArray *runs, gboolean checked, GPtrArray *used) {
    BuildValue result = {NAN, NULL, "the metric is absent"};
    double few[8]; /* this runs for every build of every check, and most have a few repeats */
    gpointer few_runs[G_N_ELEMENTS(few)];
    g_autofree double *many = runs->len > G_N_ELEMENTS(few) ? g_new(double, runs->len) : NULL;
    g_autofree gpointer *many_runs = many ? g_new(gpointer, runs->len) : NULL;
    double *values = many ? many : few;
    GPtrArray counted = {many ? many_runs : few_runs, 0};
    guint covered = 0;
    /* Only tonight: an earlier build may have kept no more than its top twenty. */
    gboolean is_zero = checked && subject && rule_has_wildcard(rule) &&
                       run_facts(judge, runs->pdata[0])->candidate &&
                       absent_is_zero(judge, subject) && !any_has(judge, subject, runs);
    is_zero |= checked && subject && is_known_and_silent(judge, rule, subject, runs);
    /* Newest first: where repeats differ in fingerprint, the last one recorded sets it. */
    for (guint i = runs->len; i-- > 0;) {
        PastRun *run = runs->pdata[i];
        if (!rule_covers(judge, rule, run))
            continue;
        covered++;
        Reading reading = is_zero   ? sibling_reading(judge, subject, run)
                          : subject ? history_read(judge->history, subject, run)
                                    : (Reading){0};
        Unfit unfit = reading_unfit(judge, rule, subject, run, &reading, checked);
        if (!unfit.reason)
            unfit = twin_unfit(judge, &counted, run, reading.shape);
        if (!counted.len && reading.shape)
            result.shape = reading.shape;
        if (unfit.reason || !reading.shape) {
            result.lack = describe_unfit(judge, run, unfit, checked && used);
        } else if (can_pool(rule, result.shape, reading.shape)) {
            values[counted.len] = is_zero ? 0 : reading.value;
            counted.pdata[counted.len++] = run;
        }
    }
    guint count = counted.len;
    const char *too_few =
        checked && count ? repeats_lack(judge, rule, subject, &counted, covered) : NULL;
    if (too_few || !count) {
        result.lack = too_few ? too_few : result.lack;
        return result;
    }
    for (guint i = count; used && i-- > 0;)
        g_ptr_array_add(used, counted.pdata[i]);
    if (count > 2)
        qsort(values, count, sizeof *values, order_doubles);
    result.value = values[(count - 1) / 2] / 2 + values[count / 2] / 2;
    return result;
}

BuildValue runs_value(Judge *judge, const Rule *rule, const Subject *subject, const GPtrArray *runs,
                      GPtrArray *used) {
    return pool(judge, rule, subject, runs, FALSE, used);
}

BuildValue checked_value(Judge *judge, const Rule *rule, const Subject *subject, const Build *build,
                         GPtrArray *used) {
    return pool(judge, rule, subject, build->runs, TRUE, used);
}

GPtrArray *checked_subjects(Judge *judge, const Rule *rule, const Build *build) {
    GPtrArray *named = rule_subjects(judge, rule, build->runs);
    gboolean has_wildcard = rule_has_wildcard(rule);
    if (has_wildcard ? !named->len : named->len || !build->runs->len)
        return named;
    const GPtrArray *subjects = history_subjects(judge->history, rule->metric, rule->phase);
    for (guint i = 0; i < subjects->len; i++) {
        Subject *subject = subjects->pdata[i];
        if (has_wildcard ? g_pattern_match_simple(rule->scope, subject->scope) &&
                               !any_has(judge, subject, build->runs) &&
                               subject_habit(judge, rule, subject, build->runs->pdata[0]).scope
                         : is_known_and_silent(judge, rule, subject, build->runs))
            g_ptr_array_add(named, subject);
    }
    return named;
}
