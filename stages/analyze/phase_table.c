#include "stages/analyze/phase_table.h"

#include <math.h>

#include "stages/store/results/run_phase.h"
#include "stages/store/results/table.h"

enum { MOST_COLUMNS = 60 };

static gboolean have_one_name(gconstpointer a, gconstpointer b) {
    return g_str_equal(((const Metric *)a)->name, ((const Metric *)b)->name);
}

/* A phase adds only a metric that the whole span has no key number of. */
static void add_key_numbers(GPtrArray *keys, const GArray *metrics) {
    guint earlier = keys->len;
    for (guint i = 0; i < metrics->len && keys->len < MOST_COLUMNS; i++) {
        Metric *metric = &g_array_index(metrics, Metric, i);
        guint place = 0;
        gboolean is_known = g_ptr_array_find_with_equal_func(keys, metric, have_one_name, &place) &&
                            place < earlier;
        if (metric->headline && !is_known && !g_str_equal(metric->name, PHASE_LENGTH_METRIC))
            g_ptr_array_add(keys, metric);
    }
}

static double value_of(const GArray *metrics, const char *name, const char *scope) {
    const Metric *metric = metrics_find(metrics, name, scope);
    return metric ? metric->value : NAN;
}

/* Only what the run's own key numbers do not say, such as that the frames are another layer's. */
static char *notes_on(const RunPhase *phase, const GPtrArray *keys) {
    if (!phase->occurrences)
        return g_strdup_printf("not in the capture (%s)", phase->trim);
    GString *notes = g_string_new(NULL);
    g_autofree char *last = NULL;
    for (guint i = 0; i < keys->len; i++) {
        const Metric *key = keys->pdata[i];
        const Metric *found = metrics_find(phase->metrics, key->name, key->scope);
        if (!found || found == key)
            continue;
        Metric news = *found;
        news.owner = g_str_equal(found->owner, key->owner) ? "" : found->owner;
        news.caveat = g_str_equal(found->caveat, key->caveat) ? "" : found->caveat;
        char *remark = metric_remark(&news, NOTABLE_COVERAGE);
        if (*remark && g_strcmp0(remark, last) != 0)
            g_string_append_printf(notes, "%s%s: %s", notes->len ? ". " : "", key->name, remark);
        g_free(last);
        last = remark;
    }
    return g_string_free(notes, FALSE);
}

static gboolean any_phase_has(const GArray *phases, const Metric *key) {
    for (guint i = 0; i < phases->len; i++)
        if (!isnan(value_of(g_array_index(phases, RunPhase, i).metrics, key->name, key->scope)))
            return TRUE;
    return FALSE;
}

static void add_row(Table *table, const RunPhase *phase, const GPtrArray *keys) {
    table_put_text(table, phase->name);
    table_put_int(table, phase->occurrences);
    table_put_real(table, phase->duration);
    for (guint i = 0; i < keys->len; i++) {
        const Metric *key = keys->pdata[i];
        table_put_real(table, value_of(phase->metrics, key->name, key->scope));
    }
    g_autofree char *notes = notes_on(phase, keys);
    table_put_text(table, notes);
}

void phase_table_add(Database *database, const GArray *whole) {
    static const Column columns[] = {
        {"phase", COLUMN_TEXT}, {"occurrences", COLUMN_INT}, {"duration", COLUMN_REAL, "s"}, {0}};
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GArray) phases = run_phases_new();
    run_phases_load(database, phases, texts);
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    add_key_numbers(keys, whole);
    for (guint i = 0; i < phases->len; i++)
        add_key_numbers(keys, g_array_index(phases, RunPhase, i).metrics);
    for (guint i = keys->len; i-- > 0;)
        if (!any_phase_has(phases, keys->pdata[i]))
            g_ptr_array_remove_index(keys, i);

    g_autoptr(Table) table =
        table_new(database, PHASES_SECTION, PHASES_SECTION, "Key numbers by phase", TABLE_RANKED);
    table_add_columns(table, columns);
    for (guint i = 0; i < keys->len; i++) {
        const Metric *key = keys->pdata[i];
        g_autofree char *name = g_strjoin(" ", key->name, *key->scope ? key->scope : NULL, NULL);
        table_add_column(table, name, COLUMN_REAL, key->unit);
    }
    table_add_column(table, "note", COLUMN_TEXT, "");
    for (guint i = 0; i < phases->len; i++)
        add_row(table, &g_array_index(phases, RunPhase, i), keys);
    add_row(
        table,
        &(RunPhase){"(whole)", "", value_of(whole, PHASE_LENGTH_METRIC, ""), 1, (GArray *)whole},
        keys);
}
