#include "stages/report/run/run_outline.h"

#include "charts/chart.h"
#include "stages/store/results/table.h"

static void add_module_once(GPtrArray *modules, const char *module) {
    if (module && !g_ptr_array_find_with_equal_func(modules, module, g_str_equal, NULL))
        g_ptr_array_add(modules, (gpointer)module);
}

GPtrArray *outline_modules(const GArray *tables, const GPtrArray *charts) {
    GPtrArray *modules = g_ptr_array_new();
    /* It is made last, and sums up the rest. */
    for (guint i = 0; i < tables->len; i++)
        if (g_strcmp0(g_array_index(tables, TableInfo, i).module, PHASES_SECTION) == 0)
            add_module_once(modules, PHASES_SECTION);
    for (guint i = 0; i < tables->len; i++)
        add_module_once(modules, g_array_index(tables, TableInfo, i).module);
    for (guint i = 0; i < charts->len; i++)
        add_module_once(modules, ((const Chart *)charts->pdata[i])->module);
    return modules;
}

const char *outline_outcome(const RunResult *run) {
    return key_values_find(run->properties, "outcome");
}

const char *outline_status(const RunResult *run) {
    const char *outcome = outline_outcome(run);
    return outcome && run->status != RUN_FAILED ? outcome : run_status_name(run->status);
}

GArray *outline_settings(const RunResult *run) {
    /* The first three head the report, and the others are hashes. */
    static const char *const hidden[] = {"name",      "outcome",    "finding", "content",
                                         "cache_key", "report_key", NULL};
    GArray *settings = g_array_new(FALSE, FALSE, sizeof(KeyValue));
    for (guint i = 0; i < run->properties->len; i++) {
        KeyValue pair = g_array_index(run->properties, KeyValue, i);
        if (*pair.value && !g_strv_contains(hidden, pair.key))
            g_array_append_val(settings, pair);
    }
    return settings;
}

char *issue_describe(const RunIssue *issue) {
    return g_strdup_printf("%s: %s%s%s", issue->kind, issue->source, *issue->source ? ": " : "",
                           issue->message);
}
