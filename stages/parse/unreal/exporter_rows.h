/* The MinimalTimerExporter puts quotes around a name without doubling those inside it, and none
 * around metadata. Its times, which always have nine decimals, show where each of the two ends. */
#pragma once

#include "base/text.h"

/* Gives `row` as valid CSV, in `repaired` if it had to change. `numbers` counts the columns
 * between the name and the metadata. */
Text exporter_row_repair(Text row, int numbers, GString *repaired);
