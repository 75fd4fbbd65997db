#include "stages/report/text/query_output.h"

#include "base/csv_writer.h"
#include "base/json_writer.h"
#include "stages/report/text/printable.h"
#include "stages/store/db/user_query.h"

static char *cell_text(Query *query, int column) {
    int type = sqlite3_column_type(query, column);
    if (type == SQLITE_BLOB)
        return g_strdup_printf("(%d bytes)", sqlite3_column_bytes(query, column));
    return type == SQLITE_NULL ? NULL : g_utf8_make_valid(query_text(query, column), -1);
}

static void write_csv(Query *query, FILE *stream, GError **error) {
    CsvWriter csv = {stream};
    int columns = sqlite3_column_count(query);
    for (int i = 0; i < columns; i++)
        csv_put_string(&csv, sqlite3_column_name(query, i));
    for (csv_end_row(&csv); user_query_next(query, error); csv_end_row(&csv)) {
        for (int i = 0; i < columns; i++) {
            int type = sqlite3_column_type(query, i);
            g_autofree char *text = NULL;
            if (type == SQLITE_INTEGER)
                csv_put_int(&csv, sqlite3_column_int64(query, i));
            else if (type == SQLITE_FLOAT)
                csv_put_real(&csv, sqlite3_column_double(query, i));
            else
                csv_put_string(&csv, text = cell_text(query, i));
        }
    }
}

static void write_json(Query *query, FILE *stream, GError **error) {
    JsonWriter json;
    json_start(&json, stream, JSON_FOR_FILE);
    for (json_open_array(&json); user_query_next(query, error); json_close_object(&json)) {
        json_new_line(&json);
        json_open_object(&json);
        for (int i = 0; i < sqlite3_column_count(query); i++) {
            int type = sqlite3_column_type(query, i);
            g_autofree char *text = NULL;
            json_key(&json, sqlite3_column_name(query, i));
            if (type == SQLITE_INTEGER)
                json_put_int(&json, sqlite3_column_int64(query, i));
            else if (type == SQLITE_FLOAT)
                json_put_real(&json, sqlite3_column_double(query, i));
            else
                json_put_string(&json, text = cell_text(query, i));
        }
    }
    json_close_array(&json);
    json_finish(&json);
}

typedef struct {
    guint width;
    gboolean numeric;
} ColumnShape;

static void hold_cell(GPtrArray *cells, ColumnShape *shape, const char *text) {
    char *cell = printable_text(text ? text : "");
    shape->width = MAX(shape->width, printable_width(cell));
    g_ptr_array_add(cells, cell);
}

static void print_cells(GPtrArray *cells, const ColumnShape *shapes, guint columns, FILE *stream) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < cells->len; i++) {
        const ColumnShape *shape = &shapes[i % columns];
        append_column(line, cells->pdata[i], shape->width, shape->numeric);
        if ((i + 1) % columns == 0) {
            fprintf(stream, "%s\n", g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
    }
    g_ptr_array_set_size(cells, 0);
}

static void write_table(Query *query, FILE *stream, GError **error) {
    enum { FITTED_ROWS = 1000 };
    int columns = sqlite3_column_count(query);
    g_autofree ColumnShape *shapes = g_new0(ColumnShape, columns);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < columns; i++)
        hold_cell(cells, &shapes[i], sqlite3_column_name(query, i));
    for (gint64 row = 1; user_query_next(query, error); row++) {
        for (int i = 0; i < columns; i++) {
            int type = sqlite3_column_type(query, i);
            shapes[i].numeric |= type == SQLITE_INTEGER || type == SQLITE_FLOAT;
            g_autofree char *text = cell_text(query, i);
            hold_cell(cells, &shapes[i], text);
        }
        if (row >= FITTED_ROWS)
            print_cells(cells, shapes, columns, stream);
    }
    print_cells(cells, shapes, columns, stream);
}

gboolean report_rows(Query *query, RowsFormat format, FILE *stream, GError **error) {
    static void (*const writers[])(Query *, FILE *, GError **) = {write_table, write_csv,
                                                                  write_json};
    GError *failure = NULL;
    writers[format](query, stream, &failure);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
