/* The trends of a job's checks, as charts. Checks of one metric in one scenario and branch share
 * a trend, which has a line for each device. */
#pragma once

#include "charts/chart.h"
#include "stages/store/results/verdicts.h"

/* Only the trends of the worst checks are drawn, in a size that can be read on a phone. */
enum { MAX_TRENDS = 40, TREND_WIDTH = 400, TREND_HEIGHT = 320 };

#define TREND_NAME_PREFIX "trend_"

typedef struct {
    GPtrArray *checks; /* const Check *, worst first */
    GPtrArray *lines;  /* const Check *: for each device, the one whose values are drawn */
    /* Values by build, the baseline band, the budgets and the failed builds. The first series
     * are the lines, with a point for each category. */
    Chart *chart;
    char *path; /* of its PNG, below the output folder; report_summary_files() writes it */
} Trend;

typedef struct {
    GPtrArray *drawn; /* Trend *, worst first */
    guint left_out;   /* how many more there are, past MAX_TRENDS */
} Trends;

/* `verdicts` must outlast the result. */
Trends *trends_new(const Verdicts *verdicts);
void trends_free(Trends *trends);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trends, trends_free)

/* NULL for a check with no value in any build, or whose trend was left out. */
const Trend *trends_find(const Trends *trends, const Check *check);
/* What the check has for that build, or NULL. */
const TrendPoint *trend_point_of(const Check *check, const char *build);
