/* The parts of cpu_load that its variants for other sources share. */
#pragma once

#include "stages/analyze/cpu/load_grid.h"

extern const MetricInfo cpu_load_metrics[];

typedef enum { LOAD_AVG, LOAD_MIN, LOAD_P50, LOAD_P95, LOAD_MAX, LOAD_FIGURES } LoadFigure;

typedef struct {
    double figures[LOAD_FIGURES];
    double coverage;
} LoadSummary;

LoadSummary cpu_load_summarise(const CpuGrid *grid, const CpuGroup *group);

gboolean cpu_load_run(Analysis *analysis, const Module *module, GError **error);
Chart *cpu_load_plot(Analysis *analysis, const Module *module, char **parameters, GError **error);

/* The fields that each of those modules has. */
#define CPU_LOAD_FIELDS                                                                            \
    .metrics = cpu_load_metrics, .run = cpu_load_run, .plot = cpu_load_plot,                       \
    .plot_parameters = PLOT_TAKES_CPUS
