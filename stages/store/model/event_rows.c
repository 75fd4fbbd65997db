#include "stages/store/model/event_rows.h"

#include "stages/store/db/declared_table.h"
#include "stages/store/model/schema.h"

typedef struct {
    guint32 root_page;
    guint columns;
} Shape;

static Shape shape_of(Database *database, const char *name) {
    g_assert(!database_int(database,
                           "SELECT 1 FROM pragma_table_info(?1) WHERE pk OR dflt_value NOTNULL"
                           " UNION SELECT 1 FROM pragma_index_list(?1)",
                           name));
    return (Shape){
        database_int(database, "SELECT rootpage FROM sqlite_schema WHERE name = ?", name),
        database_int(database, "SELECT count(*) FROM pragma_table_info(?)", name)};
}

/* Fills `shapes`, in the order of declared_tables(). */
static gboolean create_empty(const char *path, Shape *shapes, GError **error) {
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
            shapes[i] = shape_of(database, table->name);
    }
    return database_check(database, error);
}

gboolean event_rows_write(const Store *store, const char *path, GError **error) {
    g_autofree Shape *shapes = g_new0(Shape, declared_tables()->len);
    g_autoptr(BtreeWriter) writer =
        create_empty(path, shapes, error) ? btree_writer_open(path, error) : NULL;
    if (!writer)
        return FALSE;
    for (guint i = 0; i < declared_tables()->len; i++) {
        const DeclaredTable *table = declared_tables()->pdata[i];
        if (!table->write_rows)
            continue;
        btree_writer_begin_table(writer, shapes[i].root_page, shapes[i].columns);
        for (guint j = 0; j < store->sources->len; j++)
            table->write_rows(writer, store->sources->pdata[j]);
        btree_writer_end_table(writer);
    }
    return btree_writer_finish(writer, error);
}
