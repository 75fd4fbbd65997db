/* Feeds a series any number of points in bounded memory, without losing a spike or a gap.
 * The x range is cut into columns. Of the points in one, the lowest, the highest and the last
 * are kept, so a sparse series stays exact. */
#pragma once

#include "charts/mean_line.h"

enum { THINNING_COLUMNS = 1200 }; /* about a PNG's plot width in pixels */

typedef struct {
    Series *series;
    double x_min;
    double column_width;
    double column_end;
    gboolean aligned;
    guint exact_points;   /* nothing is thinned until the series has more */
    guint seen;           /* points in the open column */
    ChartPoint kept[3];   /* lowest, highest, last */
    guint kept_at[3];     /* their places among `seen`, from 1; 0 for none */
    gboolean keeps_means; /* in Series.means, if steps grow too many to be kept whole */
    MeanLine means;
} Thinning;

void thinning_start(Thinning *thinning, Series *series, double x_min, double x_max, guint columns);
/* For a series whose values are read, and not only drawn. Keeps all of its points unless they are
 * more than `exact_points`. Then about `columns` at most, and over half as many, cover `length`.
 * They start at 0 and their width is a power of two, so a reader can find a point's column from
 * Series.stretch alone, and thinning again loses no column's range. */
void thinning_start_aligned(Thinning *thinning, Series *series, double length, guint columns,
                            guint exact_points);
/* The same, for a series that is stored. Later series of a crowded chart keep fewer points. */
void thinning_start_stored(Thinning *thinning, const Chart *chart, Series *series, double length);
/* x must not fall. */
void thinning_add(Thinning *thinning, double x, double y);
void thinning_finish(Thinning *thinning);
