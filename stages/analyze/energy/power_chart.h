/* Power over time. */
#pragma once

#include "stages/analyze/analysis.h"

/* Of the rails and subsystems that the patterns name; with none, of all rails, the largest
 * subsystems and the battery. NULL without data. */
Chart *power_chart(Analysis *analysis, char **patterns);
