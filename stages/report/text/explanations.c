#include "stages/report/text/explanations.h"

#include <math.h>

#include "base/interval.h"
#include "base/json_writer.h"
#include "base/short_names.h"
#include "stages/report/text/printable.h"

#define OF_APP                                                                                     \
    " FROM explanation WHERE ?1 IS NULL OR instr(thread, ?1 || '/') = 1"                           \
    " OR instr(thread, ?1 || ':') = 1 OR instr(' ' || subject || ' ', ' ' || ?1 || ' ')"

enum { ID, SUBJECT, TS, DUR, SECONDS, SENTENCE, CAVEAT, OWN_THREAD };
enum { THREAD, STATE, NS, DETAIL, SLICE, AWAITED, REASON, CLUSTER, KHZ };

enum { MAX_LINES = 12, LABEL_LETTERS = 34, SLICE_LETTERS = 50, SUBJECT_LETTERS = 80 };

gint64 explanations_count(Database *database, const char *app) {
    return database_int(database, "SELECT count(*)" OF_APP, app);
}

static Query *subjects_of(Database *database, const char *app) {
    return database_query(database,
                          "SELECT id, subject, ts, dur, seconds, sentence, caveat, thread" OF_APP
                          " ORDER BY id",
                          app);
}

static Query *path_of(Database *database, Query *subject) {
    return database_query(database,
                          "SELECT thread, state, dur, detail, slice, awaited, reason, cluster, khz"
                          " FROM explanation_path WHERE explanation = ? ORDER BY rowid",
                          sqlite3_column_int64(subject, ID));
}

static const char *text_at(Query *query, int column) {
    const char *text = query_text(query, column);
    return text ? text : "";
}

static double ms_at(Query *query, int column) {
    return query_double(query, column) / NS_PER_MS;
}

static void print_line(FILE *stream, const char *line) {
    g_autofree char *printable = printable_text(line);
    fprintf(stream, "%s\n", printable);
}

static void append_if(GString *line, const char *before, const char *text) {
    g_autofree char *printable = printable_text(text);
    g_autofree char *brief = short_name_uncut(printable, SLICE_LETTERS);
    if (*text)
        g_string_append_printf(line, "%s%s", before, brief);
}

/* A thread of the subject's own process goes without that process's name, if that is long. */
static void append_thread(GString *line, const char *before, const char *label, const char *own) {
    enum { LONG_BYTES = 15 };
    const char *slash = strrchr(own, '/');
    Text process = text_between(own, slash ? slash : own);
    Text thread = text_of(label);
    if (process.size >= LONG_BYTES && text_take(&thread, process) &&
        text_take(&thread, TEXT("/"))) {
        append_if(line, before,
                  thread_is_cut_package(thread, process) ? "the main thread" : thread.at);
        return;
    }
    g_autofree char *printable = printable_text(label_without_folder(label));
    g_autofree char *brief = short_name_uncut(printable, LABEL_LETTERS);
    append_if(line, before, brief);
}

static void print_share(FILE *stream, Query *share, Query *subject) {
    const char *own = text_at(subject, OWN_THREAD);
    const char *state = text_at(share, STATE);
    const char *detail = text_at(share, DETAIL);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "  %9.3f ms %3.0f%%  %-8s", ms_at(share, NS),
                    100 * ms_at(share, NS) / ms_at(subject, DUR), state);
    append_thread(line, "  ", text_at(share, THREAD), own);
    if (!g_str_equal(state, "runnable"))
        append_if(line, "  in ", detail);
    else if (g_str_equal(detail, "idle"))
        g_string_append(line, "  while its CPU was idle");
    else
        append_thread(line, "  behind ", detail, own);
    if (g_str_equal(state, "io") || g_str_equal(state, "blocked"))
        append_if(line, "  during ", text_at(share, SLICE));
    append_if(line, "  on ", text_at(share, CLUSTER));
    if (!isnan(query_double(share, KHZ)))
        g_string_append_printf(line, " at %.0f MHz", query_double(share, KHZ) / 1000);
    if (!g_str_equal(text_at(share, AWAITED), text_at(share, THREAD)))
        append_thread(line, "  via ", text_at(share, AWAITED), own);
    append_if(line, "  for ", text_at(share, REASON));
    print_line(stream, line->str);
}

static void print_path(Database *database, Query *subject, FILE *stream) {
    g_autoptr(Query) path = path_of(database, subject);
    double all_ms = ms_at(subject, DUR);
    double rest_ms = 0;
    int count = 0;
    while (database_next(database, path))
        if (++count <= MAX_LINES)
            print_share(stream, path, subject);
        else
            rest_ms += ms_at(path, NS);
    if (count > MAX_LINES)
        fprintf(stream, "  %9.3f ms %3.0f%%  in %d more; --format json lists them\n", rest_ms,
                100 * rest_ms / all_ms, count - MAX_LINES);
}

void explanations_print_text(Database *database, const char *app, FILE *stream) {
    g_autoptr(Query) subject = subjects_of(database, app);
    for (const char *gap = ""; database_next(database, subject); gap = "\n") {
        g_autofree char *printable = printable_text(text_at(subject, SUBJECT));
        g_autofree char *name = short_name_uncut(printable, SUBJECT_LETTERS);
        g_autofree char *heading = g_strdup_printf(
            "%s: %.3f ms, from %.3f s", name, ms_at(subject, DUR), query_double(subject, SECONDS));
        fputs(gap, stream);
        print_line(stream, heading);
        print_line(stream, text_at(subject, SENTENCE));
        print_path(database, subject, stream);
    }
    g_autoptr(Query) caveats = database_query(database, "SELECT DISTINCT caveat" OF_APP, app);
    while (database_next(database, caveats))
        if (query_text(caveats, 0)) {
            fputc('\n', stream);
            print_line(stream, query_text(caveats, 0));
        }
}

static void put_share(JsonWriter *json, Query *share) {
    json_new_line(json);
    json_open_object(json);
    json_put_string(json_key(json, "thread"), text_at(share, THREAD));
    json_put_string(json_key(json, "state"), text_at(share, STATE));
    json_put_scaled(json_key(json, "ms"), sqlite3_column_int64(share, NS), 6);
    for (int column = DETAIL; column <= CLUSTER; column++)
        json_put_string(json_key(json, sqlite3_column_name(share, column)), text_at(share, column));
    json_put_real(json_key(json, "mhz"), round_to_digits(query_double(share, KHZ) / 1000, 5));
    json_close_object(json);
}

void explanations_print_json(Database *database, const char *app, FILE *stream) {
    g_autoptr(Query) subject = subjects_of(database, app);
    JsonWriter json;
    json_start(&json, stream, JSON_FOR_FILE);
    json_open_array(&json);
    while (database_next(database, subject)) {
        json_new_line(&json);
        json_open_object(&json);
        json_put_string(json_key(&json, "subject"), text_at(subject, SUBJECT));
        json_put_int(json_key(&json, "ts"), sqlite3_column_int64(subject, TS));
        json_put_scaled(json_key(&json, "ms"), sqlite3_column_int64(subject, DUR), 6);
        json_put_string(json_key(&json, "sentence"), text_at(subject, SENTENCE));
        json_put_string(json_key(&json, "caveat"), query_text(subject, CAVEAT));
        json_open_array(json_key(&json, "path"));
        g_autoptr(Query) path = path_of(database, subject);
        while (database_next(database, path))
            put_share(&json, path);
        json_close_array(&json);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_finish(&json);
}
