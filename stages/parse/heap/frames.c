#include "stages/parse/heap/frames.h"

#include <stdlib.h>

#include "base/order.h"
#include "stages/parse/samples/profiling.h"

typedef struct {
    guint64 start;
    guint64 end;
    guint64 offset;
    NameId library;
} Map;

typedef struct {
    guint64 address;
    NameId function;
    NameId library; /* NAME_NONE when it is not known */
} Frame;

struct HeapFrames {
    Names *names;
    GArray *maps;
    gboolean maps_sorted;
    GHashTable *known; /* a set of Frame *, by address */
};

HeapFrames *heap_frames_new(void) {
    HeapFrames *frames = g_new(HeapFrames, 1);
    *frames = (HeapFrames){names_new(), g_array_new(FALSE, FALSE, sizeof(Map)), FALSE,
                           g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    return frames;
}

void heap_frames_free(HeapFrames *frames) {
    names_free(frames->names);
    g_array_unref(frames->maps);
    g_hash_table_unref(frames->known);
    g_free(frames);
}

/* An app's folder changes with each install, so only the file's name is kept. */
static NameId library_of(HeapFrames *frames, Text path) {
    text_drop_suffix(&path, TEXT(" (deleted)"));
    Text file = text_take_last(&path, '/');
    file = text_take_last(&file, '!');
    return file.size ? names_intern(frames->names, file) : NAME_NONE;
}

gboolean heap_frames_add_map(HeapFrames *frames, Text line) {
    Map map;
    if (!text_take_hex(&line, &map.start) || !text_take(&line, TEXT("-")) ||
        !text_take_hex(&line, &map.end))
        return FALSE;
    text_take_word(&line); /* permissions */
    Text offset = text_take_word(&line);
    text_take_word(&line); /* device */
    if (!text_take_hex(&offset, &map.offset) || !text_take_word(&line).size)
        return FALSE;
    map.library = library_of(frames, text_trim(line));
    g_array_append_val(frames->maps, map);
    return TRUE;
}

static Frame *add_frame(HeapFrames *frames, guint64 address, NameId library, guint64 offset,
                        Text function) {
    Frame *frame = g_new(Frame, 1);
    *frame = (Frame){address, NAME_NONE, library};
    if (function.size) {
        frame->function = names_intern(frames->names, function);
    } else if (library) {
        frame->function =
            name_by_offset(frames->names, text_of(names_text(frames->names, library)), offset);
    } else {
        g_autofree char *hex = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address);
        frame->function = names_intern(frames->names, text_of(hex));
    }
    g_hash_table_add(frames->known, frame);
    return frame;
}

/* A function's name is not escaped, so it ends only at `" OFFSET}` before a group or the end. */
static gboolean take_function(Text *groups, Text *function) {
    const char *quote = NULL;
    for (Text rest = *groups; (quote = text_find(rest, TEXT("\" ")));) {
        rest = text_between(quote + 2, text_end(*groups));
        guint64 offset = 0;
        if (!text_take_hex(&rest, &offset) || !text_take(&rest, TEXT("}")))
            continue;
        text_skip_blanks(&rest);
        if (!rest.size || text_starts(rest, TEXT("{\""))) {
            *function = text_between(groups->at, quote);
            *groups = rest;
            return TRUE;
        }
    }
    return FALSE;
}

gboolean heap_frames_add_info(HeapFrames *frames, Text groups, const guint64 *addresses,
                              guint count) {
    text_skip_blanks(&groups);
    for (guint i = 0; i < count && groups.size; i++) {
        if (!text_take(&groups, TEXT("{\"")))
            return FALSE;
        Text path = text_take_until(&groups, '"');
        guint64 offset = 0;
        Text function;
        text_skip_blanks(&groups);
        if (!text_take_hex(&groups, &offset) || !text_take(&groups, TEXT(" \"")) ||
            !take_function(&groups, &function))
            return FALSE;
        if (path.size && !g_hash_table_contains(frames->known, &addresses[i]))
            add_frame(frames, addresses[i], library_of(frames, path), offset, function);
    }
    return TRUE;
}

static int by_start(gconstpointer a, gconstpointer b) {
    return ORDER(((const Map *)a)->start, ((const Map *)b)->start);
}

static int place_in_map(gconstpointer address, gconstpointer data) {
    const Map *map = data;
    return *(const guint64 *)address < map->start ? -1 : *(const guint64 *)address >= map->end;
}

static const Frame *frame_at(HeapFrames *frames, guint64 address) {
    const Frame *frame = g_hash_table_lookup(frames->known, &address);
    if (frame)
        return frame;
    GArray *maps = frames->maps;
    if (!frames->maps_sorted)
        g_array_sort(maps, by_start);
    frames->maps_sorted = TRUE;
    const Map *map =
        maps->len ? bsearch(&address, maps->data, maps->len, sizeof(Map), place_in_map) : NULL;
    return add_frame(frames, address, map ? map->library : NAME_NONE,
                     map ? address - map->start + map->offset : 0, TEXT(""));
}

static gboolean is_allocator(const char *library) {
    static const char *const names[] = {"libc.so",          "libc_malloc_debug.so", "libc++.so",
                                        "libc++_shared.so", "libstdc++.so",         NULL};
    return g_strv_contains(names, library);
}

const char *heap_frames_describe(HeapFrames *frames, const guint64 *addresses, guint count,
                                 GString *names) {
    const char *holder = NULL;
    g_string_assign(names, count ? "" : HEAP_UNKNOWN);
    for (guint i = 0; i < count; i++) {
        const Frame *frame = frame_at(frames, addresses[i]);
        const char *library =
            frame->library ? names_text(frames->names, frame->library) : HEAP_UNKNOWN;
        if (!holder || (is_allocator(holder) && !is_allocator(library)))
            holder = library;
        g_string_append(g_string_append(names, i ? "\n" : ""),
                        names_text(frames->names, frame->function));
    }
    return holder ? holder : HEAP_UNKNOWN;
}
