#include "stages/store/model/event_rows.h"

#include "stages/store/db/declared_table.h"
#include "stages/store/model/schema.h"

/* Fills `root_pages`, in the order of declared_tables(). */
static gboolean create_empty(const char *path, guint32 *root_pages, GError **error) {
    g_autoptr(Database) database = database_open(path, SQLITE_OPEN_READWRITE, error);
    if (!database)
        return FALSE;
    database_exec(database,
                  "PRAGMA page_size = %d; PRAGMA auto_vacuum = NONE;" DRAFT_PRAGMAS("main") "BEGIN",
                  BTREE_PAGE_BYTES);
    schema_create_events(database);
    database_exec(database, "COMMIT");
    for (guint i = 0; i < declared_tables()->len; i++) {
        const DeclaredTable *table = declared_tables()->pdata[i];
        if (table->write_rows)
            root_pages[i] = database_int(
                database, "SELECT rootpage FROM sqlite_schema WHERE name = ?", table->name);
    }
    return database_check(database, error);
}

gboolean event_rows_write(const Store *store, const char *path, GError **error) {
    g_autofree guint32 *root_pages = g_new0(guint32, declared_tables()->len);
    g_autoptr(BtreeWriter) writer =
        create_empty(path, root_pages, error) ? btree_writer_open(path, error) : NULL;
    if (!writer)
        return FALSE;
    for (guint i = 0; i < declared_tables()->len; i++) {
        const DeclaredTable *table = declared_tables()->pdata[i];
        if (!table->write_rows)
            continue;
        for (guint j = 0; j < store->sources->len; j++)
            table->write_rows(writer, store->sources->pdata[j]);
        btree_writer_end_table(writer, root_pages[i]);
    }
    return btree_writer_finish(writer, error);
}
