#include "stages/parse/kernel/atrace_marker.h"

#include <xxhash.h>

#include "stages/parse/kernel/memory_events.h"
#include "stages/store/model/slices.h"
#include "stages/store/model/tracks.h"

typedef struct {
    Source *source;
    gint64 ts_ns;
    gint64 tid;
    gint64 pid;
} Marker;

/* Names can hold the separator, so a trailing field is cut from the right. */
static Text take_last_field(Text *fields) {
    const char *bar = text_find_last(*fields, '|');
    if (!bar)
        return TEXT("");
    Text last = text_between(bar + 1, text_end(*fields));
    *fields = text_between(fields->at, bar);
    return last;
}

static NameId intern(const Marker *marker, Text name) {
    return names_intern(marker->source->store->names, name);
}

static inline void note_kill(const Marker *marker, Text name) {
    if (G_UNLIKELY(text_starts(name, TEXT("lmk,"))))
        lmkd_read_name(marker->source, marker->ts_ns, name);
}

static void begin(const Marker *marker, Text name) {
    note_kill(marker, name);
    Task *task = source_task(marker->source, marker->tid);
    if (marker->pid > 0)
        task_guess_process(marker->source, task, marker->ts_ns, marker->pid);
    task_begin_slice(marker->source, task, marker->ts_ns, intern(marker, name), 0);
}

/* NAME|VALUE, to which Chrome adds |CATEGORY. */
static void count(const Marker *marker, Text fields) {
    for (int attempt = 0; attempt < 2; attempt++) {
        double value = 0;
        if (text_to_double(text_trim(take_last_field(&fields)), &value)) {
            Source *source = marker->source;
            lmkd_read_counter(source, marker->ts_ns, fields, value);
            track_add(marker->pid > 0
                          ? source_process_counter(source, source_task(source, marker->pid), fields)
                          : source_named_track(source, TRACK_COUNTER, fields),
                      marker->ts_ns, value);
            return;
        }
    }
}

/* Asynchronous sections can end on another thread, so they belong to the process's main one.
 * S and F carry NAME|COOKIE; G carries TRACK|NAME|COOKIE, and H TRACK|[NAME|]COOKIE. */
static void cross_threads(const Marker *marker, char kind, Text fields) {
    Text cookie = take_last_field(&fields);
    Text scope = kind == 'G' || kind == 'H' ? text_take_until(&fields, '|') : fields;
    gint64 key =
        (gint64)XXH3_64bits_withSeed(scope.at, scope.size, XXH3_64bits(cookie.at, cookie.size));
    Task *task = source_task(marker->source, marker->pid);
    if (kind == 'S' || kind == 'G')
        task_begin_async(marker->source, task, marker->ts_ns, intern(marker, fields), key);
    else
        task_end_async(marker->source, task, marker->ts_ns, key);
}

static void mark_instant(const Marker *marker, Text name) {
    note_kill(marker, name);
    task_add_slice(marker->source, source_task(marker->source, marker->tid),
                   (Slice){marker->ts_ns, 0, intern(marker, name), DEPTH_INSTANT});
}

void atrace_marker(Source *source, gint64 ts_ns, gint64 tid, Text text) {
    while (text.size && (text.at[text.size - 1] == '\n' || text.at[text.size - 1] == '\0'))
        text.size--;
    if (!text.size || (text.size > 1 && text.at[1] != '|'))
        return;
    char kind = text.at[0];
    if (kind == 'E') {
        task_end_slice(source, source_task(source, tid), ts_ns);
        return;
    }

    Marker marker = {source, ts_ns, tid};
    Text fields = text_after(text, MIN(text.size, 2));
    if (!text_take_int(&fields, &marker.pid) || !text_take(&fields, TEXT("|")))
        return;
    if (kind == 'B') {
        begin(&marker, fields);
    } else if (kind == 'C') {
        count(&marker, fields);
    } else if (kind == 'S' || kind == 'F' || kind == 'G' || kind == 'H') {
        cross_threads(&marker, kind, fields);
    } else if (kind == 'I' || kind == 'N') {
        if (kind == 'N')
            text_take_until(&fields, '|');
        mark_instant(&marker, fields);
    }
}

void atrace_fields(Source *source, gint64 ts_ns, gint64 tid, char kind, Text name, double value) {
    if (kind == 'B')
        begin(&(Marker){source, ts_ns, tid}, name);
    else if (kind == 'E')
        task_end_slice(source, source_task(source, tid), ts_ns);
    else if (kind == 'C')
        track_add(source_named_track(source, TRACK_COUNTER, name), ts_ns, value);
    else if (kind == 'I')
        mark_instant(&(Marker){source, ts_ns, tid}, name);
}
