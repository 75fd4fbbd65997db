/* SQLite itself is the judge of the pages. */
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#include "stages/store/db/btree_writer.h"
#include "stages/store/db/database.h"

enum { ROOT_PAGE = 2, COLUMNS = 8 };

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

static BtreeWriter *start(const char *path) {
    BtreeWriter *writer = btree_writer_open(path, NULL);
    btree_writer_begin_table(writer, ROOT_PAGE, COLUMNS);
    return writer;
}

static Database *finish_and_open(BtreeWriter *writer, const char *path) {
    btree_writer_end_table(writer);
    g_assert_true(btree_writer_finish(writer, NULL));
    btree_writer_free(writer);
    return open_at(path);
}

static gboolean is_sound(Database *database) {
    return database_int(database, "SELECT integrity_check = 'ok' FROM pragma_integrity_check") == 1;
}

static void values_come_back(void) {
    g_autofree char *path = new_file();
    BtreeWriter *writer = start(path);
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
                                 " AND g = 'D|K' AND length(h) = 21"),
                    ==, 63);
    g_unlink(path);
}

/* Nine of these rows fill a page, so the counts give trees of one to three levels. */
static void tree_is_sound(gconstpointer data) {
    int count = GPOINTER_TO_INT(data);
    g_autofree char *path = new_file();
    g_autofree char *filler = g_strnfill(ROW_SHORT_TEXT_BYTES, 'x');
    BtreeWriter *writer = start(path);
    Row row;
    for (int i = 1; i <= count; i++) {
        row_start(&row);
        row_put_int(&row, i);
        while (row.columns < COLUMNS)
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

static void add_text_row(BtreeWriter *writer, int size) {
    g_autofree char *text = g_strnfill(size, (char)('a' + size % 26));
    Row row;
    row_start(&row);
    row_put_int(&row, size);
    row_put_text(&row, text);
    row_put_int(&row, -size);
    row_put_text(&row, size % 7 ? "short" : text);
    while (row.columns < COLUMNS)
        row_put_null(&row);
    btree_writer_add(writer, &row);
}

static gint64 count_text_rows(Database *database) {
    return database_int(database,
                        "SELECT count(*) FROM t WHERE length(b) = a AND c = -a AND h IS NULL"
                        " AND trim(b, char(97 + a % 26)) = '' AND d = iif(a % 7, 'short', b)");
}

/* Every length to past two pages meets each of the format's thresholds. */
static void long_text_is_whole(void) {
    enum { LONGEST = 9000 };
    g_autofree char *path = new_file();
    BtreeWriter *writer = start(path);
    for (int size = 0; size < LONGEST; size++)
        add_text_row(writer, size);
    g_autoptr(Database) database = finish_and_open(writer, path);
    g_assert_true(is_sound(database));
    g_assert_cmpint(count_text_rows(database), ==, LONGEST);
    g_unlink(path);
}

/* A hole in the file brings its end to just before the page. The sizes make a leaf, and an overflow
 * page, meet it. */
static void lock_page_stays_empty(gconstpointer size) {
    enum { LOCK_OFFSET = 1 << 30, ROWS = 200 };
    g_autofree char *path = new_file();
    g_assert_no_errno(truncate(path, LOCK_OFFSET - 2 * BTREE_PAGE_BYTES));
    BtreeWriter *writer = start(path);
    for (int i = 0; i < ROWS; i++)
        add_text_row(writer, GPOINTER_TO_INT(size));
    g_autoptr(Database) database = finish_and_open(writer, path);
    g_assert_cmpint(count_text_rows(database), ==, ROWS);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    static const char zeros[BTREE_PAGE_BYTES];
    g_assert_cmpuint(g_mapped_file_get_length(file), >, LOCK_OFFSET + BTREE_PAGE_BYTES);
    g_assert_cmpmem(g_mapped_file_get_contents(file) + LOCK_OFFSET, sizeof zeros, zeros,
                    sizeof zeros);
    g_unlink(path);
}

static void other_pages_are_refused(gconstpointer pragma) {
    g_autofree char *path = new_file();
    g_autoptr(Database) database = open_at(path);
    database_exec(database, "PRAGMA %s; VACUUM", pragma);
    g_autoptr(GError) error = NULL;
    g_assert_null(btree_writer_open(path, &error));
    g_assert_true(g_str_has_suffix(error->message, "is not a database of plain 4096-byte pages"));
    g_unlink(path);
}

static void wrong_width_is_caught(gconstpointer columns) {
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
        g_test_trap_assert_failed();
        g_test_trap_assert_stderr(GPOINTER_TO_INT(columns) > ROW_MAX_COLUMNS ? "*ROW_MAX_COLUMNS*"
                                                                             : "*writer->columns*");
        return;
    }
    g_autofree char *path = new_file();
    g_autoptr(BtreeWriter) writer = start(path);
    g_unlink(path);
    Row row;
    row_start(&row);
    for (int i = 0; i < GPOINTER_TO_INT(columns); i++)
        row_put_int(&row, i);
    btree_writer_add(writer, &row);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/btree/values", values_come_back);
    g_test_add_data_func("/btree/empty", GINT_TO_POINTER(0), tree_is_sound);
    g_test_add_data_func("/btree/one-leaf", GINT_TO_POINTER(8), tree_is_sound);
    g_test_add_data_func("/btree/two-leaves", GINT_TO_POINTER(12), tree_is_sound);
    g_test_add_data_func("/btree/three-levels", GINT_TO_POINTER(5000), tree_is_sound);
    g_test_add_func("/btree/long-text", long_text_is_whole);
    g_test_add_data_func("/btree/lock-page/leaf", GINT_TO_POINTER(100), lock_page_stays_empty);
    g_test_add_data_func("/btree/lock-page/overflow", GINT_TO_POINTER(20000),
                         lock_page_stays_empty);
    g_test_add_data_func("/btree/refused/page-size", "page_size = 8192", other_pages_are_refused);
    g_test_add_data_func("/btree/refused/auto-vacuum", "auto_vacuum = FULL",
                         other_pages_are_refused);
    g_test_add_data_func("/btree/width/short", GINT_TO_POINTER(COLUMNS - 1), wrong_width_is_caught);
    g_test_add_data_func("/btree/width/past-limit", GINT_TO_POINTER(ROW_MAX_COLUMNS + 1),
                         wrong_width_is_caught);
    return g_test_run();
}
