#include "stages/judge/prune.h"

#include "base/error.h"
#include "stages/judge/history.h"
#include "stages/judge/history_file.h"
#include "stages/judge/retention.h"

/* So that a check which is added later finds a level, and as many builds as its noise takes. */
enum { NOISE_BUILDS = 41 };

static void sort_runs(const PruneRequest *request, Database *database, const BuildSeries *series,
                      Pruning *pruning, GHashTable *wanted_runs) {
    guint newer = 0;
    for (guint i = series->builds->len; i-- > 0;) {
        const Build *build = series->builds->pdata[i];
        gboolean is_ours = database_int(database, "SELECT name = ? FROM job WHERE id = ?",
                                        request->name, build->job) != 0;
        for (guint j = 0; j < build->runs->len; j++) {
            const PastRun *run = build->runs->pdata[j];
            g_hash_table_add(is_ours && newer >= request->keep ? pruning->spent_runs : wanted_runs,
                             g_strdup(run->name));
            if (is_ours && newer >= pruning->whole_builds && !build->accepted)
                database_run(database, "INSERT INTO temp.old_run VALUES (?)", run->id);
        }
        newer += !build->is_void;
    }
}

static gboolean is_wanted(gpointer name, G_GNUC_UNUSED gpointer unused, gpointer wanted_runs) {
    return g_hash_table_contains(wanted_runs, name);
}

static void find_old_runs(const PruneRequest *request, Database *database, Pruning *pruning) {
    g_autoptr(History) history = history_load(database);
    g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    database_exec(database, "CREATE TEMP TABLE old_run (id INTEGER PRIMARY KEY)");
    for (guint i = 0; i < history->series->len; i++)
        sort_runs(request, database, history->series->pdata[i], pruning, wanted);
    /* A folder that is recorded anew each night has one name in every build. */
    g_hash_table_foreach_remove(pruning->spent_runs, is_wanted, wanted);
}

static gint64 remove_detail(Database *database, const JudgeRules *rules) {
    gint64 removed = 0;
    g_autoptr(Query) subjects =
        database_query(database, "SELECT id, name, scope, phase FROM subject");
    while (database_next(database, subjects)) {
        const char *phase = query_text(subjects, 3);
        if ((!phase || !*phase || rules_have_phase(rules, phase)) &&
            retention_needs(rules, query_text(subjects, 1), query_text(subjects, 2)))
            continue;
        database_run(database,
                     "DELETE FROM reading WHERE subject = ? AND +run IN temp.old_run"
                     " AND shape NOT IN (SELECT id FROM shape WHERE overall)",
                     (gint64)sqlite3_column_int64(subjects, 0));
        removed += sqlite3_changes(database_handle(database));
    }
    return removed;
}

static gint64 size_of(Database *database) {
    return database_int(database, "PRAGMA main.page_count") *
           database_int(database, "PRAGMA page_size");
}

gboolean judge_prune(const PruneRequest *request, const JudgeRules *rules, Pruning *pruning,
                     GError **error) {
    const char *path = request->history;
    *pruning = (Pruning){
        .whole_builds = MAX(request->keep,
                            MAX(rules->baseline_builds, rules->method.level_builds) + NOISE_BUILDS),
        .spent_runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return FAIL(error, ERROR_USAGE, "there is no history at %s; `sppipe run` makes it", path);
    g_autoptr(Database) database =
        request->for_real ? history_begin(path, error) : history_begin_copy(path, error);
    if (!database)
        return FALSE;
    gint64 before = size_of(database);
    find_old_runs(request, database, pruning);
    pruning->values = remove_detail(database, rules);
    if (!history_commit(database, error))
        return FALSE;
    database_exec(database, "VACUUM");
    pruning->bytes = MAX(before - size_of(database), 0);
    return database_check(database, error);
}

void pruning_clear(Pruning *pruning) {
    g_clear_pointer(&pruning->spent_runs, g_hash_table_unref);
}
