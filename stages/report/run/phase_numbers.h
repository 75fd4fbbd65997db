/* The phases of some runs side by side, as key_numbers.h has the runs. */
#pragma once

#include "stages/report/run/key_numbers.h"

/* A row for each phase of as many of the runs (RunEntry *) as fit in `most` rows, and of one at
 * least. For each it appends to `lengths` (char *) words such as "6.2 s, 2 times" or "missing". */
KeyNumbers *phase_numbers_load(const GPtrArray *entries, guint most, GPtrArray *lengths);
