/* SQLite itself is the judge of the pages. */
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#include "stages/store/db/btree_writer.h"
#include "stages/store/db/database.h"

enum { ROOT_PAGE = 2 };

static Database *open_at(const char *path) {
    return database_open(path, SQLITE_OPEN_READWRITE, NULL);
}

static char *new_file(void) {
    char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    g_autoptr(Database) database = open_at(path);
    database_exec(database, "PRAGMA page_size = %d; CREATE TABLE t (a, b, c, d, e, f, g, h)",
                  BTREE_PAGE_BYTES);
    return path;
}

static Database *finish_and_open(BtreeWriter *writer, const char *path) {
    btree_writer_end_table(writer, ROOT_PAGE);
    g_assert_true(btree_writer_finish(writer, NULL));
    btree_writer_free(writer);
    return open_at(path);
}

static gboolean is_sound(Database *database) {
    return database_int(database, "SELECT integrity_check = 'ok' FROM pragma_integrity_check") == 1;
}

static void values_come_back(void) {
    g_autofree char *path = new_file();
    BtreeWriter *writer = btree_writer_open(path, NULL);
    Row row;
    for (int bit = 0; bit < 63; bit++) {
        gint64 edge = G_GINT64_CONSTANT(1) << bit;
        row_start(&row);
        row_put_int(&row, edge - 1);
        row_put_int(&row, edge);
        row_put_int(&row, -edge);
        row_put_int(&row, -edge - 1);
        row_put_number(&row, bit + 0.5);
        row_put_number(&row, NAN);
        row_put_text(&row, "D|K");
        row_put_text(&row, "王者荣耀王者荣耀王者荣耀王者荣耀王者荣耀王");
        btree_writer_add(writer, &row);
    }
    g_autoptr(Database) database = finish_and_open(writer, path);
    g_assert_true(is_sound(database));
    g_assert_cmpint(database_int(database,
                                 "SELECT count(*) FROM t WHERE b = 1 << (rowid - 1) AND a = b - 1"
                                 " AND c = -b AND d = -b - 1 AND e = rowid - 0.5 AND f IS NULL"
                                 " AND g = 'D|K' AND length(h) = 19"),
                    ==, 63);
    g_unlink(path);
}

/* Nine of these rows fill a page, so the counts give trees of one to three levels. */
static void tree_is_sound(gconstpointer data) {
    int count = GPOINTER_TO_INT(data);
    g_autofree char *path = new_file();
    g_autofree char *filler = g_strnfill(BTREE_MAX_TEXT_BYTES, 'x');
    BtreeWriter *writer = btree_writer_open(path, NULL);
    Row row;
    for (int i = 1; i <= count; i++) {
        row_start(&row);
        row_put_int(&row, i);
        while (row.columns < BTREE_MAX_COLUMNS)
            row_put_text(&row, filler);
        btree_writer_add(writer, &row);
    }
    g_autoptr(Database) database = finish_and_open(writer, path);
    database_exec(database, "INSERT INTO t (a) VALUES (%d)", count + 1);
    g_assert_true(is_sound(database));
    g_assert_cmpint(database_int(database, "SELECT count(*) FROM t WHERE a = rowid"), ==,
                    count + 1);
    g_assert_cmpint(database_int(database, "SELECT a FROM t WHERE rowid = ?", count / 2), ==,
                    count / 2);
    g_unlink(path);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/btree/values", values_come_back);
    g_test_add_data_func("/btree/empty", GINT_TO_POINTER(0), tree_is_sound);
    g_test_add_data_func("/btree/one-leaf", GINT_TO_POINTER(8), tree_is_sound);
    g_test_add_data_func("/btree/two-leaves", GINT_TO_POINTER(12), tree_is_sound);
    g_test_add_data_func("/btree/three-levels", GINT_TO_POINTER(5000), tree_is_sound);
    return g_test_run();
}
