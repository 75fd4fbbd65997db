#include "stages/store/model/code_mappings.h"

struct CodeMappings {
    GPtrArray *all;  /* CodeMapping *, by id less 1 */
    GHashTable *ids; /* CodeMapping * -> its id */
};

static guint hash_mapping(gconstpointer key) {
    const CodeMapping *mapping = key;
    return (mapping->path * 31 + mapping->build_id) * 0x9e3779b1U +
           g_int64_hash(&mapping->file_offset);
}

static gboolean equal_mappings(gconstpointer a, gconstpointer b) {
    const CodeMapping *first = a;
    const CodeMapping *second = b;
    return first->path == second->path && first->build_id == second->build_id &&
           first->addresses == second->addresses && first->file_offset == second->file_offset;
}

CodeMappings *code_mappings_new(void) {
    CodeMappings *mappings = g_new(CodeMappings, 1);
    *mappings = (CodeMappings){g_ptr_array_new_with_free_func(g_free),
                               g_hash_table_new(hash_mapping, equal_mappings)};
    return mappings;
}

void code_mappings_free(CodeMappings *mappings) {
    g_hash_table_unref(mappings->ids);
    g_ptr_array_unref(mappings->all);
    g_free(mappings);
}

CodeMappingId code_mappings_intern(CodeMappings *mappings, CodeMapping mapping) {
    CodeMappingId id = GPOINTER_TO_UINT(g_hash_table_lookup(mappings->ids, &mapping));
    if (id)
        return id;
    CodeMapping *kept = g_memdup2(&mapping, sizeof mapping);
    g_ptr_array_add(mappings->all, kept);
    g_hash_table_insert(mappings->ids, kept, GUINT_TO_POINTER(mappings->all->len));
    return mappings->all->len;
}

const CodeMapping *code_mappings_at(const CodeMappings *mappings, CodeMappingId id) {
    return mappings->all->pdata[id - 1];
}

guint code_mappings_count(const CodeMappings *mappings) {
    return mappings->all->len;
}

NameId build_id_intern(Names *names, Text bytes) {
    g_autoptr(GString) hex = g_string_new(NULL);
    for (size_t i = 0; i < bytes.size; i++)
        g_string_append_printf(hex, "%02x", (guint8)bytes.at[i]);
    return strspn(hex->str, "0") == hex->len ? NAME_NONE : names_intern(names, text_of(hex->str));
}
