#include "stages/judge/series_labels.h"

#include <stddef.h>

const char *const series_labels[] = {"branch", "device", "scenario", NULL};
