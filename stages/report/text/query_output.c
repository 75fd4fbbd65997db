#include "stages/report/text/query_output.h"

#include <math.h>
#include <string.h>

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

/* Three decimals, which keep a time's milliseconds, or four digits of a smaller number. */
static char *real_text(double value) {
    double size = fabs(value);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (size < 1 || size >= 1e15)
        return g_strdup(g_ascii_formatd(text, sizeof text, "%.4g", value));
    gsize length = strlen(g_ascii_formatd(text, sizeof text, "%.3f", value));
    while (text[length - 1] == '0')
        length--;
    return g_strndup(text, length - (text[length - 1] == '.'));
}

typedef struct {
    char *text;
    int fraction; /* a number's width from its point on; -1 for a text */
} Cell;

typedef struct {
    guint width;
    guint whole; /* of its numbers, which line up on the point */
    guint fraction;
} ColumnShape;

static void cell_clear(gpointer cell) {
    g_free(((Cell *)cell)->text);
}

/* One long name would push every later column off the screen. The last pushes nothing. */
static Cell text_cell(const char *text, gboolean is_last) {
    enum { WIDEST_TEXT = 60 };
    return (Cell){is_last ? printable_text(text) : printable_within(text, WIDEST_TEXT), -1};
}

static Cell read_cell(Query *query, int column) {
    int type = sqlite3_column_type(query, column);
    char *text = type == SQLITE_FLOAT ? real_text(sqlite3_column_double(query, column))
                                      : cell_text(query, column);
    if (type == SQLITE_FLOAT || type == SQLITE_INTEGER)
        return (Cell){text, (int)strlen(text + strcspn(text, ".e"))};
    Cell cell = text_cell(text ? text : "", column == sqlite3_column_count(query) - 1);
    g_free(text);
    return cell;
}

static void hold_cell(GArray *cells, ColumnShape *shape, Cell cell) {
    guint width = printable_width(cell.text);
    if (cell.fraction >= 0) {
        shape->whole = MAX(shape->whole, width - cell.fraction);
        shape->fraction = MAX(shape->fraction, (guint)cell.fraction);
        width = shape->whole + shape->fraction;
    }
    shape->width = MAX(shape->width, width);
    g_array_append_val(cells, cell);
}

static void print_cells(GArray *cells, const ColumnShape *shapes, guint columns, FILE *stream) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < cells->len; i++) {
        const ColumnShape *shape = &shapes[i % columns];
        const Cell *cell = &g_array_index(cells, Cell, i);
        int after = cell->fraction < 0 ? 0 : (int)shape->fraction - cell->fraction;
        append_column(line, cell->text, shape->width - after, shape->whole > 0);
        g_string_append_printf(line, "%*s", after, "");
        if ((i + 1) % columns == 0) {
            fprintf(stream, "%s\n", g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
    }
    g_array_set_size(cells, 0);
}

static void write_table(Query *query, FILE *stream, GError **error) {
    enum { FITTED_ROWS = 1000 };
    int columns = sqlite3_column_count(query);
    g_autofree ColumnShape *shapes = g_new0(ColumnShape, columns);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    g_array_set_clear_func(cells, cell_clear);
    for (int i = 0; i < columns; i++)
        hold_cell(cells, &shapes[i], text_cell(sqlite3_column_name(query, i), FALSE));
    for (gint64 row = 1; user_query_next(query, error); row++) {
        for (int i = 0; i < columns; i++)
            hold_cell(cells, &shapes[i], read_cell(query, i));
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
