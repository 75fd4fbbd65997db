#include "stages/parse/heap/frames.h"

#include "stages/parse/heap/process_maps.h"
#include "stages/parse/samples/profiling.h"
#include "stages/parse/symbols/library_names.h"
#include "stages/store/model/heap_dumps.h"

typedef struct {
    HeapUnnamed unnamed;
    guint counted_for; /* the last backtrace */
} FileTally;

typedef struct {
    StackFrame frame; /* first, so that a Frame * is a StackFrame * */
    guint index;
    NameId path;
    gboolean from_info;
} Frame;

struct HeapFrames {
    Source *source;
    Names *names;
    ProcessMaps *maps;
    GPtrArray *all;      /* Frame * */
    GHashTable *known;   /* an address -> its Frame * */
    GPtrArray *inlined;  /* from library_names_apply() */
    GHashTable *tallies; /* the NameId of a path -> FileTally * */
    guint described;
};

HeapFrames *heap_frames_new(Source *source) {
    HeapFrames *frames = g_new(HeapFrames, 1);
    *frames = (HeapFrames){source,
                           source->store->names,
                           process_maps_new(),
                           g_ptr_array_new_with_free_func(g_free),
                           g_hash_table_new(g_int64_hash, g_int64_equal),
                           .tallies = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return frames;
}

void heap_frames_free(HeapFrames *frames) {
    process_maps_free(frames->maps);
    g_hash_table_unref(frames->known);
    g_ptr_array_unref(frames->all);
    g_clear_pointer(&frames->inlined, g_ptr_array_unref);
    g_hash_table_unref(frames->tallies);
    g_free(frames);
}

gboolean heap_frames_add_map(HeapFrames *frames, Text line) {
    return process_maps_add(frames->maps, line);
}

/* An app's folder changes with each install, so a library goes by its file's name. */
static Frame *add_frame(HeapFrames *frames, guint64 address, Text path, guint64 offset) {
    text_drop_suffix(&path, TEXT(" (deleted)"));
    Text folder = path;
    Text file = text_take_last(&folder, '/');
    file = text_take_last(&file, '!');
    Frame *frame = g_new(Frame, 1);
    *frame = (Frame){{.address = address, .relative_address = offset}, frames->all->len};
    if (file.size) {
        frame->frame.library = names_intern(frames->names, file);
        frame->frame.kind = library_kind(path);
        frame->path = names_intern(frames->names, path);
    }
    g_ptr_array_add(frames->all, frame);
    g_hash_table_insert(frames->known, &frame->frame.address, frame);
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
        if (!path.size || g_hash_table_contains(frames->known, &addresses[i]))
            continue;
        Frame *frame = add_frame(frames, addresses[i], path, offset);
        frame->from_info = TRUE;
        frame->frame.function = function.size ? names_intern(frames->names, function) : NAME_NONE;
    }
    return TRUE;
}

void heap_frames_add_backtrace(HeapFrames *frames, const guint64 *addresses, guint count) {
    for (guint i = 0; i < count; i++) {
        if (g_hash_table_contains(frames->known, &addresses[i]))
            continue;
        const ProcessMap *map = process_maps_find(frames->maps, addresses[i]);
        add_frame(frames, addresses[i], text_of(map ? map->path : ""),
                  map ? addresses[i] - map->start + map->offset : 0);
    }
}

static NameId name_without_symbol(Names *names, const StackFrame *frame) {
    if (frame->library)
        return name_by_offset(names, text_of(names_text(names, frame->library)),
                              frame->relative_address);
    g_autofree char *hex = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", frame->address);
    return names_intern(names, text_of(hex));
}

void heap_frames_name(HeapFrames *frames, LibraryIndex *libraries) {
    CodeMappings *mappings = code_mappings_new();
    for (guint i = 0; i < frames->all->len; i++) {
        Frame *frame = frames->all->pdata[i];
        const ProcessMap *map = process_maps_find(frames->maps, frame->frame.address);
        CodeMapping mapping = {frame->path, NAME_NONE,
                               frame->from_info ? ADDRESS_VIRTUAL : ADDRESS_FILE_OFFSET,
                               map ? map->offset : 0, map ? map->end - map->start : 0};
        if (frame->path)
            frame->frame.mapping = code_mappings_intern(mappings, mapping);
    }
    frames->inlined = library_names_apply(frames->source, libraries, mappings, frames->all);
    code_mappings_free(mappings);
    for (guint i = 0; i < frames->all->len; i++) {
        StackFrame *frame = frames->all->pdata[i];
        frame->lacks_symbol = !frame->function && frame->library;
        if (!frame->function)
            frame->function = name_without_symbol(frames->names, frame);
    }
}

static gboolean is_allocator(const char *library) {
    static const char *const names[] = {"libc.so",          "libc_malloc_debug.so", "libc++.so",
                                        "libc++_shared.so", "libstdc++.so",         NULL};
    return g_strv_contains(names, library);
}

static FileTally *tally_of(HeapFrames *frames, const Frame *frame) {
    FileTally *tally = g_hash_table_lookup(frames->tallies, GUINT_TO_POINTER(frame->path));
    if (!tally) {
        tally = g_new0(FileTally, 1);
        tally->unnamed.path = names_text(frames->names, frame->path);
        g_hash_table_insert(frames->tallies, GUINT_TO_POINTER(frame->path), tally);
    }
    return tally;
}

static const char *library_of(const HeapFrames *frames, const Frame *frame) {
    return frame && frame->frame.library ? names_text(frames->names, frame->frame.library)
                                         : HEAP_UNKNOWN;
}

static void append_names(const HeapFrames *frames, const Frame *frame, GString *names) {
    const GArray *inlined = frames->inlined->pdata[frame->index];
    for (guint i = inlined ? inlined->len : 0; i-- > 0;)
        g_string_append_printf(names, "%s\n",
                               names_text(frames->names, g_array_index(inlined, NameId, i)));
    g_string_append(names, names_text(frames->names, frame->frame.function));
}

const char *heap_frames_describe(HeapFrames *frames, const guint64 *addresses, guint count,
                                 gint64 bytes, GString *names) {
    const Frame *holder = NULL;
    frames->described++;
    g_string_assign(names, count ? "" : HEAP_UNKNOWN);
    for (guint i = 0; i < count; i++) {
        const Frame *frame = g_hash_table_lookup(frames->known, &addresses[i]);
        if (!holder ||
            (is_allocator(library_of(frames, holder)) && !is_allocator(library_of(frames, frame))))
            holder = frame;
        append_names(frames, frame, g_string_append(names, i ? "\n" : ""));
        FileTally *tally = frame->frame.lacks_symbol ? tally_of(frames, frame) : NULL;
        if (tally && tally->counted_for != frames->described) {
            tally->counted_for = frames->described;
            tally->unnamed.bytes += bytes;
        }
    }
    if (holder && holder->frame.lacks_symbol)
        tally_of(frames, holder)->unnamed.held += bytes;
    return library_of(frames, holder);
}

void heap_frames_save_unnamed(const HeapFrames *frames, gint64 dump) {
    GHashTableIter tallies;
    g_hash_table_iter_init(&tallies, frames->tallies);
    for (gpointer tally; g_hash_table_iter_next(&tallies, NULL, &tally);)
        source_add_heap_unnamed(frames->source, dump, &((const FileTally *)tally)->unnamed);
}
