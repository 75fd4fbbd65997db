/* Metrics and their changes as parts of a sentence. Each function appends prose. */
#pragma once

#include <glib.h>

/* The least and the most of some numbers. A NaN among them makes both NaN. */
typedef struct {
    double low;
    double high;
    guint count;
} Extent;

void extent_add(Extent *extent, double value);

/* How some values of one metric moved from their baselines, all in one direction. */
typedef struct {
    Extent amount;  /* its size, in the metric's unit */
    Extent percent; /* NaN where a baseline is not above zero */
    gboolean rose;
} Movement;

void movement_add(Movement *movement, double value, double baseline);

/* "mean CPU load of big is". `phase` can be empty. */
void words_add_subject(GString *prose, const char *metric, const char *scope, const char *phase);
/* "4.3 ms" or "31 to 34%", in two digits where there is a fraction to lose. */
void words_add_extent(GString *prose, Extent extent, const char *unit);
/* "up 34%", "down 12 points" or "up by 290 MiB/min". */
void words_add_movement(GString *prose, const Movement *movement, const char *unit);
