/* Metrics and their values as people read them. Configs, JSON and the databases have the names. */
#pragma once

#include <glib.h>

/* "Frame time, p95", or "CPU frequency, mean: big". `scope` can be NULL or empty, and "all" goes
 * without saying. The user's own numbers are titled as the user named them, and a metric that this
 * version does not know by its name. */
char *metric_title(const char *metric, const char *scope);
/* What a config calls the same: "frames.p95", or "cpu_freq.avg[big]". */
char *metric_config_name(const char *metric, const char *scope);
gboolean metric_has_title(const char *metric);

/* "21.4 ms", "1,555 MHz", "34%", "412 MiB": three digits, or all before the point. Empty for NaN.
 */
char *value_for_people(double value, const char *unit);
/* The same, with as many more digits as tell it from `other`. */
char *value_beside(double value, double other, const char *unit);
