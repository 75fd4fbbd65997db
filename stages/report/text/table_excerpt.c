#include "stages/report/text/table_excerpt.h"

typedef struct {
    Database *database;
    const TableInfo *table;
    PutRow put;
    gpointer target;
} Excerpt;

static void put_first_rows(const Excerpt *excerpt, int max_rows) {
    g_autoptr(Query) rows = table_rows(excerpt->database, excerpt->table);
    for (int count = 0; count < max_rows && database_next(excerpt->database, rows); count++)
        excerpt->put(excerpt->target, excerpt->table, rows);
}

/* The sum of the row's measurements: not its time, and no plain integer, such as a CPU's number. */
static double row_height(const TableInfo *table, Query *row) {
    double sum = 0;
    for (int i = 1; i < (int)table->columns->len; i++) {
        const Column *column = &g_array_index(table->columns, Column, i);
        if (column->type == COLUMN_REAL || (column->type == COLUMN_INT && *column->unit))
            sum += sqlite3_column_double(row, i);
    }
    return sum;
}

/* Returns how many rows it put. */
static int put_highest_rows(const Excerpt *excerpt, gint64 group_size) {
    Database *database = excerpt->database;
    const TableInfo *table = excerpt->table;
    char *sql = sqlite3_mprintf("SELECT * FROM \"%w\" WHERE _rowid_ = ?", table->name);
    g_autoptr(Query) chosen = database_query(database, sql);
    sqlite3_free(sql);
    g_autoptr(Query) rows = table_rows(database, table);
    int count = 0;
    gint64 highest_id = 0;
    double highest = 0;
    for (gint64 id = 1; database_next(database, rows); id++) {
        double height = row_height(table, rows);
        if ((id - 1) % group_size == 0 || height > highest) {
            highest = height;
            highest_id = id;
        }
        if (id % group_size != 0 && id != table->rows)
            continue;
        sqlite3_bind_int64(chosen, 1, highest_id);
        if (database_next(database, chosen)) {
            excerpt->put(excerpt->target, table, chosen);
            count++;
        }
        sqlite3_reset(chosen);
    }
    return count;
}

/* Returns which rows those were, or NULL for all. */
static char *put_rows(const Excerpt *excerpt, int max_rows) {
    const TableInfo *table = excerpt->table;
    if (table->rows > max_rows && table->kind == TABLE_SERIES) {
        gint64 group_size = (table->rows + max_rows - 1) / max_rows;
        int count = put_highest_rows(excerpt, group_size);
        return g_strdup_printf("%d rows, the highest of every %" G_GINT64_FORMAT
                               ", so do not average them",
                               count, group_size);
    }
    put_first_rows(excerpt, max_rows);
    return table->rows > max_rows ? g_strdup_printf("the first %d rows", max_rows) : NULL;
}

char *table_excerpt(Database *database, const TableInfo *table, int max_rows, PutRow put,
                    gpointer target) {
    g_autofree char *kept = put_rows(&(Excerpt){database, table, put, target}, max_rows);
    if (!kept)
        return NULL;
    return g_strdup_printf("Reduced to %s. Table %s in capture.db has all %" G_GINT64_FORMAT ".",
                           kept, table->name, table->rows);
}
