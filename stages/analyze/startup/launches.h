/* Finds launches by the rules of Perfetto's android.startup module, for Android 9 and later. */
#pragma once

#include "stages/analyze/analysis.h"
#include "stages/analyze/startup/launch.h"

/* Launch, in time order and whatever the trim, from the first source that has any. The analysis
 * keeps them. */
const GArray *launches_get(Analysis *analysis);
