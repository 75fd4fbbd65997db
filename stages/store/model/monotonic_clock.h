/* Ties the monotonic clock, which stops in suspend, to the boot clock. */
#pragma once

#include "stages/store/model/source.h"

/* One instant on both clocks. */
void source_add_clock_reading(Source *source, gint64 monotonic_ns, gint64 boot_ns);

/* The least and greatest of boot minus monotonic time, by the source's own readings and by those
 * that earlier sources took within a minute of `monotonic`. It does not exist without any. */
Interval source_monotonic_offsets(const Source *source, Interval monotonic);
