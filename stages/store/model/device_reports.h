/* Figures that a device has already added up over a time of its own choosing. */
#pragma once

#include "stages/store/model/source.h"

enum { RENDER_PERCENTILES = 4, RENDER_STAGES = 4 };

/* gfxinfo's running totals. They time the making of each frame, not the gap between two. */
typedef struct {
    gint64 since_ns; /* when the totals were last reset */
    gint64 frames;
    double janky;                              /* NaN when not given, as below */
    double percentiles_ms[RENDER_PERCENTILES]; /* 50, 90, 95, 99 */
} RenderSummary;

/* `window` is empty for the whole process. Of those with one start, the fullest is kept. */
void source_add_render_summary(Source *source, const char *process, const char *window,
                               const RenderSummary *summary);
/* One frame's Draw, Prepare (NaN in old dumps), Process and Execute. */
void source_add_render_stages(Source *source, const char *process, const char *window,
                              const double *stages_ms);

/* A line of dumpsys cpuinfo, in percent: of one core for a process, of all for the total. */
typedef struct {
    const char *process; /* NULL for the total */
    double total;
    double user;
    double kernel;
} CpuShare;

/* `report` tells apart the stretches of time, each `dur_ns` long, that lines belong to. */
void source_add_cpu_share(Source *source, int report, gint64 dur_ns, const CpuShare *share);

/* Time that a frequency domain spent at one step, in ticks of 10 ms. */
void source_add_frequency_time(Source *source, const char *domain, gboolean since_boot,
                               gint64 freq_khz, gint64 ticks);
