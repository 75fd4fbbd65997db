/* What a comparison found, in a few sentences that lead its reports. */
#include <math.h>

#include "base/order.h"
#include "stages/analyze/analysis.h"
#include "stages/analyze/compare/changes.h"
#include "stages/analyze/compare/compare.h"
#include "stages/store/results/shown_unit.h"
#include "stages/store/results/table.h"

gboolean change_leads(const Comparison *comparison, const Change *change) {
    return change->is_key || !comparison->has_key_numbers;
}

/* With enough digits to tell it from the other. */
static char *value_beside(double value, double other) {
    enum { FEWEST_DIGITS = 4, MOST_DIGITS = 12 };
    double wanted =
        fmax(log10(fabs(value)), value == other ? 0 : log10(fabs(value / (value - other))) + 1);
    return g_strdup_printf("%.*g", (int)fmin(fmax(ceil(wanted), FEWEST_DIGITS), MOST_DIGITS),
                           value);
}

char *change_describe(const Change *change) {
    ShownUnit shown = shown_unit(change->metric->name, change->metric->unit);
    const double medians[SIDES] = {change->median[BEFORE] * shown.scale,
                                   change->median[AFTER] * shown.scale};
    g_autofree char *before = value_beside(medians[BEFORE], medians[AFTER]);
    g_autofree char *after = value_beside(medians[AFTER], medians[BEFORE]);
    const char *unit = shown.unit;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s → %s%s%s", before, after, *unit ? " " : "", unit);
    double percent = change_percent(change, change->amount);
    if (!isnan(percent))
        g_string_append_printf(text, ", %+.1f%%", percent);
    if (!isnan(percent) && !isnan(change->low))
        g_string_append_printf(text, " (%+.1f%% to %+.1f%%)", change_percent(change, change->low),
                               change_percent(change, change->high));
    if (change->remark)
        g_string_append_printf(text, ": %s", change->remark);
    return g_string_free(text, FALSE);
}

static void G_GNUC_PRINTF(2, 3) add_finding(Table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table_put_text(table, text);
}

static void add_moved(const Comparison *comparison, Table *table) {
    enum { MOST_NAMED = 8 };
    gboolean has_repeats = comparison_has_repeats(comparison);
    g_autoptr(GPtrArray) moved = g_ptr_array_new();
    guint compared = 0;
    guint others = 0;
    for (guint i = 0; i < comparison->changes->len; i++) {
        Change *change = &g_array_index(comparison->changes, Change, i);
        gboolean leads = change_leads(comparison, change);
        gboolean counts = has_repeats ? change->verdict != CHANGE_UNKNOWN : !isnan(change->amount);
        gboolean differs = has_repeats ? change->verdict < CHANGE_UNDETECTED : change->moved;
        compared += leads && counts;
        others += !leads && differs;
        if (leads && differs)
            g_ptr_array_add(moved, change);
    }
    const char *noun = comparison->has_key_numbers ? "key numbers" : "metrics";
    if (!compared)
        add_finding(table, "None of the %s could be compared.", noun);
    else if (has_repeats)
        add_finding(table, "%u of %u %s changed by more than their noise.", moved->len, compared,
                    noun);
    else
        add_finding(table, "%u of %u %s moved by over %d%%.", moved->len, compared, noun,
                    SMALL_CHANGE_PERCENT);
    for (guint i = 0; i < MIN(moved->len, MOST_NAMED); i++) {
        const Change *change = moved->pdata[i];
        g_autofree char *text = change_describe(change);
        add_finding(table, "%s%s%s: %s", change->metric->name, *change->metric->scope ? " " : "",
                    change->metric->scope, text);
        g_autofree char *where = g_str_equal(change->metric->name, "power.avg")
                                     ? comparison_power_movers(comparison)
                                     : NULL;
        if (where && *where)
            add_finding(table, "Mean power moved most in %s.", where);
    }
    if (others && has_repeats)
        add_finding(table, "Other metrics that changed: %u. The table of every metric has them.",
                    others);
}

static void add_advice(const Comparison *comparison, Table *table) {
    g_autoptr(GArray) needed = g_array_new(FALSE, FALSE, sizeof(double));
    const Change *noisiest = NULL;
    for (guint i = 0; i < comparison->changes->len; i++) {
        const Change *change = &g_array_index(comparison->changes, Change, i);
        if (!change_leads(comparison, change) || !isfinite(change->repeats_needed))
            continue;
        g_array_append_vals(needed, &change->repeats_needed, 1);
        if (!noisiest || change->repeats_needed > noisiest->repeats_needed)
            noisiest = change;
    }
    if (!noisiest)
        return;
    g_array_sort(needed, order_doubles);
    double half = g_array_index(needed, double, (needed->len - 1) / 2);
    double all = noisiest->repeats_needed;
    if (half == all)
        add_finding(table, "%.0f repeats a side would show a %d%% change.", all,
                    SMALL_CHANGE_PERCENT);
    else
        add_finding(table,
                    "%.0f repeats a side would show a %d%% change in half of the numbers; "
                    "the noisiest, %s, needs %.0f.",
                    half, SMALL_CHANGE_PERCENT, noisiest->metric->name, all);
}

void compare_findings(Comparison *comparison) {
    const Side *sides = comparison->sides;
    g_autoptr(Table) table =
        table_new(comparison->store->database, "findings", "findings", "What moved", TABLE_RANKED);
    table_add_column(table, "finding", COLUMN_TEXT, "");
    add_moved(comparison, table);
    if (sides_lone_phase(sides))
        add_finding(table,
                    "Stored runs have a phase's %d largest threads, timers and functions; "
                    "compare the captures for all, and for charts.",
                    TOP_SCOPES);
    if (!comparison_has_repeats(comparison)) {
        add_finding(table, "Without repeats on both sides, any of this could be noise.");
        return;
    }
    add_advice(comparison, table);
    add_finding(table,
                "Values are medians of %u repeats before and %u after; intervals are at 95%%.",
                sides[BEFORE].runs->len, sides[AFTER].runs->len);
}
