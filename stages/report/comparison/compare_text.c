#include "stages/report/comparison/compare_text.h"

#include "stages/report/text/printable.h"
#include "stages/report/text/query_output.h"
#include "stages/store/results/table.h"

static void append_column_sql(sqlite3_str *sql, const Column *column) {
    enum { LONGEST_NAME = 56 };
    const char *name = column->name;
    if (column->type == COLUMN_TEXT)
        sqlite3_str_appendf(sql, "iif(length(\"%w\") > %d, '…' || substr(\"%w\", 1 - %d), \"%w\")",
                            name, LONGEST_NAME, name, LONGEST_NAME, name);
    else if (column->type == COLUMN_REAL && !*column->unit)
        sqlite3_str_appendf(sql,
                            "round(\"%w\", 2 + 2 * (abs(\"%w\") < 1) + 2 * (abs(\"%w\") < 0.01))",
                            name, name, name);
    else
        sqlite3_str_appendf(sql, column->type == COLUMN_REAL ? "round(\"%w\", 2)" : "\"%w\"", name);
    gboolean shows_unit = *column->unit && !g_str_has_prefix(name, "calls");
    sqlite3_str_appendf(sql, " AS \"%w%s%w\"", name, shows_unit ? " " : "",
                        shows_unit ? column->unit : "");
}

static gboolean print_table(Database *database, const TableInfo *table, FILE *stream,
                            GError **error) {
    enum { KEY_ROWS = 24, OTHER_ROWS = 8, OTHER_COLUMNS = 7 };
    gboolean is_key = g_str_equal(table->name, "key_numbers");
    sqlite3_str *sql = sqlite3_str_new(NULL);
    guint first = is_key; /* the findings have the titles, which would make the lines too long */
    for (guint i = first; i < table->columns->len && (is_key || i < OTHER_COLUMNS); i++) {
        sqlite3_str_appendall(sql, i > first ? ", " : "SELECT ");
        append_column_sql(sql, &g_array_index(table->columns, Column, i));
    }
    sqlite3_str_appendf(sql, " FROM \"%w\" %s LIMIT %d", table->name,
                        g_str_equal(table->name, "residency") ? "ORDER BY abs(change) DESC" : "",
                        is_key ? KEY_ROWS : OTHER_ROWS);
    g_autoptr(Query) rows = database_query(database, sqlite3_str_value(sql));
    sqlite3_free(sqlite3_str_finish(sql));
    fprintf(stream, "%s\n", table->title);
    gboolean printed =
        database_check(database, error) && report_rows(rows, ROWS_AS_TABLE, stream, error);
    fputc('\n', stream);
    return printed;
}

static void print_line(FILE *stream, const char *indent, const char *text) {
    g_autofree char *printable = printable_text(text);
    fprintf(stream, "%s%s\n", indent, printable);
}

gboolean report_compare_text(Database *database, const RunResult *comparison, FILE *stream,
                             GError **error) {
    print_line(stream, "", comparison->name);
    g_autoptr(Query) findings = database_query(database, "SELECT finding FROM findings");
    while (database_next(database, findings))
        print_line(stream, "  ", query_text(findings, 0));
    fputc('\n', stream);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autoptr(GArray) tables = tables_load(database, texts);
    guint printed = 0;
    for (guint i = 0; i < tables->len; i++) {
        const TableInfo *table = &g_array_index(tables, TableInfo, i);
        /* The table of every metric is shown only when there is nothing better. */
        if (g_str_equal(table->name, "findings") || g_str_equal(table->name, "repeats") ||
            (printed && g_str_equal(table->name, "changes")))
            continue;
        if (!print_table(database, table, stream, error))
            return FALSE;
        printed++;
    }
    return TRUE;
}
