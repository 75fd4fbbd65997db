/* The colours of series, as 0xRRGGBB. They stay distinct under the common colour blindnesses. */
#pragma once

#include "charts/chart.h"

enum { ALARM_COLOUR = 0xc5221f };

/* The colour of chart->series[index]: from a ramp if the chart is ordinal, and grey for a series
 * named "unknown" or "other". Alarming series, rules and bands have colours of their own. */
guint32 series_colour(const Chart *chart, guint index);
/* 0 until the colours run out, then 1, 2 and so on: how a line or a bar must be patterned to
 * differ from earlier ones of its colour. A rule is always dashed. */
guint series_pattern(const Chart *chart, guint index);

/* From dark violet at 0 to yellow at 1, rising evenly in lightness. */
guint32 ramp_colour(double fraction);
/* From pale yellow at 0 to dark blue at 1, so that more is darker and nothing is white. */
guint32 heat_colour(double fraction);
/* From blue at -1 through pale grey at 0, and for NaN, to red at 1. */
guint32 change_colour(double fraction);
/* A light, warm colour that depends on the name alone. */
guint32 name_colour(const char *name);
/* A state is pale off the path. */
guint32 block_colour(BlockKind kind, gboolean on_path);
gboolean colour_is_dark(guint32 colour);
/* What takes the place of a series' colour on a dark page. */
guint32 colour_on_dark(guint32 colour);
