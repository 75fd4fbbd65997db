/* Whether two sets of repeats differ by more than their noise. Sets are arrays of double. */
#pragma once

#include <glib.h>

/* The chances of a false call among the key numbers, and among all other metrics: 5% in all. */
#define KEY_RISK 0.04
#define OTHER_RISK 0.01

typedef struct {
    double error; /* the standard error of the difference */
    double degrees;
} Uncertainty;

typedef struct {
    double mean;      /* after, less before */
    double chance;    /* of a difference this large between sets of the same thing */
    double deviation; /* of one repeat */
    Uncertainty student;
    Uncertainty welch;
} Difference;

/* Each set has two values or more. */
Difference difference_between(const GArray *before, const GArray *after);
/* Around its mean, at 95%. */
double difference_margin(const Difference *difference);

/* The largest of `chances` that counts as a real difference, or -1 for none, so that the chance of
 * any false call among them is at most `risk`. This is Holm's method. Sorts them. */
double difference_cutoff(GArray *chances, double risk);

/* Tells how many repeats a side show a difference four times in five. */
enum { MOST_PLANNED_REPEATS = 60 };
typedef struct {
    double errors[MOST_PLANNED_REPEATS + 1]; /* by repeats: the standard errors that it takes */
} RepeatPlanner;

/* `risk` is the one metric's share. */
RepeatPlanner repeat_planner_make(double risk);
double repeats_to_show(const RepeatPlanner *planner, double amount, double deviation);
