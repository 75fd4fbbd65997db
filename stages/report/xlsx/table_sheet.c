#include "stages/report/xlsx/table_sheet.h"

#include "stages/report/text/table_excerpt.h"
#include "stages/store/results/metric_title.h"
#include "stages/store/results/run_phase.h"
#include "stages/store/results/shown_unit.h"

/* A short table shows the whole of a long text, such as the sentence on a late frame. A long one
 * does so for up to two lines, as names often differ only at their ends. */
static gboolean wraps(const TableInfo *table, int bytes) {
    enum { SHORT_ROWS = 100, LINE_BYTES = 70, TWO_LINES_BYTES = 130 };
    return bytes > LINE_BYTES && (table->rows <= SHORT_ROWS || bytes <= TWO_LINES_BYTES);
}

static const Column *column_at(const TableInfo *table, guint index) {
    return &g_array_index(table->columns, Column, index);
}

void table_sheet_put_row(Sheet *sheet, const TableInfo *table, Query *row) {
    for (int i = 0; i < (int)table->columns->len; i++) {
        ShownUnit shown = shown_unit(table->module, column_at(table, i)->unit);
        int type = sqlite3_column_type(row, i);
        if (type == SQLITE_INTEGER)
            sheet_put_int(sheet, sqlite3_column_int64(row, i), shown.unit);
        else if (type == SQLITE_FLOAT)
            sheet_put_real(sheet, sqlite3_column_double(row, i) * shown.scale, shown.unit);
        else if (wraps(table, sqlite3_column_bytes(row, i)))
            sheet_put_paragraph(sheet, query_text(row, i));
        else
            sheet_put_text(sheet, query_text(row, i));
    }
}

static void put_row(gpointer sheet, const TableInfo *table, Query *row) {
    table_sheet_put_row(sheet, table, row);
}

/* The phases' columns are named "METRIC SCOPE". */
static char *header_of(const TableInfo *table, const char *column) {
    g_auto(GStrv) words = g_strsplit(column, " ", 2);
    return g_strcmp0(table->module, PHASES_SECTION) == 0 && *words && metric_has_title(words[0])
               ? metric_title(words[0], words[1])
               : g_strdup(column);
}

char *table_sheet_fill(Sheet *sheet, Database *database, const TableInfo *table) {
    for (guint i = 0; i < table->columns->len; i++) {
        g_autofree char *header = header_of(table, column_at(table, i)->name);
        sheet_add_column(sheet, header, shown_unit(table->module, column_at(table, i)->unit).unit);
    }
    char *note = table_excerpt(database, table, MAX_SHEET_ROWS, put_row, sheet);
    if (note)
        sheet_add_note(sheet, "%s", note);
    return note;
}
