#include "stages/store/model/intake.h"

#include "base/parallel.h"
#include "stages/store/model/blank.h"
#include "stages/store/model/event_type.h"
#include "stages/store/model/events.h"
#include "stages/store/model/flows.h"
#include "stages/store/model/memory.h"
#include "stages/store/model/memory_states.h"
#include "stages/store/model/process_counters.h"
#include "stages/store/model/saving.h"
#include "stages/store/model/sched.h"
#include "stages/store/model/slice_rows.h"
#include "stages/store/model/slices.h"
#include "stages/store/model/stacks.h"
#include "stages/store/model/tasks.h"
#include "stages/store/model/tracks.h"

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

static void source_free(Source *source) {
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
    g_clear_pointer(&source->memory, memory_free);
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

/* None of these reads what another changes, and only the first uses the database. */
static void (*const orderings[])(Source *) = {slice_rows_settle, memory_follow_reports, tracks_sort,
                                              event_spools_settle, sched_sort};

static void put_in_order(guint index, gpointer source) {
    orderings[index](source);
}

static void source_settle(Source *source) {
    intervals_normalise(source->suspends);
    events_settle(source);
    tasks_settle(source);
    process_counters_settle(source);
    parallel_for(G_N_ELEMENTS(orderings), put_in_order, source);
    sched_settle(source);
    tracks_settle(source);
    flows_settle(source);
    if (source->profile)
        profile_settle(source->profile);
    memory_settle(source);
    source_save(source);
}

Store *store_new(const char *scratch_folder, GError **error) {
    Database *database = blank_results_new(error);
    if (!database)
        return NULL;
    Store *store = g_new0(Store, 1);
    store->database = database;
    store->names = names_new();
    store->scratch = scratch_new(scratch_folder);
    store->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    /* Id 0 of each is taken: the idle thread, and no process. */
    store->threads = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Thread)), 1);
    store->processes = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Process)), 1);
    database_exec(database, "PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -8192; BEGIN");
    return store;
}

void store_free(Store *store) {
    if (!store)
        return;
    database_close(store->database);
    saving_free(store->saving);
    g_ptr_array_unref(store->sources);
    g_array_unref(store->threads);
    g_array_unref(store->processes);
    scratch_free(store->scratch);
    names_free(store->names);
    g_free(store);
}

gboolean store_close_input(Store *store, GError **error) {
    for (guint i = 0; i < store->sources->len; i++)
        source_settle(store->sources->pdata[i]);
    return store_check(store, error);
}
