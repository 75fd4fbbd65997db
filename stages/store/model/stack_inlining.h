#pragma once

#include "stages/store/model/stacks.h"

/* Puts frames below others in every stack, before the input closes. `inlined` has for each frame
 * NULL, or a GArray of the NameId of the functions inlined there, the outermost first. */
void profile_add_inlined(Profile *profile, const GPtrArray *inlined);
