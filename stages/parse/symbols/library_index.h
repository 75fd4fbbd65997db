/* The libraries in the folders and archives of `symbols:`. They are listed when first needed, so a
 * job with no stacks reads none. Any thread may use it. */
#pragma once

#include "stages/parse/symbols/library_file.h"

enum { MAX_SYMBOL_FILES = 1000000 };

typedef struct LibraryIndex LibraryIndex;

/* Takes `roots` (char *). `warn` is told of each file that cannot be used, once. */
LibraryIndex *library_index_new(GPtrArray *roots, void (*warn)(const char *problem));
void library_index_free(LibraryIndex *index);

/* Stands in for library_listing_make(), to remember its answers. It returns a full reference. */
typedef GVariant *(*LibraryLister)(gpointer data, const char *path);
void library_index_set_lister(LibraryIndex *index, LibraryLister lister, gpointer data);

/* LibraryFile *, in the order of the roots, and by name within each. */
const GPtrArray *library_index_files(LibraryIndex *index);
void library_index_warn(LibraryIndex *index, const char *problem);
