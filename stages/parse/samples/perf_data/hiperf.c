#include "stages/parse/samples/perf_data/hiperf.h"

struct HiperfStacks {
    GHashTable *nodes; /* pid and index -> the node */
    GArray *addresses;
};

enum { ADDRESS_BITS = 40, INDEX_BITS = 23 };

static Text take_string(Fields *fields) {
    Text sized = fields_take(fields, fields_u32(fields));
    return text_take_until(&sized, '\0');
}

/* The numbers above 1 have changed between versions, but only an ELF file has an address. */
static DsoType type_of(guint32 type, guint64 code_address, Text path) {
    if (type <= DSO_MODULE)
        return type == DSO_KERNEL && !text_starts(path, TEXT("[kernel.")) ? DSO_SYMBOL_MAP
                                                                          : (DsoType)type;
    if (code_address != G_MAXUINT64)
        return DSO_ELF;
    enum { KERNEL_THREAD = 2 };
    return type == KERNEL_THREAD && !text_starts(path, TEXT("/")) ? DSO_SYMBOL_MAP : DSO_UNKNOWN;
}

static void read_file(Symbols *symbols, Names *names, Fields *fields) {
    Text path = take_string(fields);
    guint32 type = fields_u32(fields);
    guint64 code_address = fields_u64(fields);
    guint64 code_offset = fields_u64(fields);
    g_autofree char *build_id = text_to_utf8(take_string(fields));
    Dso *dso = symbols_dso(symbols, path);
    dso->type = type_of(type, code_address, path);
    dso->build_id = *build_id ? names_intern(names, text_of(build_id)) : NAME_NONE;
    if (dso->type == DSO_ELF) {
        dso->min_vaddr = code_address;
        dso->min_vaddr_offset = code_offset;
        dso->has_offset = TRUE;
    }
    for (guint32 count = fields_u32(fields); count && !fields->broken; count--) {
        guint64 address = fields_u64(fields);
        guint32 size = fields_u32(fields);
        /* One with no size lasts until the next. */
        symbols_add(symbols, dso, address, size ? size : G_MAXUINT32, take_string(fields));
    }
}

gboolean hiperf_read_symbols(Symbols *symbols, Names *names, Text section) {
    Fields fields = {section};
    for (guint32 count = fields_u32(&fields); count && !fields.broken; count--)
        read_file(symbols, names, &fields);
    return !fields.broken;
}

static guint hash_key(gconstpointer key) {
    return (guint)(GPOINTER_TO_SIZE(key) * 0x9e3779b97f4a7c15U >> 32);
}

static gpointer key_of(guint32 pid, guint32 index) {
    return GSIZE_TO_POINTER((guint64)pid << 32 | index);
}

HiperfStacks *hiperf_stacks_new(void) {
    HiperfStacks *stacks = g_new(HiperfStacks, 1);
    *stacks = (HiperfStacks){g_hash_table_new(hash_key, NULL),
                             g_array_sized_new(FALSE, FALSE, sizeof(guint64), 1)};
    return stacks;
}

void hiperf_stacks_free(HiperfStacks *stacks) {
    g_hash_table_unref(stacks->nodes);
    g_array_unref(stacks->addresses);
    g_free(stacks);
}

gboolean hiperf_read_stacks(HiperfStacks *stacks, Text section) {
    Fields fields = {section};
    for (guint32 tables = fields_u32(&fields); tables && !fields.broken; tables--) {
        guint32 pid = fields_u32(&fields);
        fields_u32(&fields); /* the size of the table in memory */
        for (guint32 count = fields_u32(&fields); count && !fields.broken; count--) {
            gpointer key = key_of(pid, fields_u32(&fields));
            g_hash_table_insert(stacks->nodes, key, GSIZE_TO_POINTER(fields_u64(&fields)));
        }
    }
    return !fields.broken;
}

/* An id has a node's index, then the depth. A node has the low bits of an address, its caller's
 * index, and a bit that stands for all the high bits. */
gboolean hiperf_stack(HiperfStacks *stacks, gint32 pid, guint64 id, Text *addresses) {
    const guint64 high_bits = G_MAXUINT64 << ADDRESS_BITS;
    const guint32 index_mask = (1U << INDEX_BITS) - 1;
    GArray *chain = g_array_set_size(stacks->addresses, 0);
    guint64 depth = MIN(id >> INDEX_BITS, MAX_STACK_DEPTH + 1);
    for (guint32 index = id & index_mask; index && chain->len < depth;) {
        gpointer found = NULL;
        if (!g_hash_table_lookup_extended(stacks->nodes, key_of((guint32)pid, index), NULL, &found))
            return FALSE;
        guint64 node = GPOINTER_TO_SIZE(found);
        guint64 address = GUINT64_TO_LE(node >> 63 ? node | high_bits : node & ~high_bits);
        g_array_append_val(chain, address);
        index = node >> ADDRESS_BITS & index_mask;
    }
    *addresses = (Text){chain->data, chain->len * sizeof(guint64)};
    return TRUE;
}
