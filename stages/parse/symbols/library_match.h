/* Which of the user's libraries a capture had mapped, and where its addresses lie in that. */
#pragma once

#include "stages/parse/symbols/library_index.h"

/* A CodeMapping, as text. */
typedef struct {
    const char *path;
    const char *build_id; /* NULL when the capture has none */
    guint64 file_offset;
    guint64 size; /* 0 when it is not known */
} WantedLibrary;

typedef struct {
    GPtrArray *copies;   /* const LibraryFile *, all of one build */
    const char *refusal; /* why there are none */
} LibraryMatch;

/* By build id. Only where the capture has none, by name and by the size of the code; then there
 * must be just one such build. `index` can be NULL. */
LibraryMatch library_match(LibraryIndex *index, const WantedLibrary *wanted);
void library_match_clear(LibraryMatch *match);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LibraryMatch, library_match_clear)

/* Differs whenever the match can give other names, wherever its files lie. */
gint64 library_match_stamp(const LibraryMatch *match);
/* These two need a copy. */
CodeSegment library_match_code(const LibraryMatch *match);
/* What turns an offset in the mapped file into an address of the library's symbols. */
guint64 library_match_bias(const LibraryMatch *match, const WantedLibrary *wanted);

/* An app's package, which is mapped with no word of the library inside it. */
gboolean path_is_package(const char *path);
