/* The records of perf.data that nothing reads, by their names in perf and simpleperf. */
#pragma once

#include "stages/store/model/source.h"

/* Counts one, unless it only tells how the recording was made. */
void record_count_unread(Source *source, guint32 type);
