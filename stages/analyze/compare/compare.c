#include "stages/analyze/compare/compare.h"

#include <math.h>

#include "base/error.h"
#include "base/order.h"
#include "stages/analyze/module.h"
#include "stages/store/model/issue.h"
#include "stages/store/results/saved_charts.h"
#include "stages/store/results/table.h"
#include "stages/store/results/verdicts.h"

const char *const side_names[SIDES] = {"before", "after"};

const Metric *side_metric(const Side *side, const char *name, const char *scope) {
    g_autofree char *key = g_strconcat(name, "\n", scope, NULL);
    return g_hash_table_lookup(side->metrics, key);
}

void comparison_add_chart(Comparison *comparison, const char *section, Chart *chart) {
    chart->module = g_strdup(section);
    chart_save(comparison->store->database, chart);
    g_ptr_array_add(comparison->charts, chart);
}

static gboolean load_side(Side *side, Database *database, GError **error) {
    *side = (Side){database, run_result_load(database), charts_load(database),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (guint i = 0; i < side->result->metrics->len; i++) {
        Metric *metric = &g_array_index(side->result->metrics, Metric, i);
        g_hash_table_insert(side->metrics, g_strconcat(metric->name, "\n", metric->scope, NULL),
                            metric);
    }
    return database_check(database, error) &&
           (side->result->metrics->len ||
            FAIL(error, ERROR_EMPTY, "%s has no data to compare", side->result->name));
}

static void describe_side(Store *store, const char *which, const RunResult *result) {
    store_set_property(store, which, result->name);
    for (guint i = 0; i < result->labels->len; i++) {
        const KeyValue *label = &g_array_index(result->labels, KeyValue, i);
        g_autofree char *key = g_strdup_printf("%s, %s", label->key, which);
        store_set_label(store, key, label->value);
    }
    for (guint i = 0; i < result->issues->len; i++) {
        const RunIssue *issue = &g_array_index(result->issues, RunIssue, i);
        g_autofree char *source = g_strdup_printf("%s: %s", which, issue->source);
        database_run(store->database, "INSERT INTO issue VALUES (?, ?, ?, ?)", issue->kind, source,
                     issue->message, i == 0 && result->status == RUN_FAILED);
    }
}

typedef struct {
    const Metric *any;
    const Metric *of[SIDES];
    double percent;
} Change;

/* Key numbers, then overall values, then the rest; among each, the largest change. */
static double importance(const Change *change) {
    int rank = change->any->headline ? 3 : change->any->overall ? 2 : !isnan(change->percent);
    return rank +
           (isnan(change->percent) ? 0 : fabs(change->percent) / (101 + fabs(change->percent)));
}

static int by_importance(gconstpointer a, gconstpointer b) {
    return ORDER(importance(b), importance(a));
}

static const char *remark_on(const Change *change) {

    const Metric *before = change->of[BEFORE];
    const Metric *after = change->of[AFTER];
    if (!before || !after)
        return before ? "only before" : "only after";
    if (strcmp(before->fingerprint, after->fingerprint) != 0 ||
        strcmp(before->unit, after->unit) != 0)
        return "measured differently";
    if (MIN(before->coverage, after->coverage) < USABLE_COVERAGE)
        return "little data";
    if (after->better == BETTER_NEITHER || before->value == after->value)
        return NULL;
    return (after->value > before->value) == (after->better == BETTER_HIGHER) ? "better" : "worse";
}

static double percent_between(const Metric *before, const Metric *after) {
    return before && after && g_str_equal(before->unit, after->unit)
               ? 100 * relative_change(after->value, before->value)
               : NAN;
}

static GArray *find_changes(const Comparison *comparison) {
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(Change));
    for (int side = BEFORE; side < SIDES; side++) {
        const GArray *metrics = comparison->sides[side].result->metrics;
        for (guint i = 0; i < metrics->len; i++) {
            const Metric *metric = &g_array_index(metrics, Metric, i);
            const Metric *before =
                side_metric(&comparison->sides[BEFORE], metric->name, metric->scope);
            const Metric *after =
                side_metric(&comparison->sides[AFTER], metric->name, metric->scope);
            Change change = {metric, {before, after}, percent_between(before, after)};
            if (side == BEFORE || !before)
                g_array_append_val(changes, change);
        }
    }
    g_array_sort(changes, by_importance);
    return changes;
}

static void add_changes(Comparison *comparison, const GArray *changes, gboolean only_key) {
    static const Column columns[] = {{"metric", COLUMN_TEXT}, {"scope", COLUMN_TEXT},
                                     {"before", COLUMN_REAL}, {"after", COLUMN_REAL},
                                     {"unit", COLUMN_TEXT},   {"change", COLUMN_REAL, "%"},
                                     {"remark", COLUMN_TEXT}, {0}};
    const char *name = only_key ? "key_numbers" : "changes";

    g_autoptr(Table) table = table_new(comparison->store->database, name, name,
                                       only_key ? "Key numbers" : "Every metric", TABLE_RANKED);
    table_add_columns(table, columns);
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (only_key && !change->any->headline && !change->any->overall)
            continue;
        table_put_text(table, change->any->name);
        table_put_text(table, change->any->scope);
        for (int side = BEFORE; side < SIDES; side++)
            table_put_real(table, change->of[side] ? change->of[side]->value : NAN);
        table_put_text(table, change->any->unit);
        table_put_real(table, change->percent);
        table_put_text(table, remark_on(change));
    }
}

Comparison *comparison_make(Database *before, Database *after, Store *store, GError **error) {
    g_autoptr(Comparison) comparison = g_new0(Comparison, 1);
    comparison->store = store;
    comparison->charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    Side *sides = comparison->sides;
    if (!load_side(&sides[BEFORE], before, error) || !load_side(&sides[AFTER], after, error))
        return NULL;
    g_autofree char *name =
        g_strdup_printf("%s → %s", sides[BEFORE].result->name, sides[AFTER].result->name);
    store_set_property(store, "name", name);
    for (int side = BEFORE; side < SIDES; side++)
        describe_side(store, side_names[side], sides[side].result);
    g_autoptr(GArray) changes = find_changes(comparison);
    add_changes(comparison, changes, TRUE);
    compare_movers(comparison);
    compare_residencies(comparison);
    compare_charts(comparison);
    add_changes(comparison, changes, FALSE);
    return database_check(before, error) && database_check(after, error) &&
                   store_check(store, error)
               ? g_steal_pointer(&comparison)
               : NULL;
}

void comparison_free(Comparison *comparison) {
    if (!comparison)
        return;
    for (int i = BEFORE; i < SIDES && comparison->sides[i].result; i++) {
        run_result_free(comparison->sides[i].result);
        g_ptr_array_unref(comparison->sides[i].charts);
        g_hash_table_unref(comparison->sides[i].metrics);
    }
    g_ptr_array_unref(comparison->charts);
    g_free(comparison);
}
