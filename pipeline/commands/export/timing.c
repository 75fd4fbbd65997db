#include "stages/export/timing.h"

#include <math.h>

#include "pipeline/commands/command.h"
#include "pipeline/config/spelling.h"
#include "pipeline/config/values.h"
#include "pipeline/run/load_run.h"
#include "stages/store/model/intake.h"

typedef struct {
    char *format;
    char *fields;
    char **threads;
    char *from;
    char *to;
    char *part_size;
} Flags;

static void flags_clear(Flags *flags) {
    g_free(flags->format);
    g_free(flags->fields);
    g_strfreev(flags->threads);
    g_free(flags->from);
    g_free(flags->to);
    g_free(flags->part_size);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static gboolean read_format(const char *format, const char *path, gboolean *as_json,
                            GError **error) {
    const char *dot = strrchr(path, '.');
    gboolean is_stream = g_str_equal(path, "-") || g_str_has_prefix(path, "/dev/");
    const char *ending = dot ? dot + 1 : "";
    g_autofree char *word = g_ascii_strdown(format ? format : is_stream ? "csv" : ending, -1);
    *as_json = g_str_equal(word, "json") || g_str_equal(word, "jsonl");
    return *as_json || g_str_equal(word, "csv") ||
           FAIL(error, ERROR_USAGE,
                "cannot tell the format from \"%s\": end the name in .csv, .json or .jsonl, or "
                "give --format csv or json",
                format ? format : path);
}

static gboolean read_fields(const char *list, gboolean *chosen, GError **error) {
    for (int field = 0; field < TIMING_FIELDS; field++)
        chosen[field] = !list;
    if (list && !*list)
        return FAIL(error, ERROR_USAGE, "--fields names no field");
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    for (char **name = names; *name; name++) {
        int field = 0;
        g_strstrip(*name);
        while (field < TIMING_FIELDS && g_ascii_strcasecmp(*name, timing_field_names[field]) != 0)
            field++;
        if (field == TIMING_FIELDS) {
            g_autofree char *complaint = spelling_complaint("field", *name, timing_field_names);
            return FAIL(error, ERROR_USAGE, "%s", complaint);
        }
        chosen[field] = TRUE;
    }
    return TRUE;
}

/* Bare seconds, as the export writes them, or a time with a unit. */
static gboolean read_time(const char *text, gint64 *time_ns, GError **error) {
    double seconds = 0;
    if (!text || !text_to_double(text_of(text), &seconds) ||
        fabs(seconds) >= (double)TIME_LIMIT_NS / NS_PER_S)
        return !text || duration_parse(text, time_ns, error);
    *time_ns = llround(seconds * NS_PER_S);
    return TRUE;
}

static gboolean read_options(const Flags *flags, const char *path, TimingOptions *options,
                             GError **error) {
    if (!read_format(flags->format, path, &options->as_json, error) ||
        !read_fields(flags->fields, options->fields, error) ||
        !read_time(flags->from, &options->time.start_ns, error) ||
        !read_time(flags->to, &options->time.end_ns, error))
        return FALSE;
    if (!interval_length(options->time))
        return FAIL(error, ERROR_USAGE, "--from must be before --to");
    if (flags->part_size &&
        !g_ascii_string_to_signed(flags->part_size, 10, 1, G_MAXINT64, &options->part_size, NULL))
        return FAIL(error, ERROR_USAGE, "--part-size takes a number of events, from 1");
    if (flags->part_size && g_str_equal(path, "-"))
        return FAIL(error, ERROR_USAGE, "--part-size needs a file, not standard output");
    return TRUE;
}

static void warn(const TimingOutcome *outcome, const char *path) {
    if (outcome->unfinished)
        message("warning: scopes with no end were left out: %" G_GINT64_FORMAT,
                outcome->unfinished);
    g_autofree char *next = timing_part_path(path, outcome->parts + 1);
    if (g_file_test(next, G_FILE_TEST_EXISTS))
        message("warning: %s is not from this export, but would be read as a part of it", next);
}

static ExitCode run(const Command *command, char **arguments) {
    g_auto(Flags) flags = {0};
    TimingOptions options = {.time = INTERVAL_ALL};
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &flags.format,
         "csv or json (default: by OUTPUT's ending; csv for -)", "FORMAT"},
        {"fields", 0, 0, G_OPTION_ARG_FILENAME, &flags.fields,
         "Some of ThreadId,Name,Start,End,Duration,Depth,Metadata", "LIST"},
        {"thread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.threads,
         "Only these threads, by id or by name; * is a wildcard", "LIST"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &flags.from,
         "Only scopes that end after this time on the capture's clock", "SECONDS"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &flags.to, "Only scopes that start before this time",
         "SECONDS"},
        {"metadata-only", 0, 0, G_OPTION_ARG_NONE, &options.metadata_only,
         "Only scopes that have metadata", NULL},
        {"part-size", 0, 0, G_OPTION_ARG_FILENAME, &flags.part_size,
         "Go on in OUTPUT_part2 and so on past this many; no tree is split", "EVENTS"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_parse(command, arguments, entries, 2, 2, &error);
    if (!operands || !read_options(&flags, operands[1], &options, &error))
        return message_error(error);
    g_autofree char *thread_list = flags.threads ? g_strjoinv(",", flags.threads) : NULL;
    g_auto(GStrv) threads = thread_list ? g_strsplit(thread_list, ",", -1) : NULL;
    for (char **thread = threads; thread && *thread; thread++)
        g_strstrip(*thread);
    options.threads = threads;

    g_autoptr(Config) config = config_load(NULL, NULL, &error);
    g_autoptr(Store) store = config ? load_run(operands[0], config, &error) : NULL;
    TimingOutcome outcome;
    if (!store || !timing_export(store, &options, operands[1], &outcome, &error))
        return message_error(error);
    warn(&outcome, operands[1]);
    return EXIT_PASSED;
}

const Command export_timing_command = {
    .name = "export timing",
    .operands = "INPUT OUTPUT",
    .summary = "Nested slices as CSV rows, or as one JSON tree to a line",
    .run = run,
};
