#include "base/names.h"

#include <xxhash.h>

struct Names {
    GHashTable *ids;     /* Text * -> NameId; bytes that needed repair are an alias of the repair */
    GPtrArray *texts;    /* by id */
    GStringChunk *bytes; /* holds what the other two point at */
};

static guint hash_text(gconstpointer key) {
    const Text *text = key;
    return (guint)XXH3_64bits(text->at, text->size);
}

static gboolean equal_texts(gconstpointer a, gconstpointer b) {
    return text_equal(*(const Text *)a, *(const Text *)b);
}

Names *names_new(void) {
    Names *names = g_new(Names, 1);
    names->ids = g_hash_table_new_full(hash_text, equal_texts, g_free, NULL);
    names->texts = g_ptr_array_new();
    names->bytes = g_string_chunk_new(16384);
    g_ptr_array_add(names->texts, NULL);
    return names;
}

void names_free(Names *names) {
    if (!names)
        return;
    g_hash_table_unref(names->ids);
    g_ptr_array_unref(names->texts);
    g_string_chunk_free(names->bytes);
    g_free(names);
}

NameId names_find(const Names *names, Text text) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(names->ids, &text));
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
    g_hash_table_insert(names->ids, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(id));
    return id;
}

const char *names_text(const Names *names, NameId id) {
    return names->texts->pdata[id];
}

guint names_bound(const Names *names) {
    return names->texts->len;
}
