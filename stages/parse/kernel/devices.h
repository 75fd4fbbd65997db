/* Clocks and sensors other than the CPUs', as the kernel reports them. */
#pragma once

#include "stages/store/model/tracks.h"

void device_gpu_frequency(Source *source, gint64 ts_ns, gint64 gpu_id, double freq_khz);
/* The first GPU's, read at intervals. */
void device_gpu_poll(Source *source, gint64 ts_ns, double freq_khz);
/* A devfreq device, in its driver's unit. Its name tells whether it is the GPU, DDR or DSU; any
 * other becomes a counter. Returns the track. */
Track *device_devfreq(Source *source, gint64 ts_ns, Text name, double value);
/* clock_set_rate and clk_set_rate, which vendors also use for devfreq and for plain counters.
 * `clocks` remembers the track of each name. */
void device_clock_rate(Source *source, GHashTable *clocks, gint64 ts_ns, Text name, double value);
/* Returns the track. */
Track *device_temperature(Source *source, gint64 ts_ns, Text zone, double celsius);
