#include "stages/store/model/process_counters.h"

#include "stages/store/model/tracks.h"

/* Interned, so that equal names are one address. */
static const char *writer_name(const Store *store, const Track *track) {
    ThreadId id = task_thread_at(track->writer, track->samples.extent.end_ns);
    ProcessId process = store_thread(store, id)->process;
    return process == PROCESS_NONE ? store_thread_name(store, id)
                                   : store_process_name(store, process);
}

/* The set of the NameIds that processes of several names write. */
static GHashTable *find_shared_names(const Source *source) {
    GHashTable *shared = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < source->tracks->len; i++) {
        const Track *track = source->tracks->pdata[i];
        if (!track->writer)
            continue;
        gpointer name = GUINT_TO_POINTER(track->name);
        const char *writer = writer_name(source->store, track);
        const char *earlier = g_hash_table_lookup(writers, name);
        if (earlier && earlier != writer)
            g_hash_table_add(shared, name);
        g_hash_table_insert(writers, name, (gpointer)writer);
    }
    return shared;
}

static void move_samples(Track *from, Track *to) {
    g_auto(Spool) samples = from->samples;
    from->samples = (Spool){0};
    if (!to->samples.count) {
        to->samples = samples;
        samples = (Spool){0};
    }
    g_auto(SpoolCursor) cursor = spool_cursor(&samples);
    for (const TrackValue *sample; (sample = spool_next(&cursor));)
        track_add(to, sample->ts_ns, sample->value);
}

void process_counters_settle(Source *source) {
    Store *store = source->store;
    g_autoptr(GHashTable) shared = find_shared_names(source);
    gsize count = 0;
    g_autofree gpointer *tracks = g_ptr_array_steal(source->tracks, &count);
    for (gsize i = 0; i < count; i++) {
        Track *track = tracks[i];
        if (!track->writer) {
            g_ptr_array_add(source->tracks, track);
            continue;
        }
        gboolean is_shared = g_hash_table_contains(shared, GUINT_TO_POINTER(track->name));
        g_autofree char *name =
            g_strconcat(is_shared ? writer_name(store, track) : "", is_shared ? "/" : "",
                        names_text(store->names, track->name), NULL);
        Track *joined = source_named_track(source, TRACK_COUNTER, text_of(name));
        if (!joined->samples.count)
            joined->unit = track->unit;
        move_samples(track, joined);
        g_hash_table_remove(source->track_index, &track->key);
        track_free(track);
    }
}
