#include "stages/parse/perfetto/callstacks.h"

#include "stages/parse/input/protobuf.h"
#include "stages/parse/samples/profiling.h"
#include "stages/parse/symbols/demangle.h"
#include "stages/parse/symbols/library_match.h"

enum { MAX_PATH_BYTES = 4096 };

/* What was made of an interned thing: its iid -> its id in the profile, plus 1. */
static GHashTable *known(PerfettoSequence *sequence, const char *key) {
    GHashTable *ids = g_datalist_get_data(&sequence->handler_state, key);
    if (!ids) {
        ids = g_hash_table_new(NULL, NULL);
        g_datalist_set_data_full(&sequence->handler_state, key, ids,
                                 (GDestroyNotify)g_hash_table_unref);
    }
    return ids;
}

static gboolean recall(GHashTable *ids, guint64 iid, guint32 *id) {
    gsize found = GPOINTER_TO_SIZE(g_hash_table_lookup(ids, GSIZE_TO_POINTER(iid)));
    if (found)
        *id = (guint32)(found - 1);
    return found != 0;
}

static void remember(GHashTable *ids, guint64 iid, guint32 id) {
    g_hash_table_insert(ids, GSIZE_TO_POINTER(iid), GSIZE_TO_POINTER((gsize)id + 1));
}

static GArray *list_ints(Text message, guint32 number) {
    GArray *values = g_array_new(FALSE, FALSE, sizeof(guint64));
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);)
        if (field.number == number)
            proto_append_ints(&field, values);
    return values;
}

static GString *read_path(const PerfettoSequence *sequence, Text mapping) {
    enum { PATH_STRING_IDS = 7 };
    g_autoptr(GArray) parts = list_ints(mapping, PATH_STRING_IDS);
    GString *path = g_string_new(NULL);
    for (guint i = 0; i < parts->len && path->len < MAX_PATH_BYTES; i++) {
        Text part = TEXT("");
        perfetto_interned_string(sequence, INTERNED_MAPPING_PATHS, g_array_index(parts, guint64, i),
                                 &part);
        if (part.size && part.at[0] != '/' && (i || part.at[0] != '['))
            g_string_append_c(path, '/');
        g_string_append_len(path, part.at, (gssize)MIN(part.size, MAX_PATH_BYTES));
    }
    return g_str_equal(path->str, "/kernel") ? g_string_assign(path, "[kernel.kallsyms]") : path;
}

static CodeMappingId read_mapping(const PerfettoSequence *sequence, Profile *profile,
                                  Text message) {
    enum { BUILD_ID = 2, START_OFFSET = 3, LOAD_BIAS = 6, EXACT_OFFSET = 8, MAX_ID_BYTES = 64 };
    Names *names = profile->source->store->names;
    g_autoptr(GString) path = read_path(sequence, message);
    ProtoFlat fields;
    if (!proto_flatten(message, EXACT_OFFSET, &fields) || !path->len)
        return CODE_MAPPING_NONE;
    Text id = TEXT("");
    perfetto_interned_string(sequence, INTERNED_BUILD_IDS, (guint64)fields.ints[BUILD_ID], &id);
    CodeMapping mapping = {names_intern(names, text_of(path->str)),
                           build_id_intern(names, (Text){id.at, MIN(id.size, MAX_ID_BYTES)}),
                           ADDRESS_VIRTUAL, (guint64)fields.ints[EXACT_OFFSET]};
    if (library_kind(text_of(path->str)) == CODE_KERNEL) {
        mapping.addresses = ADDRESS_RUNTIME;
    } else if (!fields.ints[LOAD_BIAS] && mapping.file_offset && !path_is_package(path->str)) {
        /* The unwinder adds the bias to an offset, and has 0 for one that it could not read. */
        mapping.addresses = ADDRESS_FILE_OFFSET;
        mapping.file_offset -= (guint64)fields.ints[START_OFFSET];
    }
    return code_mappings_intern(profile->mappings, mapping);
}

static CodeMappingId find_mapping(PerfettoSequence *sequence, Profile *profile, guint64 iid) {
    GHashTable *ids = known(sequence, "mappings");
    CodeMappingId id = CODE_MAPPING_NONE;
    Text message;
    if (!recall(ids, iid, &id) && perfetto_interned(sequence, INTERNED_MAPPINGS, iid, &message))
        remember(ids, iid, id = read_mapping(sequence, profile, message));
    return id;
}

static StackFrame read_frame(PerfettoSequence *sequence, Profile *profile, Text message) {
    enum { FUNCTION_NAME = 2, MAPPING = 3, RELATIVE_PC = 4 };
    Names *names = profile->source->store->names;
    ProtoFlat fields;
    proto_flatten(message, RELATIVE_PC, &fields);
    StackFrame frame = {.address = (guint64)fields.ints[RELATIVE_PC],
                        .mapping = find_mapping(sequence, profile, (guint64)fields.ints[MAPPING])};
    if (frame.mapping) {
        frame.relative_address = frame.address;
        frame.library = code_mappings_at(profile->mappings, frame.mapping)->path;
        Text path = text_of(names_text(names, frame.library));
        frame.kind = text_find(path, TEXT("jit-")) ? CODE_JIT : library_kind(path);
    }
    Text name = TEXT("");
    perfetto_interned_string(sequence, INTERNED_FUNCTION_NAMES, (guint64)fields.ints[FUNCTION_NAME],
                             &name);
    g_autofree char *symbol = text_to_utf8(name);
    frame.function = *symbol ? symbol_demangle(names, symbol) : NAME_NONE;
    return frame;
}

static gboolean find_frame(PerfettoSequence *sequence, Profile *profile, guint64 iid,
                           StackFrameId *id) {
    GHashTable *ids = known(sequence, "frames");
    Text message;
    if (recall(ids, iid, id))
        return TRUE;
    if (!perfetto_interned(sequence, INTERNED_FRAMES, iid, &message))
        return FALSE;
    remember(ids, iid, *id = profile_frame(profile, read_frame(sequence, profile, message)));
    return TRUE;
}

gboolean perfetto_callstack(PerfettoSequence *sequence, Profile *profile, guint64 iid,
                            StackId *stack) {
    enum { FRAME_IDS = 2 }; /* the outermost first */
    GHashTable *ids = known(sequence, "callstacks");
    Text message;
    if (recall(ids, iid, stack))
        return TRUE;
    if (!perfetto_interned(sequence, INTERNED_CALLSTACKS, iid, &message))
        return FALSE;
    g_autoptr(GArray) frames = list_ints(message, FRAME_IDS);
    StackId id = STACK_EMPTY;
    for (guint i = frames->len - profile_admit_depth(profile, frames->len); i < frames->len; i++) {
        StackFrameId frame = 0;
        if (!find_frame(sequence, profile, g_array_index(frames, guint64, i), &frame))
            return FALSE;
        id = profile_call(profile, id, frame);
    }
    remember(ids, iid, *stack = id);
    return TRUE;
}
