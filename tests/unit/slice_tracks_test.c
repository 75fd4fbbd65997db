/* Tracks, arguments, flows and declared events, from a parser's calls to the rows of capture.db. */
#include <glib/gstdio.h>
#include <stdlib.h>

#include "stages/export/chrome.h"
#include "stages/store/model/event_type.h"
#include "stages/store/model/flows.h"
#include "stages/store/model/intake.h"
#include "stages/store/model/saving.h"
#include "stages/store/model/slices.h"

typedef struct {
    gint64 ts_ns;
    const Task *task;
    const char *note;
    int level;
} Blink;
DECLARE_EVENT_TYPE(blink, Blink, EVENT_FIELD(Blink, ts_ns, "ts"),
                   EVENT_FIELD(Blink, task, "thread"), EVENT_FIELD(Blink, note, "note"),
                   EVENT_FIELD(Blink, level, "level"));

typedef struct {
    char *folder;
    Store *store;
    Source *source;
} Fixture;

static void set_up(Fixture *fixture, G_GNUC_UNUSED gconstpointer unused) {
    fixture->folder = g_dir_make_tmp(NULL, NULL);
    fixture->store = store_new(fixture->folder, NULL);
    fixture->source = store_add_source(fixture->store, "test");
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED gconstpointer unused) {
    store_free(fixture->store);
    g_rmdir(fixture->folder);
    g_free(fixture->folder);
}

static NameId name(const Fixture *fixture, const char *text) {
    return names_intern(fixture->store->names, text_of(text));
}

static void save(const Fixture *fixture) {
    g_autofree char *path = g_build_filename(fixture->folder, "capture.db", NULL);
    store_keep_source(fixture->store, fixture->source);
    g_assert_true(store_close_input(fixture->store, NULL) &&
                  store_start_saving(fixture->store, path, NULL) &&
                  store_finish_saving(fixture->store, NULL));
}

/* Cells are joined by spaces, and each row ends with a semicolon. */
static void expect(const Fixture *fixture, const char *sql, const char *rows) {
    g_autoptr(GString) found = g_string_new(NULL);
    g_autoptr(Query) query = database_query(fixture->store->database, sql);
    while (database_next(fixture->store->database, query))
        for (int i = 0; i < sqlite3_column_count(query); i++)
            g_string_append_printf(found, "%s%c", query_text(query, i) ? query_text(query, i) : "-",
                                   i + 1 < sqlite3_column_count(query) ? ' ' : ';');
    g_assert_cmpstr(found->str, ==, rows);
}

static void expect_exported(const Fixture *fixture, const char *part) {
    char *json = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&json, &size);
    g_assert_true(export_chrome(fixture->store, NULL, stream, NULL));
    fclose(stream);
    g_assert_cmpstr(strstr(json, part) ? part : json, ==, part);
    free(json);
}

static void tracks_keep_slices_apart(Fixture *fixture, G_GNUC_UNUSED gconstpointer unused) {
    Source *source = fixture->source;
    SliceTrack *queue = source_add_slice_track(source, SLICE_TRACK_GPU, NULL, TEXT("Queue"));
    slice_track_add(source, queue, (Slice){12, 3, name(fixture, "pass"), DEPTH_UNKNOWN});
    slice_track_end(source, queue, 20, 0);
    slice_track_begin(source, queue,
                      (Slice){10, .name = name(fixture, "draw"),
                              .category = source_category(source, TEXT("gfx"))});
    Task *task = source_task(source, 7);
    task_begin_slice(source, task, 1, name(fixture, "open"), 0);
    task_begin_slice(source, task, 2, name(fixture, "inner"), 0);
    task_end_slice(source, task, 4);
    task_begin_async(source, task, 3, name(fixture, "load"), 99);
    task_end_async(source, task, 9, 99);
    save(fixture);
    expect(fixture,
           "SELECT s.id, parent, kind, t.name, s.name, category, dur, depth FROM track_slice s "
           "JOIN slice_track t ON t.id = track ORDER BY 1",
           "1 - thread - open - - 0;2 1 thread - inner - 2 1;3 - process - load - 6 -1;"
           "4 - gpu Queue draw gfx 10 0;5 4 gpu Queue pass - 3 1;");
    expect(fixture, "SELECT name, tid FROM slice_view ORDER BY ts", "open 7;inner 7;load 7;");
    expect_exported(fixture, "\"args\":{\"name\":\"Queue\"}");
    expect_exported(fixture, "\"name\":\"draw\",\"cat\":\"gfx\"");
}

static void arguments_are_typed_and_shared(Fixture *fixture, G_GNUC_UNUSED gconstpointer unused) {
    enum { SLICES = 3000, SETS = 1000 };
    Source *source = fixture->source;
    SliceTrack *track = task_slice_track(source, source_task(source, 7));
    for (gint64 i = 0; i < SLICES; i++) {
        arguments_add_int(source, name(fixture, "n"), i % SETS);
        arguments_add_text(source, name(fixture, "a\"b"), TEXT("x\xff"));
        arguments_add_bool(source, name(fixture, "done"), FALSE);
        slice_track_begin(
            source, track,
            (Slice){2 * i, .name = name(fixture, "s"), .args = arguments_end(source)});
        arguments_add_real(source, name(fixture, "r"), 2);
        arguments_add_bool(source, name(fixture, "done"), TRUE);
        slice_track_end(source, track, 2 * i + 1, arguments_end(source));
    }
    save(fixture);
    expect(fixture,
           "SELECT key, type, value FROM track_slice JOIN arg USING (args) WHERE ts = 5998 ORDER "
           "BY key",
           "a\"b text x\uFFFD;done bool 1;n int 999;r real 2.0;");
    expect(fixture,
           "SELECT count(*) FROM track_slice JOIN arg USING (args) WHERE key = 'n' AND value = ts "
           "/ 2 % 1000",
           "3000;");
    expect(fixture,
           "SELECT count(DISTINCT args) < 1200, (SELECT count(*) FROM arg_text) FROM track_slice",
           "1 1;");
    expect_exported(fixture, "\"args\":{\"n\":999,\"a\\\"b\":\"x\uFFFD\",\"done\":true,\"r\":2");
}

static void flows_join_slices(Fixture *fixture, G_GNUC_UNUSED gconstpointer unused) {
    Source *source = fixture->source;
    SliceTrack *from = task_slice_track(source, source_task(source, 1));
    SliceTrack *to = task_slice_track(source, source_task(source, 2));
    NameId post = name(fixture, "post");
    slice_track_add(source, from, (Slice){0, 50, post, 0});
    slice_track_add(source, from, (Slice){5, 10, post, 1});
    slice_track_add(source, to, (Slice){20, 5, post, 0});
    slice_track_add_flow(source, to, (FlowStep){60, 8, post, FLOW_STEP});
    slice_track_add_flow(source, to, (FlowStep){20, 8, post, FLOW_END});
    slice_track_add_flow(source, from, (FlowStep){30, 8, post, FLOW_STEP});
    slice_track_add_flow(source, from, (FlowStep){7, 8, post, FLOW_START});
    slice_track_add_flow(source, from, (FlowStep){9, 8, name(fixture, "other"), FLOW_STEP});
    save(fixture);
    expect(fixture, "SELECT name, from_ts, from_slice, to_ts, to_slice FROM flow ORDER BY 2",
           "post 7 2 20 3;post 30 1 60 -;");
    expect_exported(fixture, "{\"ph\":\"f\",\"pid\":1073741824,\"tid\":2,\"ts\":0.020,");
}

static void declared_events_get_a_table(Fixture *fixture, G_GNUC_UNUSED gconstpointer unused) {
    Source *source = fixture->source;
    source_add_event(source, &blink_events, &(Blink){9, NULL, NULL, -4});
    source_add_event(
        source, &blink_events,
        &(Blink){5, source_task(source, 7), store_text(fixture->store, TEXT("red")), 2});
    save(fixture);
    expect(fixture, "SELECT * FROM blink", "1 5 1 red 2;1 9 - - -4;");
    expect(fixture, "SELECT start_ts, end_ts FROM source", "5 9;");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add("/model/tracks", Fixture, NULL, set_up, tracks_keep_slices_apart, tear_down);
    g_test_add("/model/arguments", Fixture, NULL, set_up, arguments_are_typed_and_shared,
               tear_down);
    g_test_add("/model/flows", Fixture, NULL, set_up, flows_join_slices, tear_down);
    g_test_add("/model/event-type", Fixture, NULL, set_up, declared_events_get_a_table, tear_down);
    return g_test_run();
}
