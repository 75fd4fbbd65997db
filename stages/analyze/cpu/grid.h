/* One quantity for each CPU in each window, and its average over the whole span. */
#pragma once

#include "stages/analyze/cpu/groups.h"
#include "stages/analyze/time/steps.h"

typedef struct {
    const Source *source;
    const Span *span;
    int cpu_count;
    GArray *edges_ns; /* gint64 */
    guint windows;
    guint full_windows; /* all but a shorter last one */
    gint64 window_ns;   /* 0 when the windows are a sampler's intervals */
    double *cells;      /* by CPU and then window; NaN is unknown */
    guint8 *repeats;    /* optional, likewise: the cell only repeats the next, which it joined */
    Average *averages;  /* by CPU */
    gint64 *assumed_ns; /* optional, by CPU: time in its average that lowers its coverage */
} CpuGrid;

/* All unknown. Takes `edges_ns`. */
CpuGrid *cpu_grid_new(const Source *source, const Span *span, int cpu_count, GArray *edges_ns);
/* The same, in equal windows. */
CpuGrid *cpu_grid_new_windowed(const Source *source, const Span *span, int cpu_count,
                               gint64 window_ns, GError **error);
void cpu_grid_free(CpuGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CpuGrid, cpu_grid_free)

/* Fills each CPU's row with the means of its steps, multiplied by `scale`. Takes over the steps. */
void cpu_grid_fill(CpuGrid *grid, Steps *by_cpu, double scale);

static inline Interval cpu_grid_window(const CpuGrid *grid, guint window) {
    const gint64 *edges_ns = (const gint64 *)grid->edges_ns->data;
    return (Interval){edges_ns[window], edges_ns[window + 1]};
}

/* The mean of those of the group's CPUs that are known in the window, or NaN. */
double cpu_grid_cell(const CpuGrid *grid, const CpuGroup *group, guint window);

typedef struct {
    double mean; /* of its CPUs' means; NaN when none is known */
    double min;  /* of any of its CPUs, at any time */
    double max;
    double coverage;
} GroupAverage;

GroupAverage cpu_grid_average(const CpuGrid *grid, const CpuGroup *group);

/* A row for each window, and a column for each group that has data. */
void cpu_grid_write(const CpuGrid *grid, const GPtrArray *groups, const char *unit, Table *table);
/* A series for each group that has data, and a note on the windows. */
void cpu_grid_plot(const CpuGrid *grid, const GPtrArray *groups, Chart *chart);
/* The percentages of each CPU as a heat map. */
Chart *cpu_grid_heat_map(Analysis *analysis, const CpuGrid *grid, const char *name,
                         const char *title, const char *label);
