/* Asks a library for the functions at some addresses. A child process reads it, so a damaged file
 * cannot end the job, and the memory that its DWARF takes is given back at once. */
#pragma once

#include "base/names.h"
#include "stages/parse/symbols/elf_functions.h"
#include "stages/parse/symbols/library_file.h"

#define LIBRARY_CHILD_ARGUMENT "--read-library"

typedef struct {
    SymbolDetail detail;
    /* For each address a GArray of NameId: the function, then those inlined into it, the outermost
     * first. It is empty where the library has no name. */
    GPtrArray *functions;
} LibraryAnswer;

/* `addresses` (guint64) are in order, and at least one. */
LibraryAnswer *library_read(const LibraryFile *file, const GArray *addresses, Names *names,
                            GError **error);
void library_answer_free(LibraryAnswer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LibraryAnswer, library_answer_free)

/* The child, given the path, the member and the build id. It reads the addresses from standard
 * input, and prints a line for each, with a tab before each name. Its last line is "=" and the
 * detail, or "!" and what is wrong. */
int library_child_main(char **arguments);
