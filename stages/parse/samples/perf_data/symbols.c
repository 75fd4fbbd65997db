#include "stages/parse/samples/perf_data/symbols.h"

#include "base/order.h"
#include "stages/parse/input/protobuf.h"
#include "stages/parse/samples/fields.h"
#include "stages/parse/samples/profiling.h"
#include "stages/parse/symbols/demangle.h"

#define KERNEL TEXT("[kernel.kallsyms]")

typedef struct {
    guint64 vaddr;
    guint64 size;
    const char *mangled;
    NameId name; /* NAME_NONE until a sample needs it */
} Symbol;

struct Symbols {
    Names *names;
    Names *paths;
    GPtrArray *dsos;   /* Dso *, by the id of its path, less 1 */
    GHashTable *homes; /* a Java method's name -> its dex file's Dso * */
    GStringChunk *texts;
    gboolean has_any;
};

static void dso_free(gpointer data) {
    g_array_unref(((Dso *)data)->symbols);
    g_free(data);
}

Symbols *symbols_new(Names *names) {
    Symbols *symbols = g_new(Symbols, 1);
    *symbols = (Symbols){names, names_new(), g_ptr_array_new_with_free_func(dso_free),
                         g_hash_table_new(g_str_hash, g_str_equal), g_string_chunk_new(65536)};
    return symbols;
}

void symbols_free(Symbols *symbols) {
    names_free(symbols->paths);
    g_ptr_array_unref(symbols->dsos);
    g_hash_table_unref(symbols->homes);
    g_string_chunk_free(symbols->texts);
    g_free(symbols);
}

/* JIT code lies in temporary files, whose names differ from run to run. */
static Text shown_name(Text path) {
    if (text_find(path, TEXT("_jit_app_cache")))
        return TEXT("[JIT app cache]");
    if (text_find(path, TEXT("_jit_zygote_cache")))
        return TEXT("[JIT zygote cache]");
    return text_find(path, TEXT("/TemporaryFile-")) ? TEXT("[JIT cache]") : path;
}

Dso *symbols_dso(Symbols *symbols, Text path) {
    gboolean is_kernel = text_starts(path, KERNEL);
    path = is_kernel ? KERNEL : path;
    NameId id = names_intern(symbols->paths, path);
    if (id > symbols->dsos->len) {
        Dso *dso = g_new(Dso, 1);
        *dso = (Dso){
            .library = names_intern(symbols->names, shown_name(path)),
            .type = is_kernel ? DSO_KERNEL : DSO_UNKNOWN,
            .kind = library_kind(shown_name(path)),
            .is_art = text_ends(path, TEXT("/libart.so")) || text_ends(path, TEXT("/libartd.so")),
            .symbols = g_array_new(FALSE, FALSE, sizeof(Symbol)),
        };
        g_ptr_array_add(symbols->dsos, dso);
    }
    return symbols->dsos->pdata[id - 1];
}

Dso *symbols_kernel(Symbols *symbols) {
    return symbols_dso(symbols, KERNEL);
}

static Dso *define_dso(Symbols *symbols, Text path, guint64 type, guint64 min_vaddr) {
    Dso *dso = symbols_dso(symbols, path);
    dso->type = (DsoType)MIN(type, DSO_UNKNOWN);
    dso->min_vaddr = min_vaddr;
    if (dso->type == DSO_DEX)
        dso->kind = CODE_INTERPRETED;
    return dso;
}

void symbols_add(Symbols *symbols, Dso *dso, guint64 vaddr, guint64 size, Text name) {
    char *kept = g_string_chunk_insert_len(symbols->texts, name.at, (gssize)name.size);
    Symbol symbol = {vaddr, size, kept};
    g_array_append_val(dso->symbols, symbol);
    dso->sorted = FALSE;
    symbols->has_any = TRUE;
    if (dso->type == DSO_DEX && !g_hash_table_contains(symbols->homes, kept))
        g_hash_table_insert(symbols->homes, kept, dso);
}

gboolean symbols_read_file(Symbols *symbols, Text entry) {
    Fields fields = {entry};
    Text path = fields_string(&fields);
    guint32 type = fields_u32(&fields);
    Dso *dso = define_dso(symbols, path, type, fields_u64(&fields));
    for (guint32 count = fields_u32(&fields); count && !fields.broken; count--) {
        guint64 vaddr = fields_u64(&fields);
        guint32 size = fields_u32(&fields);
        symbols_add(symbols, dso, vaddr, size, fields_string(&fields));
    }
    dso->has_offset = (type == DSO_ELF || type == DSO_MODULE) && fields.rest.size;
    if (dso->has_offset)
        dso->min_vaddr_offset = fields_u64(&fields);
    return !fields.broken;
}

gboolean symbols_read_file2(Symbols *symbols, Text entry) {
    enum { SYMBOL = 4, ELF = 6, MODULE = 7 };
    ProtoFlat flat;
    if (!proto_flatten(entry, 3, &flat))
        return FALSE;
    Dso *dso = define_dso(symbols, flat.texts[1], (guint64)flat.ints[2], (guint64)flat.ints[3]);
    ProtoField field;
    for (Proto proto = proto_open(entry); proto_next(&proto, &field);) {
        if (field.number != SYMBOL && field.number != ELF && field.number != MODULE)
            continue;
        if (!proto_flatten(field.bytes, 3, &flat))
            return FALSE;
        if (field.number == SYMBOL) {
            symbols_add(symbols, dso, (guint64)flat.ints[1], (guint64)flat.ints[2], flat.texts[3]);
        } else {
            dso->min_vaddr_offset = (guint64)flat.ints[1];
            dso->has_offset = TRUE;
        }
    }
    return TRUE;
}

gboolean symbols_read_build_ids(Symbols *symbols, Text section) {
    enum { HEADER_BYTES = 8, MISC_HAS_SIZE = 1 << 15 };
    for (Fields list = {section}; list.rest.size;) {
        fields_u32(&list);
        guint misc = fields_u16(&list);
        guint entry_size = fields_u16(&list);
        Fields entry = {fields_take(&list, MAX(entry_size, HEADER_BYTES) - HEADER_BYTES)};
        fields_u32(&entry);
        Text id = fields_take(&entry, MAX_BUILD_ID_BYTES);
        size_t size = fields_u32(&entry) & 0xff;
        if (list.broken || entry.broken)
            return FALSE;
        if (misc & MISC_HAS_SIZE)
            id.size = MIN(id.size, size);
        symbols_dso(symbols, fields_string(&entry))->build_id = build_id_intern(symbols->names, id);
    }
    return TRUE;
}

void symbols_read_kallsyms(Symbols *symbols, Text text) {
    Dso *kernel = symbols_kernel(symbols);
    if (kernel->symbols->len)
        return;
    while (text.size) {
        Text line = text_take_until(&text, '\n');
        guint64 vaddr = 0;
        if (!text_take_hex(&line, &vaddr) || !vaddr)
            continue;
        Text type = text_take_word(&line);
        /* The list has no sizes: a function lasts until the next. */
        if (type.size == 1 && text_find(TEXT("TtWw"), type))
            symbols_add(symbols, kernel, vaddr, G_MAXUINT32, text_take_word(&line));
    }
}

gboolean symbols_are_empty(const Symbols *symbols) {
    return !symbols->has_any;
}

static int by_address(gconstpointer a, gconstpointer b) {
    return ORDER(((const Symbol *)a)->vaddr, ((const Symbol *)b)->vaddr);
}

NameId symbols_find(Symbols *symbols, Dso *dso, guint64 vaddr) {
    if (!dso->sorted)
        g_array_sort(dso->symbols, by_address);
    dso->sorted = TRUE;
    guint low = 0;
    guint high = dso->symbols->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(dso->symbols, Symbol, middle).vaddr <= vaddr)
            low = middle + 1;
        else
            high = middle;
    }
    Symbol *symbol = low ? &g_array_index(dso->symbols, Symbol, low - 1) : NULL;
    if (!symbol || vaddr - symbol->vaddr >= symbol->size)
        return NAME_NONE;
    if (!symbol->name)
        symbol->name = symbol_demangle(symbols->names, symbol->mangled);
    return symbol->name;
}

NameId symbols_home_of(const Symbols *symbols, NameId method) {
    const Dso *dex = g_hash_table_lookup(symbols->homes, names_text(symbols->names, method));
    return dex ? dex->library : NAME_NONE;
}
