/* Names the counters that processes write, so that two processes' values never mix. */
#pragma once

#include "stages/store/model/source.h"

/* For intake.c, once threads are resolved. See source_process_counter(). */
void process_counters_settle(Source *source);
