/* The labels that name a series of builds. */
#pragma once

enum { SERIES_BRANCH, SERIES_DEVICE, SERIES_SCENARIO, SERIES_LABELS };

/* branch, device and scenario, then NULL. */
extern const char *const series_labels[];
