/* The parts of cpu_load that its variants for other sources share. */
#pragma once

#include "stages/analyze/cpu/load_grid.h"

extern const MetricInfo cpu_load_metrics[];

typedef enum { LOAD_AVG, LOAD_MIN, LOAD_P50, LOAD_P95, LOAD_MAX, LOAD_FIGURES } LoadFigure;

typedef struct {
    double figures[LOAD_FIGURES];
    double coverage;
    guint windows; /* that all figures but the average rest on */
} LoadSummary;

LoadSummary cpu_load_summarise(const CpuGrid *grid, const CpuGroup *group);

ModuleStep cpu_load_measure, cpu_load_present;
Chart *cpu_load_plot(Analysis *analysis, const Module *module, char **parameters, GError **error);

/* The fields that each of those modules has. */
#define CPU_LOAD_FIELDS                                                                            \
    .metrics = cpu_load_metrics, .measure = cpu_load_measure, .present = cpu_load_present,         \
    .plot = cpu_load_plot, .plot_parameters = PLOT_TAKES_CPUS
