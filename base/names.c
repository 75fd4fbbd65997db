#include "base/names.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Bytes that needed repair have a slot of their own, with the id of the repair. */
typedef struct {
    const char *at; /* NULL in a free slot */
    guint32 size;
    NameId id;
} Slot;

/* Parsers look up a name for most events, and a GHashTable makes three calls for each. */
struct Names {
    Slot *slots;       /* a name is in the first free one from its hash on */
    size_t slot_count; /* a power of two */
    size_t used;
    GPtrArray *texts;    /* by id */
    GStringChunk *bytes; /* holds what the other two point at */
};

Names *names_new(void) {
    enum { FIRST_SLOTS = 64 };
    Names *names = g_new(Names, 1);
    *names = (Names){g_new0(Slot, FIRST_SLOTS), FIRST_SLOTS, 0, g_ptr_array_new(),
                     g_string_chunk_new(16384)};
    g_ptr_array_add(names->texts, NULL);
    return names;
}

void names_free(Names *names) {
    if (!names)
        return;
    g_free(names->slots);
    g_ptr_array_unref(names->texts);
    g_string_chunk_free(names->bytes);
    g_free(names);
}

/* The text's own, or the free one that it would get. */
static Slot *slot_of(const Names *names, Text text) {
    for (size_t at = XXH3_64bits(text.at, text.size);; at++) {
        Slot *slot = &names->slots[at & (names->slot_count - 1)];
        if (!slot->at || text_equal((Text){slot->at, slot->size}, text))
            return slot;
    }
}

static void add_slot(Names *names, Text text, NameId id) {
    *slot_of(names, text) = (Slot){text.at, text.size, id};
    if (++names->used <= names->slot_count / 2)
        return;
    g_autofree Slot *old = names->slots;
    size_t old_count = names->slot_count;
    names->slot_count *= 2;
    names->slots = g_new0(Slot, names->slot_count);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].at)
            *slot_of(names, (Text){old[i].at, old[i].size}) = old[i];
}

NameId names_find(const Names *names, Text text) {
    return slot_of(names, text)->id;
}

NameId names_intern(Names *names, Text text) {
    NameId id = names_find(names, text);
    if (id != NAME_NONE)
        return id;

    char *copy =
        g_string_chunk_insert_len(names->bytes, text.size ? text.at : "", (gssize)text.size);
    Text key = {copy, text.size};
    if (g_utf8_validate_len(key.at, key.size, NULL)) {
        id = names->texts->len;
        g_ptr_array_add(names->texts, copy);
    } else {
        g_autofree char *repaired = text_to_utf8(key);
        id = names_intern(names, text_of(repaired));
    }
    add_slot(names, key, id);
    return id;
}

const char *names_text(const Names *names, NameId id) {
    return names->texts->pdata[id];
}

guint names_bound(const Names *names) {
    return names->texts->len;
}
