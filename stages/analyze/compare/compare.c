#include "stages/analyze/compare/compare.h"

#include "stages/analyze/compare/changes.h"
#include "stages/store/results/saved_charts.h"

void comparison_add_chart(Comparison *comparison, const char *section, Chart *chart) {
    chart->module = g_strdup(section);
    chart_save(comparison->store->database, chart);
    chart_free(chart);
}

static gboolean check_sides(const Side *sides, GError **error) {
    for (int side = BEFORE; side < SIDES; side++)
        for (guint i = 0; i < sides[side].runs->len; i++)
            if (!database_check(side_run(&sides[side], i)->database, error))
                return FALSE;
    return TRUE;
}

Comparison *comparison_make(char *const *names, GPtrArray *const *databases, const char *phase,
                            Store *store, GError **error) {
    g_autoptr(Comparison) comparison = g_new0(Comparison, 1);
    comparison->store = store;
    Side *sides = comparison->sides;
    g_autofree char *name = g_strdup_printf("%s → %s%s%s", names[BEFORE], names[AFTER],
                                            phase ? ", during " : "", phase ? phase : "");
    store_set_property(store, "name", name);
    if (phase)
        store_set_property(store, "phase", phase);
    for (int side = BEFORE; side < SIDES; side++)
        if (!side_load(&sides[side], side, names[side], databases[side], phase, store, error))
            return NULL;
    comparison->changes = changes_find(sides);
    for (guint i = 0; i < comparison->changes->len; i++)
        comparison->has_key_numbers |= g_array_index(comparison->changes, Change, i).is_key;
    compare_process_names(comparison);
    compare_findings(comparison);
    compare_key_numbers(comparison);
    compare_repeats(comparison);
    compare_movers(comparison);
    compare_residencies(comparison);
    if (!sides_lone_phase(sides))
        compare_charts(comparison);
    compare_every_metric(comparison);
    return check_sides(sides, error) && store_check(store, error) ? g_steal_pointer(&comparison)
                                                                  : NULL;
}

void comparison_free(Comparison *comparison) {
    if (!comparison)
        return;
    g_clear_pointer(&comparison->changes, g_array_unref);
    for (int side = BEFORE; side < SIDES; side++)
        side_clear(&comparison->sides[side]);
    g_free(comparison);
}
