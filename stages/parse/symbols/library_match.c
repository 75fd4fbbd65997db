#include "stages/parse/symbols/library_match.h"

#include "stages/parse/input/scan.h"

enum { SMALL_PAGE = 4 << 10, LARGEST_PAGE = 64 << 10, MIN_TELLING_BYTES = 64 << 10 };

gboolean path_is_package(const char *path) {
    return g_str_has_suffix(path, ".apk") || g_str_has_suffix(path, ".hap");
}

/* perf.data has room for 20 bytes of an id, and pads a shorter one with zeros. */
static Text significant_part(const char *build_id) {
    Text id = {build_id, MIN(strlen(build_id), 40)};
    while (text_drop_suffix(&id, TEXT("00")))
        continue;
    return id;
}

static Text file_name(const char *path) {
    Text rest = text_of(path);
    Text name = text_take_last(&rest, '/');
    return text_take_last(&name, '!');
}

/* libx.so is also libx.so.dbg, libx.so.sym, libx.dbg.so, libx.sym.so and libx.so.debug. */
static Text library_name(const char *path) {
    static const char *const endings[] = {".debug", ".so", ".dbg", ".sym", ".so"};
    Text name = file_name(path);
    for (guint i = 0; i < G_N_ELEMENTS(endings); i++)
        text_drop_suffix(&name, text_of(endings[i]));
    return name;
}

/* The size of page at which the code takes just the mapping's size, or 0. */
static guint64 fitting_page(CodeSegment code, const WantedLibrary *wanted) {
    for (guint64 page = SMALL_PAGE; page <= LARGEST_PAGE; page *= 4)
        if (page <= MAX(code.alignment, SMALL_PAGE) && wanted->file_offset % page == 0 &&
            (code.address % page + code.size + page - 1) / page * page == wanted->size)
            return page;
    return 0;
}

/* A mapping that starts further in is a piece of the code, and its size tells nothing. */
static gboolean has_other_size(CodeSegment code, const WantedLibrary *wanted) {
    gboolean is_whole = strchr(wanted->path, '!') || !code.has_offset ||
                        code.offset / SMALL_PAGE == wanted->file_offset / SMALL_PAGE;
    return wanted->size && is_whole && !fitting_page(code, wanted);
}

/* A refusal is only set by a near miss. */
static gboolean is_wanted(const LibraryFile *file, const WantedLibrary *wanted,
                          const char **refusal) {
    if (wanted->build_id &&
        text_equal(significant_part(file->build_id), significant_part(wanted->build_id)))
        return TRUE;
    if (!wanted->build_id && path_is_package(wanted->path))
        return wanted->size >= MIN_TELLING_BYTES && fitting_page(file->code, wanted);
    if (!text_equal(library_name(file->shown), library_name(wanted->path)))
        return FALSE;
    if (wanted->build_id)
        *refusal = "the copy of this name has another build id";
    else if (has_other_size(file->code, wanted))
        *refusal = "the copy of this name has code of another size";
    else
        return TRUE;
    return FALSE;
}

LibraryMatch library_match(LibraryIndex *index, const WantedLibrary *wanted) {
    LibraryMatch match = {g_ptr_array_new(), "no unstripped copy was found"};
    const GPtrArray *files = index ? library_index_files(index) : NULL;
    for (guint i = 0; files && i < files->len; i++) {
        const LibraryFile *file = files->pdata[i];
        if (!is_wanted(file, wanted, &match.refusal))
            continue;
        const LibraryFile *first = match.copies->len ? match.copies->pdata[0] : file;
        if (!g_str_equal(file->build_id, first->build_id)) {
            g_ptr_array_set_size(match.copies, 0);
            match.refusal = "several builds fit, and the capture does not say which";
            break;
        }
        g_ptr_array_add(match.copies, (gpointer)file);
    }
    return match;
}

void library_match_clear(LibraryMatch *match) {
    g_ptr_array_unref(match->copies);
}

gint64 library_match_stamp(const LibraryMatch *match) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    guint64 stamp = 0;
    for (guint i = 0; i < match->copies->len; i++) {
        LibraryFile *file = match->copies->pdata[i];
        if (g_hash_table_add(seen, &file->head_hash))
            stamp += file->head_hash;
    }
    return (gint64)stamp;
}

CodeSegment library_match_code(const LibraryMatch *match) {
    CodeSegment code = {0};
    for (guint i = 0; i < match->copies->len && !code.has_offset; i++)
        code = ((const LibraryFile *)match->copies->pdata[i])->code;
    return code;
}

guint64 library_match_bias(const LibraryMatch *match, const WantedLibrary *wanted) {
    CodeSegment code = library_match_code(match);
    gboolean in_package = path_is_package(wanted->path);
    if (code.has_offset && !in_package)
        return code.address - code.offset;
    /* The code's offset is not known, but the loader maps it from the start of its first page. In a
     * file of its own, its offset and address differ by a multiple of its alignment. */
    guint64 step = in_package ? fitting_page(code, wanted) : code.alignment;
    step = MAX(step, SMALL_PAGE);
    return (code.address - wanted->file_offset) / step * step;
}
