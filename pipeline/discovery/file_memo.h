/* Remembers between jobs what was learnt by reading files, for as long as their size, inode and
 * times stay the same. Losing it only costs reading them again. Any thread may use it. */
#pragma once

#include <glib.h>

typedef struct FileMemo FileMemo;

/* Empty when the output folder has none, or one from another version of the program. */
FileMemo *file_memo_load(const char *output);
/* Keeps only what was looked up or added since it was loaded, unless the job was `partial`. */
void file_memo_save(FileMemo *memo, gboolean partial);
void file_memo_free(FileMemo *memo);

/* Stands for a question about those files as they are now, so take it before reading them. NULL
 * when `memo` is, or a file is too fresh for its times to show another change. */
char *file_memo_key(const FileMemo *memo, const char *question, const char *const *paths);

/* A new reference, or NULL. These two do nothing with a NULL key. */
GVariant *file_memo_find(FileMemo *memo, const char *key, const char *type);
/* Takes a floating `answer`. */
void file_memo_add(FileMemo *memo, const char *key, GVariant *answer);
