/* The values that a run gave once and can give no longer, because some of its captures were
 * deleted or a module was turned off. Recording the run again must not cost the history those. */
#pragma once

#include "stages/store/results/run_result.h"

/* Takes them from the history's run `run`, of which `again` is the new result. NULL for none. */
GArray *salvage_take(Database *database, gint64 run, const RunResult *again);
/* Gives them to the run that took its place, over any value that it has from another source. */
void salvage_restore(Database *database, const GArray *salvage, gint64 run);
