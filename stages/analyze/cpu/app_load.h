/* The parts of app_load that its variants for other sources share. Their `variant` is a
 * LoadVariant. */
#pragma once

#include "stages/analyze/cpu/load_grid.h"
#include "stages/analyze/cpu/usage.h"

extern const MetricInfo app_load_metrics[];

/* Of the source that the module is held to; NULL when the run has none. */
const Usage *app_load_usage(Analysis *analysis, const Module *module);

ModuleStep app_load_measure, app_load_present;
Chart *app_load_plot(Analysis *analysis, const Module *module, char **parameters, GError **error);

/* The fields that each of those modules has. */
#define APP_LOAD_FIELDS                                                                            \
    .metrics = app_load_metrics, .measure = app_load_measure, .present = app_load_present,         \
    .plot = app_load_plot, .plot_parameters = PLOT_TAKES_NAMES
