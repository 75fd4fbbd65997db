/* The workbook wrapper, on input that breaks the bare library and that captures rarely give. */
#include <archive.h>
#include <archive_entry.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"
#include "stages/report/xlsx/chart_points.h"
#include "stages/report/xlsx/table_sheet.h"

#define assert_holds(text, part) g_assert_nonnull(strstr((text), (part)))
#define assert_lacks(text, part) g_assert_null(strstr((text), (part)))

typedef struct {
    char *folder;
    char *path;
    Book *book;
} Fixture;

static void set_up(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED) {
    fixture->folder = g_dir_make_tmp(NULL, NULL);
    fixture->path = g_build_filename(fixture->folder, "book.xlsx", NULL);
    fixture->book = book_new(fixture->path, "title\001\xff", NULL);
}

static void tear_down(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED) {
    book_free(fixture->book);
    unlink(fixture->path);
    g_assert_no_errno(rmdir(fixture->folder)); /* so no draft was left */
    g_free(fixture->path);
    g_free(fixture->folder);
}

static void commit(Fixture *fixture) {
    g_autoptr(GError) error = NULL;
    book_commit(fixture->book, &error);
    g_assert_no_error(error);
}

static char *read_part(const Fixture *fixture, const char *name) {
    struct archive *zip = archive_read_new();
    archive_read_support_format_zip_seekable(zip);
    archive_read_open_filename(zip, fixture->path, 65536);
    struct archive_entry *entry;
    do
        g_assert_cmpint(archive_read_next_header(zip, &entry), ==, ARCHIVE_OK);
    while (strcmp(archive_entry_pathname(entry), name) != 0);
    char *xml = g_malloc0(archive_entry_size(entry) + 1);
    archive_read_data(zip, xml, archive_entry_size(entry));
    archive_read_free(zip);
    return xml;
}

static void test_cells(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED) {
    Sheet *sheet = book_add_sheet(fixture->book, "cells");
    g_autofree char *long_text = g_strnfill(40000, 'x');
    sheet_put_real(sheet, NAN, NULL);
    sheet_put_real(sheet, INFINITY, NULL);
    sheet_put_int(sheet, 999999999999999, "ns");
    sheet_put_int(sheet, 1700000000123456789, "ns");
    sheet_put_text(sheet, "=1+1");
    sheet_put_text(sheet, "a\033\xef\xbf\xbe\xe7_x0041_");
    sheet_put_text(sheet, long_text);
    commit(fixture);
    g_autofree char *cells = read_part(fixture, "xl/worksheets/sheet1.xml");
    g_autofree char *strings = read_part(fixture, "xl/sharedStrings.xml");
    assert_lacks(cells, "r=\"A1\"");
    assert_lacks(cells, "r=\"B1\"");
    assert_lacks(cells, "<f>");
    assert_holds(cells, "<v>999999999999999</v>");
    assert_holds(strings, ">1700000000123456789<");
    assert_holds(strings, ">=1+1<");
    assert_holds(strings, ">a␛��_x005F_x0041_<");
    assert_holds(strings, "x… (cut to fit a cell)<");
}

static void test_sheet_names(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED) {
    static const char *const names[][2] = {
        {"load", "load"},
        {"LOAD", "LOAD (2)"},
        {"'a/b[0]'", "_a_b_0__"},
        {"", "_"},
        {"History", "_History"},
        {"cpu0", "_cpu0"},
        {"王者荣耀王者荣耀王者荣耀王者荣耀王者荣耀王者荣耀王者荣耀王者荣耀",
         "王者荣耀王者荣耀王者荣耀王者荣耀王者荣耀王者荣耀王者荣耀王者荣"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        sheet_add_column(book_add_sheet(fixture->book, names[i][0]), "column", NULL);
    commit(fixture);
    g_autofree char *xml = read_part(fixture, "xl/workbook.xml");
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *tag = g_strdup_printf("<sheet name=\"%s\"", names[i][1]);
        assert_holds(xml, tag);
    }
}

static void test_second_axis(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED) {
    g_autoptr(Chart) chart = chart_new(CHART_XY, "both", "=title");
    chart_label_axis(&chart->y[1], "Frequency", "MHz");
    for (int axis = 1; axis >= 0; axis--) {
        Series *series = chart_new_series(chart, axis ? "freq" : "left", SERIES_LINE);
        series->axis = axis;
        series_add(series, axis ? 11 : 1, 2);
    }
    g_assert_true(sheet_add_chart(book_add_sheet(fixture->book, "charts"), chart));
    commit(fixture);
    g_autofree char *upper = read_part(fixture, "xl/charts/chart1.xml");
    g_autofree char *lower = read_part(fixture, "xl/charts/chart2.xml");
    g_assert_true(g_pattern_match_simple("*<a:t>=title (1 of 2)<*>left<*", upper));
    g_assert_true(g_pattern_match_simple("*=title (2 of 2)<*>freq<*Frequency (MHz)*", lower));
    g_assert_null(strstr(upper, "freq"));
    const char *both_ends = "*<c:max val=\"11\"/><c:min val=\"1\"/>*";
    g_assert_true(g_pattern_match_simple(both_ends, upper));
    g_assert_true(g_pattern_match_simple(both_ends, lower));
}

static void test_links_and_wide_texts(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED) {
    Sheet *sheet = book_add_sheet(fixture->book, "links");
    g_autofree char *paragraph = g_strnfill(50, 'x');
    sheet_put_wide(sheet, paragraph, 3);
    sheet_end_row(sheet);
    sheet_put_file_link(sheet, "=run", "runs/a b#1%/report.html");
    commit(fixture);
    g_autofree char *cells = read_part(fixture, "xl/worksheets/sheet1.xml");
    g_autofree char *targets = read_part(fixture, "xl/worksheets/_rels/sheet1.xml.rels");
    assert_holds(cells, "<mergeCell ref=\"A1:C1\"/>");
    assert_holds(cells, " ht=\"45\"");
    assert_lacks(cells, "<f>");
    assert_holds(targets, "a%20b%231%25");
}

static void test_long_series(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED) {
    g_autoptr(Database) database = database_open("", SQLITE_OPEN_READWRITE, NULL);
    database_exec(database, "CREATE TABLE load AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT"
                            " i + 1 FROM n LIMIT 2501) SELECT i, iif(i = 1001, 99.5, 1.0) FROM n");
    const Column columns[] = {{"time", COLUMN_INT, "s"}, {"load", COLUMN_REAL, "%"}};
    g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(Column));
    TableInfo table = {"load", "", "", TABLE_SERIES, 2501, g_array_append_vals(array, columns, 2)};
    g_autofree char *note =
        table_sheet_fill(book_add_sheet(fixture->book, "load"), database, &table);
    commit(fixture);
    g_autofree char *cells = read_part(fixture, "xl/worksheets/sheet1.xml");
    assert_holds(note, "834 rows");
    assert_holds(note, "Table load in capture.db has all 2501");
    assert_holds(cells, "<v>1001</v>");
    assert_holds(cells, "<v>99.5</v>");
    assert_holds(cells, "<v>2500</v>");
}

/* The limit cuts the sheet's temporary file, but not the much smaller zip. */
static void test_full_disk(Fixture *fixture, gconstpointer unused G_GNUC_UNUSED) {
    Sheet *sheet = book_add_sheet(fixture->book, "long");
    sheet_add_column(sheet, "number", NULL);
    for (int i = 0; i < 3000; i++)
        sheet_put_int(sheet, 1, NULL);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){65536, before.rlim_max});
    g_autoptr(GError) error = NULL;
    book_commit(fixture->book, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    g_assert_error(error, SPPIPE_ERROR, ERROR_IO);
    assert_holds(error->message, "is the disk full?");
    g_assert_false(g_file_test(fixture->path, G_FILE_TEST_EXISTS));
}

static void test_steps_and_gaps(void) {
    const ChartPoint steps[] = {{0, 1}, {1, 1}, {2, 5}, {3, NAN}, {4, NAN}, {5, 2}, {6, 2}};
    const ChartPoint drawn[] = {{0, 1}, {2, 1}, {2, 5}, {3, 5}, {3, NAN}, {5, 2}, {6, 2}};
    g_autoptr(Chart) chart = chart_new(CHART_XY, "", "");
    Series *series = chart_new_series(chart, "", SERIES_STEP);
    g_array_append_vals(series->points, steps, G_N_ELEMENTS(steps));
    gboolean thinned = FALSE;
    g_autoptr(GArray) points = scatter_points(series, 100, &thinned);
    g_assert_cmpmem(points->data, points->len * sizeof(ChartPoint), drawn, sizeof drawn);
    g_assert_false(thinned);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add("/workbook/cells", Fixture, NULL, set_up, test_cells, tear_down);
    g_test_add("/workbook/sheet-names", Fixture, NULL, set_up, test_sheet_names, tear_down);
    g_test_add("/workbook/second-axis", Fixture, NULL, set_up, test_second_axis, tear_down);
    g_test_add("/workbook/links", Fixture, NULL, set_up, test_links_and_wide_texts, tear_down);
    g_test_add("/workbook/long-series", Fixture, NULL, set_up, test_long_series, tear_down);
    g_test_add("/workbook/full-disk", Fixture, NULL, set_up, test_full_disk, tear_down);
    g_test_add_func("/workbook/steps-and-gaps", test_steps_and_gaps);
    return g_test_run();
}
