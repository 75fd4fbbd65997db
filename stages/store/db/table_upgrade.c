#include "stages/store/db/table_upgrade.h"

#include "stages/store/db/declared_table.h"

/* Returns whether there is now an empty table to fill. */
static gboolean redefine(Database *database, const DeclaredTable *table) {
    g_autofree char *sql = declared_table_sql(table);
    if (database_int(database, "SELECT 1 FROM sqlite_schema WHERE sql = ?", sql))
        return FALSE;
    if (database_int(database, "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?",
                     table->name))
        database_exec(database, "ALTER TABLE %s RENAME TO old_%s", table->name, table->name);
    database_exec(database, "DROP VIEW IF EXISTS %s; %s", table->name, sql);
    return !table->select;
}

static void copy_kept_columns(Database *database, const char *name) {
    g_autoptr(Query) kept =
        database_query(database,
                       "SELECT group_concat(format('\"%w\"', name)) FROM pragma_table_info(?1)"
                       " WHERE name IN (SELECT name FROM pragma_table_info('old_' || ?1))",
                       name);
    const char *columns = database_next(database, kept) ? query_text(kept, 0) : NULL;
    if (columns)
        database_exec(database, "INSERT INTO %s (%s) SELECT %s FROM old_%s", name, columns, columns,
                      name);
}

void declared_tables_upgrade(Database *database) {
    const GPtrArray *tables = declared_tables();
    gint64 version = database_int(database, "PRAGMA user_version");
    /* Else views would follow a table to its new name. */
    database_exec(database, "PRAGMA legacy_alter_table = ON");
    g_autoptr(GPtrArray) empty = g_ptr_array_new();
    for (guint i = 0; i < tables->len; i++)
        if (redefine(database, tables->pdata[i]))
            g_ptr_array_add(empty, tables->pdata[i]);
    for (guint i = 0; i < empty->len; i++) {
        const DeclaredTable *table = empty->pdata[i];
        if (version == 1 && table->rows_from_v1)
            database_exec(database, "INSERT INTO %s %s", table->name, table->rows_from_v1);
        else
            copy_kept_columns(database, table->name);
    }
    for (guint i = 0; i < tables->len; i++)
        database_exec(database, "DROP TABLE IF EXISTS old_%s",
                      ((const DeclaredTable *)tables->pdata[i])->name);
}
