/* A scope's CBOR metadata as text: `Path:/Game/Hero, Offset:-3, Lods:[0, 1], Flags:{Async:true}`.
 */
#pragma once

#include "base/text.h"

/* `cbor` is one map, or bare values that `names` (which can be NULL) names by position. On damage
 * it returns FALSE, and `text` has what came before. */
gboolean cbor_text_describe(Text cbor, char **names, GString *text);
/* Every text string in it, in order. */
char **cbor_text_strings(Text cbor);
