#pragma once

#include "stages/analyze/stacks/symbol_table.h"
#include "stages/store/model/stacks.h"

/* An UnnamedShare for each library with frames that nothing named, given the weight of each stack
 * and of all samples. */
GArray *unnamed_shares(const Profile *profile, const double *by_stack, double whole);
