#include "stages/store/model/store.h"

#include "base/error.h"
#include "stages/store/db/declared_table.h"
#include "stages/store/model/saving.h"
#include "stages/store/model/schema.h"
#include "stages/store/model/source.h"
#include "stages/store/model/tasks.h"

DECLARE_TABLE(property, "key TEXT PRIMARY KEY, value TEXT", .replaces = TRUE);
DECLARE_TABLE(label, "key TEXT PRIMARY KEY, value TEXT", .replaces = TRUE);
DECLARE_TABLE(output, "kind TEXT, path TEXT");

Store *store_new(const char *scratch_folder, GError **error) {
    Database *database = database_open("", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    if (!database)
        return NULL;
    Store *store = g_new0(Store, 1);
    store->database = database;
    store->names = names_new();
    store->scratch = scratch_new(scratch_folder);
    store->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    /* Id 0 of each is taken: the idle thread, and no process. */
    store->threads = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Thread)), 1);
    store->processes = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Process)), 1);
    database_exec(database, "PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -8192; BEGIN");
    schema_create_results(database);
    /* While the tables are uncommitted, dropping a source has SQLite parse them all again. */
    database_exec(database, "COMMIT; BEGIN");
    return store;
}

void store_free(Store *store) {
    if (!store)
        return;
    database_close(store->database);
    saving_free(store->saving);
    g_ptr_array_unref(store->sources);
    g_array_unref(store->threads);
    g_array_unref(store->processes);
    scratch_free(store->scratch);
    names_free(store->names);
    g_free(store);
}

gboolean store_check(Store *store, GError **error) {
    return scratch_check(store->scratch, error) && database_check(store->database, error);
}

gboolean store_close_input(Store *store, GError **error) {
    for (guint i = 0; i < store->sources->len; i++)
        source_settle(store->sources->pdata[i]);
    return store_check(store, error);
}

void store_set_label(Store *store, const char *key, const char *value) {
    table_insert(store->database, &label_table, key, value);
}

void store_set_property(Store *store, const char *key, const char *value) {
    table_insert(store->database, &property_table, key, value);
}
