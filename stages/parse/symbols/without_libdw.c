/* Takes the place of the files that use libelf and libdw, in a build without them. */
#include "base/error.h"
#include "stages/parse/symbols/elf_functions.h"

const gboolean built_with_libdw = FALSE;

Elf *elf_open_bytes(G_GNUC_UNUSED char *bytes, G_GNUC_UNUSED size_t size) {
    return NULL;
}

void elf_close(G_GNUC_UNUSED Elf *elf) {}

gboolean elf_lists_segments(G_GNUC_UNUSED Elf *elf) {
    return FALSE;
}

char *elf_build_id(G_GNUC_UNUSED Elf *elf) {
    return NULL;
}

CodeSegment elf_code_segment(G_GNUC_UNUSED Elf *elf) {
    return (CodeSegment){0};
}

gboolean elf_find_functions(G_GNUC_UNUSED Elf *elf, G_GNUC_UNUSED CodePlaces places,
                            G_GNUC_UNUSED GFunc found, G_GNUC_UNUSED gpointer data,
                            G_GNUC_UNUSED SymbolDetail *detail, GError **error) {
    return FAIL(error, ERROR_UNSUPPORTED, "this sppipe was built without libdw");
}
