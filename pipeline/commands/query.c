#include "pipeline/commands/command.h"
#include "pipeline/config/spelling.h"
#include "pipeline/run/load_run.h"
#include "stages/export/destination.h"
#include "stages/report/text/query_output.h"
#include "stages/store/db/user_query.h"

static gboolean read_format(const char *name, RowsFormat *format, GError **error) {
    static const char *const names[] = {"table", "csv", "json", NULL};
    for (*format = 0; names[*format]; ++*format)
        if (!name || g_str_equal(name, names[*format]))
            return TRUE;
    g_autofree char *complaint = spelling_complaint("format", name, names);
    return FAIL(error, ERROR_USAGE, "%s", complaint);
}

static gboolean answer(Database *database, const char *sql, RowsFormat format, GError **error) {
    g_autoptr(GError) mistake = NULL;
    g_autoptr(Query) query = user_query_prepare(database, sql, &mistake);
    if (!query)
        return FAIL(error, ERROR_USAGE, "%s%s", mistake->message,
                    mistake->code == ERROR_EMPTY ? "; `SELECT name FROM sqlite_schema` lists them"
                                                 : "");
    g_autoptr(Destination) output = destination_open("-", error);
    return report_rows(query, format, output->stream, error) && destination_commit(output, error);
}

static ExitCode run(const Command *command, char **arguments) {
    g_autofree char *format_name = NULL;
    g_auto(GStrv) settings = NULL;
    const GOptionEntry flags[] = {{"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
                                   "table (default), csv or json", "FORMAT"},
                                  {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings,
                                   "A config key, for analysing a capture", "KEY=VALUE"},
                                  {0}};
    g_autoptr(GError) error = NULL;
    RowsFormat format = ROWS_AS_TABLE;
    g_auto(GStrv) operands = command_parse(command, arguments, flags, 2, 2, &error);
    g_autoptr(Config) config = operands && read_format(format_name, &format, &error)
                                   ? config_load(NULL, settings, &error)
                                   : NULL;
    g_autoptr(Database) database = config ? load_database(operands[0], config, &error) : NULL;
    return database && answer(database, operands[1], format, &error) ? EXIT_PASSED
                                                                     : message_error(error);
}

const Command query_command = {
    .name = "query",
    .operands = "PATH SQL",
    .summary = "Run SQL over a capture, a capture.db or a history.db",
    .details = "PATH can also be a run's folder, of captures or of reports. Nothing is changed.\n"
               "Example: sppipe query trace.pftrace 'SELECT * FROM app_load LIMIT 5'\n",
    .run = run,
};
