/* The figures that a benchmark library worked out over a test's iterations. */
#pragma once

#include "stages/store/model/source.h"

typedef struct {
    const char *test;   /* "Class.test" */
    const char *metric; /* as the library names it */
    const char *figure; /* "median", or "p50" and the like for a sampled metric */
    double value;
    double min; /* these three are NaN when not given */
    double max;
    double iterations;
    gboolean is_own; /* the run's trace is of this test */
} BenchmarkValue;

/* FALSE if the figure is taken. If the two differ, its value is NULL from then on. */
gboolean source_add_benchmark_value(Source *source, const BenchmarkValue *value);
