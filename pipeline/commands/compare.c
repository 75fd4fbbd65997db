#include <stdio.h>

#include "pipeline/commands/command.h"
#include "pipeline/run/load_run.h"
#include "pipeline/run/run_cache.h"
#include "pipeline/run/run_reports.h"
#include "stages/analyze/compare/compare.h"
#include "stages/report/text/query_output.h"
#include "stages/store/model/schema.h"
#include "stages/store/results/table.h"

static gboolean print_table(Database *database, const TableInfo *table, GError **error) {
    enum { KEY_ROWS = 24, OTHER_ROWS = 8, COLUMNS = 7, LONGEST_NAME = 56 };
    sqlite3_str *sql = sqlite3_str_new(NULL);
    for (guint i = 0; i < MIN(table->columns->len, COLUMNS); i++) {
        const Column *column = &g_array_index(table->columns, Column, i);
        sqlite3_str_appendall(sql, i ? ", " : "SELECT ");
        if (column->type == COLUMN_TEXT)
            sqlite3_str_appendf(
                sql, "iif(length(\"%w\") > %d, '…' || substr(\"%w\", 1 - %d), \"%w\")",
                column->name, LONGEST_NAME, column->name, LONGEST_NAME, column->name);
        else
            sqlite3_str_appendf(sql, column->type == COLUMN_REAL ? "round(\"%w\", 2)" : "\"%w\"",
                                column->name);
        gboolean shows_unit = *column->unit && !g_str_has_prefix(column->name, "calls");
        sqlite3_str_appendf(sql, " AS \"%w%s%w\"", column->name, shows_unit ? " " : "",
                            shows_unit ? column->unit : "");
    }
    sqlite3_str_appendf(sql, " FROM \"%w\" %s LIMIT %d", table->name,
                        g_str_equal(table->name, "residency") ? "ORDER BY abs(change) DESC" : "",
                        g_str_equal(table->name, "key_numbers") ? KEY_ROWS : OTHER_ROWS);
    g_autoptr(Query) rows = database_query(database, sqlite3_str_value(sql), "");
    sqlite3_free(sqlite3_str_finish(sql));
    printf("%s\n", table->title);
    gboolean printed =
        database_check(database, error) && report_rows(rows, ROWS_AS_TABLE, stdout, error);
    putchar('\n');
    return printed;
}

/* The table of every metric is shown only when there is nothing better. */
static gboolean print_tables(Database *database, GError **error) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autoptr(GArray) tables = tables_load(database, texts);
    for (guint i = 0; i < tables->len && (i == 0 || i + 1 < tables->len); i++)
        if (!print_table(database, &g_array_index(tables, TableInfo, i), error))
            return FALSE;
    return TRUE;
}

/* Its files have the names of a run's, so it must not land on one. */
static gboolean check_folder(const char *folder, GError **error) {
    g_autofree char *database = g_build_filename(folder, "capture.db", NULL);
    g_autoptr(Database) earlier = capture_database_open(database, NULL);
    return !g_file_test(database, G_FILE_TEST_EXISTS) ||
           (earlier && database_int(earlier, "SELECT 1 FROM property WHERE key = 'before'", "")) ||
           FAIL(error, ERROR_USAGE, "%s holds a run's reports; choose another --out", folder);
}

static gboolean compare(char **paths, const Config *config, const char *folder, gboolean *whole,
                        GError **error) {
    g_autoptr(Database) before = load_database(paths[0], config, error);
    g_autoptr(Database) after = before ? load_database(paths[1], config, error) : NULL;
    g_autoptr(Store) store = after ? store_new(folder, error) : NULL;
    g_autoptr(Comparison) comparison = store ? comparison_make(before, after, store, error) : NULL;
    if (!comparison || !print_tables(store->database, error))
        return FALSE;
    *whole = run_status_load(store->database) != RUN_FAILED;
    if (!*whole)
        message("one of the runs has failed, so the comparison is incomplete");
    g_autofree char *database = g_build_filename(folder, "capture.db", NULL);
    run_cache_evict(folder);
    if (!store_start_saving(store, database, error) || !store_finish_saving(store, error) ||
        !store_commit(store, error) ||
        !run_reports_write(database, NULL, &(ReportOptions){config->outputs}, error))
        return FALSE;
    if (config->outputs == OUTPUT_ALL)
        printf("Reports are in %s: report.html, report.xlsx and charts/.\n", folder);
    else
        printf("Results are in %s.\n", folder);
    return TRUE;
}

static ExitCode run(const Command *command, char **arguments) {
    g_autofree char *out = NULL;
    g_auto(GStrv) settings = NULL;
    const GOptionEntry flags[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write here (default: sppipe-compare)", "DIR"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings,
         "A config key, for analysing captures", "KEY=VALUE"},
        {0}};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_parse(command, arguments, flags, 2, 2, &error);
    const char *folder = out && *out ? out : "sppipe-compare";
    g_autoptr(Config) config =
        operands && check_folder(folder, &error) ? config_load(NULL, settings, &error) : NULL;
    gboolean whole = FALSE;
    if (!config || !compare(operands, config, folder, &whole, &error))
        return message_error(error);
    return whole ? EXIT_PASSED : EXIT_INCOMPLETE;
}

const Command compare_command = {
    .name = "compare",
    .operands = "BEFORE AFTER",
    .summary = "Show what changed between two runs or captures",
    .details = "Each is a capture, a run's folder of captures or of reports, or a capture.db.\n",
    .run = run,
};
