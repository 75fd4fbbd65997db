#include "stages/store/model/source.h"

#include "stages/store/db/declared_table.h"
#include "stages/store/model/event_type.h"
#include "stages/store/model/events.h"
#include "stages/store/model/flows.h"
#include "stages/store/model/sched.h"
#include "stages/store/model/slice_rows.h"
#include "stages/store/model/slices.h"
#include "stages/store/model/stacks.h"
#include "stages/store/model/tasks.h"
#include "stages/store/model/tracks.h"

DECLARE_TABLE(source, "id INTEGER PRIMARY KEY, format TEXT, clock TEXT, start_ts INT, end_ts INT,"
                      " cpus INT");
DECLARE_TABLE(source_file, "source INT, path TEXT, format TEXT");
DECLARE_TABLE(source_info, "source INT, key TEXT, value TEXT, PRIMARY KEY (source, key)",
              .replaces = TRUE);
DECLARE_TABLE(suspend, "source INT, ts INT, dur INT");

typedef struct {
    IssueKind kind;
    const char *problem;
    const char *unit;
    gint64 first_position;
    gint64 count;
} Damage;

Source *store_add_source(Store *store, const char *format) {
    Source *source = g_new(Source, 1);
    *source = (Source){
        .store = store,
        .id = ++store->sources_added,
        .format = format,
        .path = g_strdup(""),
        .extent = INTERVAL_NONE,
        .scheduling = INTERVAL_NONE,
        .complete_from_ns = -TIME_LIMIT_NS,
        .suspends = g_array_new(FALSE, FALSE, sizeof(Interval)),
        .cpus = g_ptr_array_new_with_free_func((GDestroyNotify)cpu_timeline_free),
        .tracks = g_ptr_array_new_with_free_func((GDestroyNotify)track_free),
        .events = g_ptr_array_new_with_free_func((GDestroyNotify)event_tally_free),
        .event_spools = spools_new(),
        .slice_tracks = g_ptr_array_new_with_free_func((GDestroyNotify)slice_track_free),
        .slice_track_index = g_ptr_array_new(),
        .categories = g_array_new(FALSE, FALSE, sizeof(NameId)),
        .category_index = g_hash_table_new(NULL, NULL),
        .tasks = tasks_new(),
        .end_states = names_new(),
        .track_index = g_hash_table_new(g_int64_hash, g_int64_equal),
        .event_index = g_hash_table_new(NULL, NULL),
        .damage = g_array_new(FALSE, FALSE, sizeof(Damage)),
    };
    g_ptr_array_add(store->sources, source);
    database_exec(store->database, "SAVEPOINT source");
    return source;
}

void source_free(Source *source) {
    g_datalist_clear(&source->parser_state);
    g_free(source->path);
    g_array_unref(source->suspends);
    g_ptr_array_unref(source->cpus);
    g_ptr_array_unref(source->tracks);
    g_ptr_array_unref(source->events);
    g_ptr_array_unref(source->event_spools);
    g_ptr_array_unref(source->slice_tracks);
    g_ptr_array_unref(source->slice_track_index);
    g_array_unref(source->categories);
    g_hash_table_unref(source->category_index);
    g_clear_pointer(&source->arguments, arguments_free);
    tasks_free(source->tasks);
    g_clear_pointer(&source->profile, profile_free);
    names_free(source->end_states);
    g_hash_table_unref(source->track_index);
    g_hash_table_unref(source->event_index);
    g_array_unref(source->damage);
    g_free(source);
}

void store_drop_source(Store *store, Source *source) {
    database_exec(store->database, "ROLLBACK TO source; RELEASE source");
    g_ptr_array_remove(store->sources, source);
}

void store_keep_source(Store *store, Source *source) {
    g_datalist_clear(&source->parser_state);
    database_exec(store->database, "RELEASE source");
}

void source_begin_file(Source *source, const char *path, const char *format) {
    g_free(source->path);
    source->path = g_utf8_make_valid(path, -1);
    table_insert(source->store->database, &source_file_table, source->id, source->path, format);
}

void source_end_file(Source *source) {
    for (guint i = 0; i < source->damage->len; i++) {
        const Damage *damage = &g_array_index(source->damage, Damage, i);
        source_add_issue(source, damage->kind,
                         "%s: %" G_GINT64_FORMAT ", the first at %s %" G_GINT64_FORMAT,
                         damage->problem, damage->count, damage->unit, damage->first_position);
    }
    g_array_set_size(source->damage, 0);
}

void source_count_damage(Source *source, IssueKind kind, const char *problem, const char *unit,
                         gint64 position) {
    for (guint i = 0; i < source->damage->len; i++) {
        Damage *known = &g_array_index(source->damage, Damage, i);
        if (strcmp(known->problem, problem) == 0) {
            known->count++;
            return;
        }
    }
    Damage damage = {kind, problem, unit, position, 1};
    g_array_append_val(source->damage, damage);
}

void source_set_info(Source *source, const char *key, Text value) {
    g_autofree char *text = text_to_utf8(text_trim(value));
    if (*text)
        table_insert(source->store->database, &source_info_table, source->id, key, text);
}

void source_add_suspend(Source *source, Interval suspend) {
    g_array_append_val(source->suspends, suspend);
}

Interval source_span(const Source *source) {
    if (!interval_exists(source->scheduling))
        return source->extent;
    return interval_overlap(source->scheduling,
                            (Interval){source->complete_from_ns, TIME_LIMIT_NS});
}

static void save(const Source *source) {
    Database *database = source->store->database;
    Interval span = source_span(source);
    table_insert(database, &source_table, source->id, source->format,
                 source->clock == SOURCE_CLOCK_BOOT ? "boot" : "own",
                 sql_int_if(interval_exists(span), span.start_ns),
                 sql_int_if(interval_exists(span), span.end_ns), source->cpu_count);
    for (guint i = 0; i < source->suspends->len; i++) {
        Interval suspend = g_array_index(source->suspends, Interval, i);
        table_insert(database, &suspend_table, source->id, suspend.start_ns,
                     interval_length(suspend));
    }
}

void source_settle(Source *source) {
    intervals_normalise(source->suspends);
    events_settle(source);
    event_spools_settle(source);
    tasks_settle(source);
    sched_settle(source);
    tracks_settle(source);
    slice_rows_settle(source);
    flows_settle(source);
    if (source->profile)
        profile_settle(source->profile);
    save(source);
}
