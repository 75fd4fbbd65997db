#include "stages/report/job/check_text.h"

#include <math.h>

#include "stages/store/results/metric_title.h"
#include "stages/store/results/verdict_words.h"

char *check_verdict_text(const Check *check) {
    return g_strconcat(verdict_name(check->verdict), check->stale ? " (stale)" : "", NULL);
}

double check_baseline_change(const Check *check) {
    return 100 * relative_change(check->value, check->baseline);
}

/* Never -0. */
static double shown_percent(double change) {
    return round(1000 * change) / 10 + 0.0;
}

char *check_change_text(const Check *check) {
    double change = check_change(check);
    char percent[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isfinite(change))
        return g_strdup("");
    return g_strconcat(g_ascii_formatd(percent, sizeof percent, "%+.1f", shown_percent(change)),
                       "%", NULL);
}

char *check_onset(const Check *check) {
    const char *first_bad = *check->since ? check->since : check->build;
    return *check->last_good
               ? g_strdup_printf("last good %s, first bad %s", check->last_good, first_bad)
               : g_strdup_printf("first bad %s, no good build on record", first_bad);
}

char *check_limits(const Check *check, const char *unit) {
    GString *limits = g_string_new(NULL);
    const double values[] = {check->min, check->max};
    for (guint i = 0; check->kind == CHECK_BUDGET && i < G_N_ELEMENTS(values); i++) {
        g_autofree char *quantity = isnan(values[i]) ? NULL : quantity_describe(values[i], unit);
        if (quantity)
            g_string_append_printf(limits, "%s%s %s", limits->len ? ", " : "", i ? "max" : "min",
                                   quantity);
    }
    return g_string_free(limits, FALSE);
}

GPtrArray *check_causes(const Check *check, guint at_most) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(check->causes->len, at_most); i++)
        g_ptr_array_add(lines, cause_describe(&g_array_index(check->causes, Cause, i)));
    return lines;
}

gboolean check_rose(const Check *check) {
    return check->value > (check->kind == CHECK_BUDGET ? check->max : check->baseline);
}

Tone check_tone(const Check *check) {
    static const Tone tones[] = {
        [VERDICT_FAIL] = TONE_BAD,        [VERDICT_NO_DATA] = TONE_WARNING,
        [VERDICT_SUSPECT] = TONE_WARNING, [VERDICT_NO_BASELINE] = TONE_NEUTRAL,
        [VERDICT_IMPROVED] = TONE_GOOD,   [VERDICT_PASS] = TONE_GOOD};
    Tone tone = tones[check->verdict];
    return check->stale && tone != TONE_BAD ? TONE_WARNING : tone;
}

const char *shown_label(const char *key, const char *value) {
    return !value || (g_str_equal(key, "scenario") && g_str_equal(value, "default")) ? "" : value;
}

const char *check_label(const Check *check, const char *key) {
    return shown_label(key, key_values_find(check->labels, key));
}

static char *title_in_phase(const char *metric, const char *scope, const char *phase) {
    g_autofree char *title = metric_title(metric, scope);
    const char *link = g_str_equal(metric, PHASE_LENGTH_METRIC) ? " of " : " during ";
    return g_strconcat(title, *phase ? link : NULL, phase, NULL);
}

char *check_title(const Check *check) {
    return *check->metric ? title_in_phase(check->metric, check->scope, check->phase)
                          : g_strdup("Expected runs");
}

char *check_brief(const Check *check) {
    g_autofree char *change = check_change_text(check);
    if (check->kind != CHECK_BUDGET && *change)
        return g_steal_pointer(&change);
    return value_for_people(check->value, check->unit);
}

static char *outcome_against(double value, double baseline, const char *unit) {
    g_autofree char *now = value_beside(value, baseline, unit);
    if (isnan(value) || isnan(baseline))
        return g_steal_pointer(&now);
    g_autofree char *before = value_beside(baseline, value, unit);
    double percent = shown_percent(relative_change(value, baseline));
    char change[G_ASCII_DTOSTR_BUF_SIZE];
    /* A baseline of next to nothing gives a percentage that says nothing. */
    if (!(fabs(percent) < 1000))
        return g_strdup_printf("%s against %s", now, before);
    return g_strdup_printf("%s, %s%% against %s", now,
                           g_ascii_formatd(change, sizeof change, "%+.1f", percent), before);
}

char *check_outcome(const Check *check) {
    if (check->kind != CHECK_BUDGET || isnan(check->value))
        return outcome_against(check->value, check->baseline, check->unit);
    double broken = check->value < check->min ? check->min : check_rose(check) ? check->max : NAN;
    g_autofree char *value = value_beside(check->value, broken, check->unit);
    g_autofree char *limit = value_beside(broken, check->value, check->unit);
    if (isnan(broken))
        return g_strconcat(value, ", within the budget", NULL);
    return g_strdup_printf("%s, %s the budget of %s", value, check_rose(check) ? "over" : "under",
                           limit);
}

Detail cause_detail(const Cause *cause) {
    if (cause_is_label(cause))
        return (Detail){g_strconcat("Label ", cause->scope, NULL), g_strdup(""),
                        g_strdup_printf("changed from %s to %s",
                                        *cause->label_from ? cause->label_from : "nothing",
                                        *cause->label_to ? cause->label_to : "nothing")};
    g_autofree char *outcome = outcome_against(cause->value, cause->baseline, cause->unit);
    return (Detail){title_in_phase(cause->metric, cause->scope, cause->phase),
                    g_strdup(cause->metric),
                    g_strconcat(outcome, isnan(cause->baseline) ? ", new" : NULL, NULL)};
}

Detail measure_detail(const GPtrArray *checks) {
    const Check *worst = checks->pdata[0];
    g_autofree char *outcome = check_outcome(worst);
    GString *text = g_string_new(outcome);
    g_string_append_printf(text, " in %s", worst->series);
    if (checks->len > 1)
        g_string_append_printf(text, ", the worst of %u", checks->len);
    if (worst->verdict == VERDICT_SUSPECT)
        g_string_append(text, " (suspect)");
    return (Detail){check_title(worst), metric_config_name(worst->metric, worst->scope),
                    g_string_free(text, FALSE)};
}

void detail_clear(Detail *detail) {
    g_free(detail->title);
    g_free(detail->name);
    g_free(detail->outcome);
}
