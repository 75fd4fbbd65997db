/* The tables and charts of the energy module. */
#pragma once

#include "stages/analyze/energy/battery.h"
#include "stages/analyze/energy/estimate.h"

void rails_present(Analysis *analysis, const Rails *rails);
void battery_present(Analysis *analysis, const Battery *battery);
void estimate_present(Analysis *analysis, const Estimate *estimate);
