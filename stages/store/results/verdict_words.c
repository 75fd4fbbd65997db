#include "stages/store/results/verdict_words.h"

#include <math.h>

#include "stages/store/results/shown_unit.h"

char *quantity_describe(double value, const char *unit) {
    ShownUnit shown = value && fabs(value) < 1024 ? (ShownUnit){unit, 1} : larger_unit(unit);
    value *= shown.scale;
    unit = shown.unit;
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    gboolean whole = fabs(value) >= 1000 && fabs(value) < 1e15;
    g_ascii_formatd(number, sizeof number, whole ? "%.0f" : "%.4g", value);
    return g_strconcat(number, *unit && *unit != '%' ? " " : "", unit, NULL);
}

static void add_quantity(GString *line, const char *lead, double value, const char *unit) {
    if (isnan(value))
        return;
    g_autofree char *quantity = quantity_describe(value, unit);
    g_string_append_printf(line, "%s%s", lead, quantity);
}

static void add_comparison(GString *line, double value, double baseline, const char *unit) {
    double change = relative_change(value, baseline);
    /* Not "-0.0%". */
    change = fabs(change) < 0.0005 ? 0 : change;
    char percent[G_ASCII_DTOSTR_BUF_SIZE];
    if (isfinite(change))
        g_string_append_printf(line, ", %s%%",
                               g_ascii_formatd(percent, sizeof percent, "%+.1f", change * 100));
    add_quantity(line, " against ", baseline, unit);
}

static char *subject_of(const char *metric, const char *scope, const char *phase) {
    GString *text = g_string_new(metric);
    if (*scope)
        g_string_append_printf(text, "[%s]", scope);
    if (*phase)
        g_string_append_printf(text, " during %s", phase);
    return g_string_free(text, FALSE);
}

char *check_subject(const Check *check) {
    return *check->metric ? subject_of(check->metric, check->scope, check->phase)
                          : g_strdup("expected runs");
}

static void add_budget(GString *line, const Check *check) {
    if (check->value < check->min) {
        add_quantity(line, ", under the budget of ", check->min, check->unit);
    } else if (check->value > check->max) {
        add_quantity(line, ", over the budget of ", check->max, check->unit);
    } else {
        add_quantity(line, ", budget at least ", check->min, check->unit);
        add_quantity(line, isnan(check->min) ? ", budget at most " : " and at most ", check->max,
                     check->unit);
    }
}

char *check_describe(const Check *check) {
    g_autofree char *subject = check_subject(check);
    GString *line = g_string_new(subject);
    add_quantity(line, " ", check->value, check->unit);
    if (check->verdict != VERDICT_NO_DATA && check->kind == CHECK_BUDGET)
        add_budget(line, check);
    else if (check->verdict != VERDICT_NO_DATA)
        add_comparison(line, check->value, check->baseline, check->unit);
    if (*check->since)
        g_string_append_printf(line, ", since %s", check->since);
    if (*check->reason)
        g_string_append_printf(line, ": %s", check->reason);
    return g_string_free(line, FALSE);
}

char *cause_describe(const Cause *cause) {
    if (cause_is_label(cause))
        return g_strdup_printf("label %s changed from %s to %s", cause->scope,
                               *cause->label_from ? cause->label_from : "nothing",
                               *cause->label_to ? cause->label_to : "nothing");
    g_autofree char *subject = subject_of(cause->metric, cause->scope, cause->phase);
    GString *line = g_string_new(subject);
    add_quantity(line, " ", cause->value, cause->unit);
    if (isnan(cause->baseline))
        g_string_append(line, ", new");
    else
        add_comparison(line, cause->value, cause->baseline, cause->unit);
    return g_string_free(line, FALSE);
}
