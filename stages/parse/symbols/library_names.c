#include "stages/parse/symbols/library_names.h"

#include "base/order.h"
#include "stages/parse/symbols/library_match.h"
#include "stages/parse/symbols/library_reader.h"
#include "stages/store/model/symbol_searches.h"

typedef struct {
    Source *source;
    LibraryIndex *index;
    const GPtrArray *frames;
    GPtrArray *inlined;
} Naming;

typedef struct {
    guint64 address; /* relative, and then as the library's symbols count */
    guint frame;
} Use;

static int by_address(gconstpointer a, gconstpointer b) {
    return ORDER(((const Use *)a)->address, ((const Use *)b)->address);
}

static void array_free(gpointer array) {
    if (array)
        g_array_unref(array);
}

static StackFrame *frame_of(const Naming *naming, const GArray *uses, guint i) {
    return naming->frames->pdata[g_array_index(uses, Use, i).frame];
}

static GArray *place_uses(GArray *uses, guint64 bias) {
    for (guint i = 0; i < uses->len; i++)
        g_array_index(uses, Use, i).address += bias;
    g_array_sort(uses, by_address);
    GArray *addresses = g_array_sized_new(FALSE, FALSE, sizeof(guint64), uses->len);
    for (guint i = 0; i < uses->len; i++)
        g_array_append_val(addresses, g_array_index(uses, Use, i).address);
    return addresses;
}

/* The answer of the copy that tells most. A damaged one is reported, and the next is tried. */
static LibraryAnswer *ask_copies(const Naming *naming, const LibraryMatch *match,
                                 const GArray *addresses, SymbolSearch *search) {
    LibraryAnswer *best = NULL;
    for (guint i = 0; i < match->copies->len && !(best && best->detail == DETAIL_INLINING); i++) {
        const LibraryFile *file = match->copies->pdata[i];
        g_autoptr(GError) error = NULL;
        g_autoptr(LibraryAnswer) answer =
            library_read(file, addresses, naming->source->store->names, &error);
        if (!answer) {
            g_autofree char *problem = g_strdup_printf("%s: %s", file->shown, error->message);
            library_index_warn(naming->index, problem);
            search->met_damage = TRUE;
        } else if (!best || answer->detail > best->detail) {
            g_clear_pointer(&best, library_answer_free);
            best = g_steal_pointer(&answer);
            search->file = file->shown;
        }
    }
    return best;
}

/* For a library that no build id vouches for. One function can have several names, so a few of the
 * capture's own may differ. */
static gboolean is_contradicted(const Naming *naming, const GArray *uses, CodeSegment code,
                                const LibraryAnswer *answer) {
    guint compared = 0;
    guint different = 0;
    for (guint i = 0; i < uses->len; i++) {
        if (g_array_index(uses, Use, i).address - code.address >= code.size)
            return TRUE;
        NameId own = frame_of(naming, uses, i)->function;
        const GArray *functions = answer->functions->pdata[i];
        if (own && functions->len) {
            compared++;
            different += own != g_array_index(functions, NameId, 0);
        }
    }
    return different * 4 > compared;
}

static void take_names(const Naming *naming, const GArray *uses, const LibraryAnswer *answer) {
    for (guint i = 0; i < uses->len; i++) {
        GArray *functions = answer->functions->pdata[i];
        StackFrame *frame = frame_of(naming, uses, i);
        if (functions->len && !frame->function)
            frame->function = g_array_index(functions, NameId, 0);
        if (functions->len > 1)
            naming->inlined->pdata[g_array_index(uses, Use, i).frame] =
                g_array_ref(g_array_remove_index(functions, 0));
    }
}

/* Returns the outcome in words. */
static const char *use_match(const Naming *naming, const LibraryMatch *match, GArray *uses,
                             guint64 bias, SymbolSearch *search) {
    g_autoptr(GArray) addresses = place_uses(uses, bias);
    g_autoptr(LibraryAnswer) answer = ask_copies(naming, match, addresses, search);
    if (!answer)
        return "its copy is damaged";
    if (!search->build_id && is_contradicted(naming, uses, library_match_code(match), answer)) {
        search->file = NULL;
        return "its copy does not fit the capture's addresses";
    }
    take_names(naming, uses, answer);
    if (answer->detail == DETAIL_EXPORTS)
        return search->met_damage ? "its copy is damaged" : "its copy is stripped too";
    if (search->build_id)
        return "found by build id";
    return path_is_package(search->path) ? "found by size alone, as the capture has no build id"
                                         : "found by name, as the capture has no build id";
}

static void name_mapping(const Naming *naming, const CodeMapping *mapping, GArray *uses) {
    const Names *names = naming->source->store->names;
    WantedLibrary wanted = {names_text(names, mapping->path), names_text(names, mapping->build_id),
                            mapping->file_offset, mapping->size};
    if (!wanted.path || mapping->addresses == ADDRESS_RUNTIME)
        return;
    g_auto(LibraryMatch) match = library_match(naming->index, &wanted);
    SymbolSearch search = {wanted.path,
                           wanted.build_id,
                           wanted.file_offset,
                           wanted.size,
                           library_match_stamp(&match),
                           .outcome = match.refusal};
    if (match.copies->len)
        search.outcome = use_match(
            naming, &match, uses,
            mapping->addresses == ADDRESS_VIRTUAL ? 0 : library_match_bias(&match, &wanted),
            &search);
    source_add_symbol_search(naming->source, &search);
}

GPtrArray *library_names_apply(Source *source, LibraryIndex *index, const CodeMappings *mappings,
                               const GPtrArray *frames) {
    Naming naming = {source, index, frames, g_ptr_array_new_with_free_func(array_free)};
    g_ptr_array_set_size(naming.inlined, (int)frames->len);
    g_autoptr(GPtrArray) uses = g_ptr_array_new_with_free_func(array_free);
    g_ptr_array_set_size(uses, (int)code_mappings_count(mappings) + 1);
    for (guint i = 0; i < frames->len; i++) {
        const StackFrame *frame = frames->pdata[i];
        if (!frame->mapping || frame->kind != CODE_NATIVE)
            continue;
        if (!uses->pdata[frame->mapping])
            uses->pdata[frame->mapping] = g_array_new(FALSE, FALSE, sizeof(Use));
        g_array_append_vals(uses->pdata[frame->mapping], &(Use){frame->relative_address, i}, 1);
    }
    for (CodeMappingId id = 1; id < uses->len; id++)
        if (uses->pdata[id])
            name_mapping(&naming, code_mappings_at(mappings, id), uses->pdata[id]);
    return naming.inlined;
}

gboolean library_names_are_current(Database *database, LibraryIndex *index) {
    g_autoptr(Query) rows =
        database_query(database, "SELECT DISTINCT path, build_id, file_offset, size, stamp"
                                 " FROM symbol_search");
    while (database_next(database, rows)) {
        WantedLibrary wanted = {query_text(rows, 0), query_text(rows, 1),
                                (guint64)sqlite3_column_int64(rows, 2),
                                (guint64)sqlite3_column_int64(rows, 3)};
        g_auto(LibraryMatch) match = library_match(index, &wanted);
        if (sqlite3_column_type(rows, 4) == SQLITE_NULL ||
            sqlite3_column_int64(rows, 4) != library_match_stamp(&match))
            return FALSE;
    }
    return TRUE;
}
