#include "stages/parse/symbols/library_file.h"

#include <xxhash.h>

#include "base/error.h"
#include "stages/parse/input/container.h"

#define LIBRARY "(isstttttb)"

/* Linkers put the build id right after the headers, so no more of a library is unpacked. */
enum { HEAD_BYTES = 256 << 10 };

typedef struct {
    GVariantBuilder libraries;
    GVariantBuilder problems;
} Listing;

void library_file_free(LibraryFile *file) {
    g_free(file->path);
    g_free(file->shown);
    g_free(file->build_id);
    g_free(file);
}

static void add_problem(Listing *listing, const char *name, const char *problem) {
    g_autofree char *text = g_strconcat(*name ? "/" : "", name, ": ", problem, NULL);
    g_variant_builder_add_value(&listing->problems,
                                g_variant_new_take_string(g_utf8_make_valid(text, -1)));
}

static void add_library(Listing *listing, Text head, int member, const char *name) {
    g_autofree char *bytes = g_memdup2(head.at, head.size);
    g_autoptr(Elf) elf = elf_open_bytes(bytes, head.size);
    CodeSegment code = elf_code_segment(elf);
    g_autofree char *build_id = code.size ? elf_build_id(elf) : NULL;
    if (build_id)
        g_variant_builder_add(&listing->libraries, LIBRARY, member, name, build_id,
                              (guint64)XXH3_64bits(head.at, head.size), code.address, code.size,
                              code.alignment, code.offset, code.has_offset);
    else if (code.size)
        add_problem(listing, name, "it has no build id; link it with -Wl,--build-id");
    else if (!built_with_libdw)
        add_problem(listing, name, "this sppipe was built without libdw, and so cannot read it");
    else if (!elf || !elf_lists_segments(elf))
        add_problem(listing, name, "its ELF headers are damaged");
}

static gboolean is_packed(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return !file || !g_mapped_file_get_length(file) ||
           !text_starts((Text){g_mapped_file_get_contents(file), g_mapped_file_get_length(file)},
                        ELF_MAGIC);
}

GVariant *library_listing_make(const char *path) {
    Listing listing;
    g_variant_builder_init(&listing.libraries, G_VARIANT_TYPE("a" LIBRARY));
    g_variant_builder_init(&listing.problems, G_VARIANT_TYPE_STRING_ARRAY);
    g_autoptr(GError) error = NULL;
    g_autoptr(Container) container = container_open(path, &error);
    const char *member_name = NULL;
    Input *input = NULL;
    for (int member = 0; container && (input = container_next(container, &member_name)); member++) {
        g_autofree char *name = g_utf8_make_valid(member_name ? member_name : "", -1);
        gboolean is_elf = text_starts(input_peek(input, ELF_MAGIC.size), ELF_MAGIC);
        Text head = input_peek(input, is_elf ? HEAD_BYTES : 1);
        if (input_failure(input))
            add_problem(&listing, name, input_failure(input)->message);
        else if (is_elf)
            add_library(&listing, (Text){head.at, MIN(head.size, HEAD_BYTES)},
                        member_name || is_packed(path) ? member : NOT_PACKED, name);
    }
    if (!container || container_damage(container))
        add_problem(&listing, "", container ? container_damage(container) : error->message);
    return g_variant_new(LIBRARY_LISTING, &listing.libraries, &listing.problems);
}

void library_listing_read(GVariant *listing, const char *path, GPtrArray *files,
                          GPtrArray *problems) {
    g_autoptr(GVariantIter) libraries = NULL;
    g_autoptr(GVariantIter) texts = NULL;
    g_variant_get(listing, LIBRARY_LISTING, &libraries, &texts);
    g_autofree char *shown = g_filename_display_name(path);
    LibraryFile file;
    const char *text = NULL;
    while (g_variant_iter_next(libraries, "(i&sstttttb)", &file.member, &text, &file.build_id,
                               &file.head_hash, &file.code.address, &file.code.size,
                               &file.code.alignment, &file.code.offset, &file.code.has_offset)) {
        file.path = g_strdup(path);
        file.shown = g_strconcat(shown, *text ? "/" : "", text, NULL);
        g_ptr_array_add(files, g_memdup2(&file, sizeof file));
    }
    while (g_variant_iter_next(texts, "&s", &text))
        g_ptr_array_add(problems, g_strconcat(shown, text, NULL));
}
