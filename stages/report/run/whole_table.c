#include "stages/report/run/whole_table.h"

#include <glib/gstdio.h>

#include "base/output_file.h"
#include "stages/report/text/query_output.h"
#include "stages/report/xlsx/table_sheet.h"

enum { EXCEL_ROWS = 1048576 };

static gboolean write_csv(Database *database, const TableInfo *table, const char *path,
                          GError **error) {
    char *sql = sqlite3_mprintf("SELECT _rowid_ - 1 AS \"\", * FROM \"%w\"", table->name);
    g_autoptr(Query) rows = database_query(database, sql);
    sqlite3_free(sql);
    g_autoptr(OutputFile) file =
        database_check(database, error) ? output_file_new(path, error) : NULL;
    FILE *stream = file ? output_file_stream(file, error) : NULL;
    return stream && report_rows(rows, ROWS_AS_CSV, stream, error) &&
           output_file_commit(file, error);
}

static gboolean write_workbook(Database *database, const TableInfo *table, const char *path,
                               GError **error) {
    g_autoptr(Book) book = book_new(path, table->title, error);
    if (!book)
        return FALSE;
    Sheet *sheet = book_add_sheet(book, table->title);
    sheet_add_column(sheet, "", NULL);
    for (guint i = 0; i < table->columns->len; i++)
        sheet_add_column(sheet, g_array_index(table->columns, Column, i).name, NULL);
    g_autoptr(Query) rows = table_rows(database, table);
    for (gint64 number = 0; database_next(database, rows); number++) {
        sheet_put_int(sheet, number, NULL);
        table_sheet_put_row(sheet, table, rows);
    }
    return database_check(database, error) && book_commit(book, error);
}

gboolean report_whole_table(Database *database, const TableInfo *table, const char *stem,
                            GError **error) {
    g_autofree char *csv = g_strconcat(stem, ".csv", NULL);
    g_autofree char *workbook = g_strconcat(stem, ".xlsx", NULL);
    g_unlink(workbook);
    return write_csv(database, table, csv, error) &&
           (table->rows >= EXCEL_ROWS || write_workbook(database, table, workbook, error));
}
