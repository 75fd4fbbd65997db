/* From runs' readings to a build's value, and the reasons why there may be none. */
#include <math.h>
#include <stdlib.h>

#include "base/order.h"
#include "stages/judge/context.h"
#include "stages/store/results/verdict_words.h"

static const double least_coverage = 0.8;

const char *judge_text(Judge *judge, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return verdicts_keep(judge->verdicts, text);
}

const char *rule_name(Judge *judge, const Rule *rule, const char *scope) {
    scope = scope ? scope : rule->scope;
    g_autofree char *name =
        check_subject(&(Check){.metric = rule->metric, .scope = scope ? scope : ""});
    return verdicts_keep(judge->verdicts, name);
}

gboolean rule_covers(const Judge *judge, const Rule *rule, PastRun *run) {
    return !rule->where ||
           judge->rules->where_matches(rule->where, history_labels(judge->history, run));
}

GPtrArray *rule_subjects(Judge *judge, const Rule *rule, const GPtrArray *runs) {
    GPtrArray *named = g_ptr_array_new();
    const GPtrArray *subjects = history_subjects(judge->history, rule->metric);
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
        if (rule_allows(rule, reading.value))
            continue;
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

/* Why the reading does not count, or NULL. */
static const char *lack_of(Judge *judge, PastRun *run, const Reading *reading) {
    if (!reading->shape)
        return run->failed ? "the run failed" : "the metric is absent";
    if (run_unusable(judge, run))
        return run->unusable;
    if (reading->coverage < least_coverage)
        return judge_text(judge, "the data covers %d%% of the time, and %d%% is needed",
                          (int)(reading->coverage * 100), (int)lround(least_coverage * 100));
    return NULL;
}

BuildValue runs_value(Judge *judge, const Rule *rule, const Subject *subject, const GPtrArray *runs,
                      GPtrArray *used) {
    BuildValue result = {NAN, NULL, "the metric is absent"};
    double few[8]; /* this runs for every build of every check, and most have a few repeats */
    g_autofree double *many = runs->len > G_N_ELEMENTS(few) ? g_new(double, runs->len) : NULL;
    double *values = many ? many : few;
    guint count = 0;
    /* Newest first: where repeats differ in fingerprint, the last one recorded sets it. */
    for (guint i = runs->len; i-- > 0;) {
        PastRun *run = runs->pdata[i];
        if (!rule_covers(judge, rule, run))
            continue;
        Reading reading = subject ? history_read(judge->history, subject, run) : (Reading){0};
        const char *lack = lack_of(judge, run, &reading);
        if (!count && reading.shape)
            result.shape = reading.shape;
        if (lack) {
            result.lack = lack;
        } else if (can_pool(rule, result.shape, reading.shape)) {
            values[count++] = reading.value;
            if (used)
                g_ptr_array_insert(used, 0, run);
        }
    }
    if (count > 2)
        qsort(values, count, sizeof *values, order_doubles);
    if (count)
        result.value = values[(count - 1) / 2] / 2 + values[count / 2] / 2;
    return result;
}
