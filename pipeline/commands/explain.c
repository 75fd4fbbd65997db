#include "pipeline/commands/app_flag.h"
#include "pipeline/commands/command.h"
#include "pipeline/config/spelling.h"
#include "pipeline/config/values.h"
#include "pipeline/run/load_run.h"
#include "stages/analyze/analyze.h"
#include "stages/analyze/waits/asked_subject.h"
#include "stages/analyze/waits/waits.h"
#include "stages/export/destination.h"
#include "stages/report/text/explanations.h"
#include "stages/store/model/intake.h"

typedef struct {
    char *slice;
    char *thread;
    char *from;
    char *to;
    char *app;
    char *format;
    char **settings;
} ExplainFlags;

static void explain_flags_clear(ExplainFlags *flags) {
    g_free(flags->slice);
    g_free(flags->thread);
    g_free(flags->from);
    g_free(flags->to);
    g_free(flags->app);
    g_free(flags->format);
    g_strfreev(flags->settings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExplainFlags, explain_flags_clear)

static gboolean read_flags(const ExplainFlags *flags, AskedSubject *asked, GError **error) {
    static const char *const formats[] = {"text", "json", NULL};
    *asked = (AskedSubject){flags->slice, flags->thread, ASKED_NO_TIME, ASKED_NO_TIME};
    if (flags->format && !g_strv_contains(formats, flags->format)) {
        g_autofree char *complaint = spelling_complaint("format", flags->format, formats);
        return FAIL(error, ERROR_USAGE, "%s", complaint);
    }
    if ((flags->from || flags->to) && !flags->thread && !flags->slice)
        return FAIL(error, ERROR_USAGE, "--from and --to need --thread or --slice");
    if (!g_utf8_validate(flags->slice ? flags->slice : "", -1, NULL) ||
        !g_utf8_validate(flags->thread ? flags->thread : "", -1, NULL))
        return FAIL(error, ERROR_USAGE, "--slice and --thread take UTF-8");
    if ((flags->from && !duration_parse(flags->from, &asked->from_ns, error)) ||
        (flags->to && !duration_parse(flags->to, &asked->to_ns, error)))
        return FALSE;
    return !flags->to || MAX(asked->from_ns, 0) < asked->to_ns ||
           FAIL(error, ERROR_USAGE, "--to must come after --from");
}

static gboolean print(Database *database, const char *app, const char *format, GError **error) {
    g_autoptr(Destination) output = destination_open("-", error);
    if (!g_strcmp0(format, "json"))
        explanations_print_json(database, app, output->stream);
    else
        explanations_print_text(database, app, output->stream);
    return database_check(database, error) && destination_commit(output, error);
}

static gboolean explain_asked(const char *path, Config *config, const AskedSubject *asked,
                              const char *format, GError **error) {
    g_autoptr(Store) store = load_scheduling(path, config, error);
    if (!store)
        return FALSE;
    g_autoptr(Analysis) analysis = analysis_new(store, &config->analysis.defaults);
    return analysis_add_asked_subject(analysis, asked, error) && store_check(store, error) &&
           print(store->database, NULL, format, error);
}

static gboolean explain_found(const char *path, const Config *config, const char *format,
                              GError **error) {
    const char *app = config->analysis.defaults.app;
    g_autoptr(Database) database = load_database(path, config, error);
    if (!database)
        return FALSE;
    if (!database_int(database, "SELECT count(*) FROM sqlite_schema WHERE name = 'explanation'"))
        return FAIL(error, ERROR_USAGE, "%s is not a capture, or a run's capture.db", path);
    if (!database_int(database, "SELECT EXISTS (SELECT 1 FROM wakeup, sched)"))
        return FAIL(error, ERROR_EMPTY, "%s has no thread states; " WAITS_ADVICE, path);
    if (!explanations_count(database, app))
        message("%s has no slow frame or start-up%s%s; name a stretch with --slice or --thread",
                path, app ? " of " : "", app ? app : "");
    return print(database, app, format, error);
}

static ExitCode run(const Command *command, char **arguments) {
    g_auto(ExplainFlags) flags = {0};
    const GOptionEntry entries[] = {
        {"slice", 0, 0, G_OPTION_ARG_FILENAME, &flags.slice,
         "Explain the longest slice of this name", "NAME"},
        {"thread", 0, 0, G_OPTION_ARG_FILENAME, &flags.thread,
         "Explain this thread: a name, process/thread or a tid", "NAME"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &flags.from,
         "From this time after the capture's start, such as 1.5s", "T"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &flags.to, "Up to this time", "T"},
        APP_FLAG_ENTRY(flags.app),
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &flags.format, "text (default) or json", "FORMAT"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.settings,
         "A config key, for analysing a capture", "KEY=VALUE"},
        {0}};
    g_autoptr(GError) error = NULL;
    AskedSubject asked;
    g_auto(GStrv) operands = command_parse(command, arguments, entries, 1, 1, &error);
    g_autoptr(Config) config = operands && read_flags(&flags, &asked, &error)
                                   ? config_load_for_app(NULL, flags.settings, flags.app, &error)
                                   : NULL;
    gboolean done =
        config && (flags.slice || flags.thread
                       ? explain_asked(operands[0], config, &asked, flags.format, &error)
                       : explain_found(operands[0], config, flags.format, &error));
    return done ? EXIT_PASSED : message_error(error);
}

const Command explain_command = {
    .name = "explain",
    .operands = "PATH",
    .summary = "Say where the time went in the worst frames, a start-up or any stretch",
    .details = "PATH is a capture, a capture.db, or a run's folder of captures or of reports.\n"
               "* is a wildcard in names. Nothing is changed.\n"
               "Example: sppipe explain trace.pftrace --thread RenderThread --from 2s --to 2.5s\n",
    .run = run,
};
