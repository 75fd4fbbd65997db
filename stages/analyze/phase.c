#include "stages/analyze/phase.h"

Phase *phase_new(Trim trim) {
    Phase *phase = g_new(Phase, 1);
    *phase = (Phase){
        .trim = trim,
        .cache = cache_new(),
        .metrics = g_array_new(FALSE, FALSE, sizeof(Metric)),
        .texts = g_string_chunk_new(4096),
        .owners = g_hash_table_new(g_str_hash, g_str_equal),
        .given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return phase;
}

Phase *phase_new_named(const NamedTrim *named) {
    Phase *phase = phase_new(named->trim);
    phase->name = named->name;
    return phase;
}

void phase_free(Phase *phase) {
    if (!phase)
        return;
    cache_free(phase->cache);
    g_array_unref(phase->metrics);
    g_hash_table_unref(phase->owners);
    g_hash_table_unref(phase->given);
    g_string_chunk_free(phase->texts);
    g_free(phase);
}

gboolean phase_add_metric(Phase *phase, const Module *module, Metric metric) {
    const Module *owner = g_hash_table_lookup(phase->owners, metric.name);
    if ((owner && owner != module) ||
        !g_hash_table_add(phase->given, g_strconcat(metric.name, "\n", metric.scope, NULL)))
        return FALSE;
    const char **texts[] = {&metric.name,        &metric.scope, &metric.unit,
                            &metric.fingerprint, &metric.owner, &metric.caveat};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_string_chunk_insert_const(phase->texts, *texts[i] ? *texts[i] : "");
    g_hash_table_insert(phase->owners, (gpointer)metric.name, (gpointer)module);
    g_array_append_val(phase->metrics, metric);
    return TRUE;
}

gboolean phase_has_data(const Phase *phase) {
    /* A length alone says nothing about performance. */
    return g_hash_table_size(phase->owners) >
           (guint)g_hash_table_contains(phase->owners, "trace.duration");
}
