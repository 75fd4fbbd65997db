/* A library that `symbols:` leads to: a file, or a member of an archive. */
#pragma once

#include "stages/parse/symbols/elf_head.h"

enum { NOT_PACKED = -1 };

typedef struct {
    char *path;
    int member;  /* its place in the container, or NOT_PACKED */
    char *shown; /* the path, with a member's name after a slash */
    char *build_id;
    guint64 head_hash; /* tells a stripped copy from a whole one */
    CodeSegment code;
} LibraryFile;

void library_file_free(LibraryFile *file);

/* What a file holds, in a form that can be kept between jobs. The reference is floating. */
#define LIBRARY_LISTING "(a(isstttttb)as)"
GVariant *library_listing_make(const char *path);
/* Appends the LibraryFile * of a listing, and a text for each that could not be read. */
void library_listing_read(GVariant *listing, const char *path, GPtrArray *files,
                          GPtrArray *problems);
