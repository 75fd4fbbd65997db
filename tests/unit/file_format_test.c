#include <glib/gstdio.h>

#include "base/error.h"
#include "stages/store/db/file_format.h"

#define TO_2 "ALTER TABLE timing ADD COLUMN unit TEXT DEFAULT 'ms'"
#define TO_3 "UPDATE timing SET value = value * 1000, unit = 'us'"
#define FORMAT(...) (&(FileFormat){"test.db", 7, (const char *const[]){__VA_ARGS__}})

typedef struct {
    char *path;
} File;

static void create_version_1(File *file, G_GNUC_UNUSED gconstpointer unused) {
    g_close(g_file_open_tmp(NULL, &file->path, NULL), NULL);
    g_autoptr(Database) database = database_open(file->path, SQLITE_OPEN_READWRITE, NULL);
    database_exec(database, "CREATE TABLE timing (value INT); INSERT INTO timing VALUES (16)");
    file_format_stamp(FORMAT(NULL), database, 1);
    g_assert_true(database_check(database, NULL));
}

static void remove_file(File *file, G_GNUC_UNUSED gconstpointer unused) {
    g_unlink(file->path);
    g_free(file->path);
}

static gboolean upgrade_in_place(const File *file, const FileFormat *format, GError **error) {
    g_autoptr(Database) database = database_open(file->path, SQLITE_OPEN_READWRITE, NULL);
    database_exec(database, "BEGIN");
    gboolean upgraded = file_format_upgrade(format, database, file->path, error);
    database_exec(database, "COMMIT");
    return upgraded;
}

static void assert_holds(Database *database, int version, int value) {
    g_assert_cmpint(database_int(database, "PRAGMA user_version"), ==, version);
    g_assert_cmpint(database_int(database, "SELECT value FROM timing"), ==, value);
}

static void assert_stored(const File *file, int version, int value) {
    g_autoptr(Database) database = database_open(file->path, SQLITE_OPEN_READONLY, NULL);
    assert_holds(database, version, value);
}

static void reading_upgrades_a_copy(File *file, G_GNUC_UNUSED gconstpointer unused) {
    g_autoptr(Database) copy = file_format_read(FORMAT(TO_2, TO_3, NULL), file->path, NULL);
    assert_holds(copy, 3, 16000);
    assert_stored(file, 1, 16);
}

static void each_step_is_taken_once(File *file, G_GNUC_UNUSED gconstpointer unused) {
    g_assert_true(upgrade_in_place(file, FORMAT(TO_2, NULL), NULL));
    assert_stored(file, 2, 16);
    for (int i = 0; i < 2; i++) {
        g_assert_true(upgrade_in_place(file, FORMAT(TO_2, TO_3, NULL), NULL));
        assert_stored(file, 3, 16000);
    }
}

static void a_failed_step_undoes_all(File *file, G_GNUC_UNUSED gconstpointer unused) {
    g_assert_false(upgrade_in_place(file, FORMAT(TO_2, TO_3, "DROP TABLE absent", NULL), NULL));
    assert_stored(file, 1, 16);
}

static void a_newer_file_is_refused(File *file, G_GNUC_UNUSED gconstpointer unused) {
    g_assert_true(upgrade_in_place(file, FORMAT(TO_2, NULL), NULL));
    g_autoptr(GError) error = NULL;
    g_assert_null(file_format_read(FORMAT(NULL), file->path, &error));
    g_assert_error(error, SPPIPE_ERROR, ERROR_UNSUPPORTED);
    g_assert_false(upgrade_in_place(file, FORMAT(NULL), NULL));
    assert_stored(file, 2, 16);
}

#define ADD(test) g_test_add("/file_format/" #test, File, NULL, create_version_1, test, remove_file)

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    ADD(reading_upgrades_a_copy);
    ADD(each_step_is_taken_once);
    ADD(a_failed_step_undoes_all);
    ADD(a_newer_file_is_refused);
    return g_test_run();
}
