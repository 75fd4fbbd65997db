/* The stacks that a sequence has interned, with their frames and mappings. */
#pragma once

#include "stages/parse/perfetto/sequence.h"
#include "stages/store/model/stacks.h"

enum {
    INTERNED_FUNCTION_NAMES = 5,
    INTERNED_FRAMES = 6,
    INTERNED_CALLSTACKS = 7,
    INTERNED_BUILD_IDS = 16,
    INTERNED_MAPPING_PATHS = 17,
    INTERNED_MAPPINGS = 19,
};
#define INTERNED_FOR_CALLSTACKS                                                                    \
    (INTERNED_BIT(INTERNED_FUNCTION_NAMES) | INTERNED_BIT(INTERNED_FRAMES) |                       \
     INTERNED_BIT(INTERNED_CALLSTACKS) | INTERNED_BIT(INTERNED_BUILD_IDS) |                        \
     INTERNED_BIT(INTERNED_MAPPING_PATHS) | INTERNED_BIT(INTERNED_MAPPINGS))

/* Adds it to the profile. FALSE when it, or one of its frames, is not known. */
gboolean perfetto_callstack(PerfettoSequence *sequence, Profile *profile, guint64 iid,
                            StackId *stack);
