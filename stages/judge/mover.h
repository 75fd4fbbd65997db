/* A metric that moved with a failed check, and so may be named as its cause. */
#pragma once

#include "stages/store/results/metric_role.h"
#include "stages/store/results/verdicts.h"

typedef struct {
    Cause cause;
    double change; /* what it is ranked by */
    CauseRole role;
} Mover;
