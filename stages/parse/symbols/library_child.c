/* The process in which libelf and libdw read one library. */
#include "base/child.h"
#include "base/error.h"
#include "base/file_map.h"
#include "stages/parse/input/container.h"
#include "stages/parse/symbols/library_reader.h"

static GMappedFile *unpack(const char *path, gint64 member, GError **error) {
    g_autoptr(Container) container = container_open(path, error);
    if (!container)
        return NULL;
    Input *input = NULL;
    const char *name = NULL;
    for (gint64 i = 0; i <= member; i++)
        input = container_next(container, &name);
    g_autoptr(Scratch) copy = scratch_new(g_get_tmp_dir());
    for (Text bytes; input && (bytes = input_peek(input, 1)).size; input_skip(input, bytes.size))
        scratch_append(copy, bytes.at, bytes.size);
    if (!input)
        g_set_error(error, SPPIPE_ERROR, ERROR_CORRUPT, "its archive changed during the job");
    else if (input_failure(input))
        g_propagate_error(error, g_error_copy(input_failure(input)));
    else
        return scratch_map(copy, error);
    return NULL;
}

static void print_name(FILE *out, const char *name) {
    enum { MAX_NAME_BYTES = 16 << 10 };
    fprintf(out, "\t%.*s", (int)MIN(strcspn(name, "\t\r\n"), MAX_NAME_BYTES), name);
}

static void print_place(gpointer data, gpointer out) {
    const CodePlace *place = data;
    if (place->function && *place->function) {
        print_name(out, place->function);
        for (guint i = 0; place->inlined && i < place->inlined->len; i++)
            print_name(out, place->inlined->pdata[i]);
    }
    fputc('\n', out);
}

static gboolean answer(FILE *out, const char *path, gint64 member, const char *build_id,
                       GError **error) {
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(CodePlace));
    for (CodePlace place = {0}; fread(&place.address, sizeof place.address, 1, stdin);)
        g_array_append_val(places, place);
    g_autoptr(GMappedFile) file =
        member == NOT_PACKED ? file_map_copy(path, error) : unpack(path, member, error);
    if (!file)
        return FALSE;
    g_autoptr(Elf) elf =
        elf_open_bytes(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    SymbolDetail detail = DETAIL_EXPORTS;
    if (!elf)
        return FAIL(error, ERROR_CORRUPT, "its ELF headers are damaged");
    if (!elf_find_functions(elf, (CodePlaces){(CodePlace *)places->data, places->len}, print_place,
                            out, &detail, error))
        return FALSE;
    g_autofree char *found = elf_build_id(elf);
    if (g_strcmp0(found, build_id) != 0)
        return FAIL(error, ERROR_CORRUPT, "it is damaged, or was replaced during the job");
    fprintf(out, "=%d\n", detail);
    return TRUE;
}

int library_child_main(char **arguments) {
    FILE *out = child_enter();
    if (!out)
        return 1;
    g_autoptr(GError) error = NULL;
    if (!answer(out, arguments[0], g_ascii_strtoll(arguments[1], NULL, 10), arguments[2], &error))
        fprintf(out, "!%s\n", error->message);
    return fclose(out) != 0;
}
