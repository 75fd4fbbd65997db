#include "stages/store/db/bulk_insert.h"

enum { CELLS_AT_ONCE = 256 };

struct BulkInsert {
    Database *database;
    char *table;
    guint columns;
    guint capacity; /* in cells, of whole rows */
    Query *query;   /* for that many; NULL until they are first needed */
    GStringChunk *texts;
    guint count;
    SqlValue cells[];
};

BulkInsert *bulk_insert_new(Database *database, const char *table, guint columns) {
    g_assert(columns > 0);
    guint capacity = MAX(CELLS_AT_ONCE / columns, 1) * columns;
    BulkInsert *insert = g_malloc(sizeof *insert + capacity * sizeof(SqlValue));
    *insert =
        (BulkInsert){database, g_strdup(table), columns, capacity, NULL, g_string_chunk_new(4096)};
    return insert;
}

static Query *prepare(const BulkInsert *insert, guint cells) {
    char *start = sqlite3_mprintf("INSERT INTO \"%w\" VALUES (?", insert->table);
    g_autoptr(GString) sql = g_string_new(start);
    sqlite3_free(start);
    for (guint i = 1; i < cells; i++)
        g_string_append(sql, i % insert->columns ? ", ?" : "), (?");
    return database_query(insert->database, g_string_append_c(sql, ')')->str);
}

void bulk_insert_values(BulkInsert *insert, SqlValues values) {
    for (int i = 0; i < values.count; i++) {
        SqlValue *cell = &insert->cells[insert->count++];
        *cell = values.at[i];
        g_assert(cell->type != SQL_TEXT && cell->type != SQL_BLOB);
        if (cell->type == SQL_STRING && cell->string)
            cell->string = g_string_chunk_insert(insert->texts, cell->string);
        if (insert->count < insert->capacity)
            continue;
        if (!insert->query)
            insert->query = prepare(insert, insert->capacity);
        database_run_query(insert->database, insert->query,
                           (SqlValues){insert->cells, (int)insert->count});
        g_string_chunk_clear(insert->texts);
        insert->count = 0;
    }
}

void bulk_insert_close(BulkInsert *insert) {
    if (!insert)
        return;
    g_autoptr(Query) one_row = insert->count ? prepare(insert, insert->columns) : NULL;
    for (guint at = 0; at + insert->columns <= insert->count; at += insert->columns)
        database_run_query(insert->database, one_row,
                           (SqlValues){insert->cells + at, (int)insert->columns});
    sqlite3_finalize(insert->query);
    g_string_chunk_free(insert->texts);
    g_free(insert->table);
    g_free(insert);
}
