/* The timers in which the most work was done. By their length alone, waits would come first. */
#pragma once

#include "charts/chart.h"
#include "stages/analyze/trace/timer_tally.h"

Chart *timer_chart(const char *name, const TimerTally *tally);
