/* The benchmarkData.json of Jetpack's Macrobenchmark and Microbenchmark. */
#pragma once

#include "stages/parse/format.h"

extern const Format macrobenchmark_format;

/* What it says of the device, as a floating "a{ss}" of labels, which can be empty. */
GVariant *macrobenchmark_labels(Input *input);
