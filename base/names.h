/* Interned text. Each distinct string is repaired to UTF-8 once, and known by its id after that. */
#pragma once

#include "base/text.h"

typedef struct Names Names;
typedef guint32 NameId; /* dense, from 1 */

#define NAME_NONE ((NameId)0)

Names *names_new(void);
void names_free(Names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)

NameId names_intern(Names *names, Text text);
/* NAME_NONE when the text was never interned. */
NameId names_find(const Names *names, Text text);
/* Lives as long as `names`. NAME_NONE gives NULL. */
const char *names_text(const Names *names, NameId id);
/* One more than the highest id: the length of an array indexed by id. */
guint names_bound(const Names *names);
