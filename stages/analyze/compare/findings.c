/* What a comparison found, in a few sentences that lead its reports. */
#include <math.h>

#include "base/order.h"
#include "stages/analyze/analysis.h"
#include "stages/analyze/compare/changes.h"
#include "stages/analyze/compare/compare.h"
#include "stages/store/results/metric_title.h"
#include "stages/store/results/table.h"

char *change_describe(const Change *change) {
    const double *median = change->median;
    g_autofree char *before = value_beside(median[BEFORE], median[AFTER], change->metric->unit);
    g_autofree char *after = value_beside(median[AFTER], median[BEFORE], change->metric->unit);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s → %s", before, after);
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
    table_put_text(table, NULL);
    table_put_text(table, NULL);
}

/* Only these rows have a metric, by which a page shows them as tiles. */
static void add_change(Table *table, const Change *change) {
    g_autofree char *title = change_title(change);
    g_autofree char *description = change_describe(change);
    g_autofree char *text = g_strconcat(title, ": ", description, NULL);
    table_put_text(table, text);
    table_put_text(table, change->metric->name);
    table_put_text(table, change->metric->scope);
}

static void add_outcome(const Comparison *comparison, Table *table) {
    Outcome outcome = comparison_outcome(comparison);
    store_set_property(comparison->store, "outcome", outcome.word);
    if (!outcome.sentence)
        return;
    add_finding(table, "%s", outcome.sentence);
    store_set_property(comparison->store, "finding", outcome.sentence);
    g_free(outcome.sentence);
    g_autofree char *where = comparison_work_movers(comparison);
    if (*where)
        add_finding(table, "The work moved most in %s.", where);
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
        gboolean differs = change_counts(comparison, change);
        compared += leads && change_is_known(comparison, change);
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
        add_change(table, change);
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
    g_autofree char *title = change_title(noisiest);
    if (half == all)
        add_finding(table, "%.0f repeats a side would show a %d%% change.", all,
                    SMALL_CHANGE_PERCENT);
    else
        add_finding(table,
                    "%.0f repeats a side would show a %d%% change in half of the numbers; "
                    "the noisiest (%s) needs %.0f.",
                    half, SMALL_CHANGE_PERCENT, title, all);
}

void compare_findings(Comparison *comparison) {
    const Side *sides = comparison->sides;
    g_autoptr(Table) table =
        table_new(comparison->store->database, "findings", "findings", "What moved", TABLE_RANKED);
    table_add_columns(
        table, (const Column[]){
                   {"finding", COLUMN_TEXT}, {"metric", COLUMN_TEXT}, {"scope", COLUMN_TEXT}, {0}});
    add_outcome(comparison, table);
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
