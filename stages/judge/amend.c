/* What users say about recorded builds: `accept` and `forget`. */
#include "base/error.h"
#include "stages/judge/history.h"
#include "stages/judge/history_file.h"
#include "stages/judge/judge.h"

static gboolean build_matches(History *history, const Build *build, GTree *where) {
    for (GTreeNode *node = g_tree_node_first(where); node; node = g_tree_node_next(node))
        if (!g_pattern_match_simple(g_tree_node_value(node),
                                    build_label(history, build, g_tree_node_key(node))))
            return FALSE;
    return TRUE;
}

static gboolean build_has_metric(History *history, const Build *build, const Amendment *amendment) {
    const GPtrArray *subjects = history_subjects(history, amendment->metric, amendment->phase);
    for (guint i = 0; i < subjects->len; i++)
        for (guint j = 0; j < build->runs->len; j++)
            if (history_read(history, subjects->pdata[i], build->runs->pdata[j]).shape)
                return TRUE;
    return FALSE;
}

static void amend_build(Database *database, const Build *build, const Amendment *amendment) {
    if (amendment->kind == AMEND_ACCEPT)
        database_run(database, "INSERT INTO acceptance VALUES (?, ?, ?, datetime(), ?)", build->id,
                     amendment->metric, amendment->reason, amendment->phase);
    else
        database_run(database, "UPDATE build SET void = ? WHERE id = ?",
                     amendment->kind == AMEND_FORGET, build->id);
}

static gboolean amend_all(const char *path, const Amendment *amendment, GPtrArray *amended,
                          GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return FAIL(error, ERROR_USAGE, "there is no history at %s; `sppipe run` makes it", path);
    g_autoptr(Database) database = history_begin(path, error);
    if (!database)
        return FALSE;
    g_autoptr(History) history = history_load(database);
    for (guint i = 0; i < history->series->len; i++) {
        const BuildSeries *series = history->series->pdata[i];
        const Build *build = amendment->build
                                 ? g_hash_table_lookup(series->by_name, amendment->build)
                                 : series_newest(series);
        if (!build || !build_matches(history, build, amendment->where) ||
            (amendment->metric && !build_has_metric(history, build, amendment)))
            continue;
        if (amendment->kind == AMEND_ACCEPT && build->is_void)
            return FAIL(error, ERROR_USAGE, "%s of %s was forgotten; `forget --undo` restores it",
                        build->name, series->name);
        amend_build(database, build, amendment);
        g_ptr_array_add(amended, g_strjoin(" ", series->name, build->name, NULL));
    }
    return history_commit(database, error) &&
           (amended->len || FAIL(error, ERROR_USAGE, "no build in %s matches", path));
}

GPtrArray *judge_amend(const char *history, const Amendment *amendment, GError **error) {
    g_autoptr(GPtrArray) amended = g_ptr_array_new_with_free_func(g_free);
    return amend_all(history, amendment, amended, error) ? g_steal_pointer(&amended) : NULL;
}
