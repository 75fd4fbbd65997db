/* How long was spent in each state. One routine serves CPU, GPU, DDR and DSU. */
#pragma once

#include "stages/analyze/time/steps.h"

#define STATE_UNKNOWN G_MAXINT64

typedef struct {
    gint64 state;    /* such as a frequency in kHz, or STATE_UNKNOWN */
    gint64 substate; /* such as the C-state at that frequency; else 0 */
    double time_ns;  /* a sum over CPUs can outgrow 64 bits */
} Stay;

enum { RESIDENCY_CACHE_SIZE = 256 };

typedef struct {
    GHashTable *stays; /* a set of Stay * */
    Stay *cache[RESIDENCY_CACHE_SIZE];
} Residency;

Residency *residency_new(void);
void residency_free(Residency *residency);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Residency, residency_free)

static inline gint64 state_of(double value) {
    return fabs(value) < 0x1p53 ? (gint64)value : STATE_UNKNOWN;
}

void residency_add(Residency *residency, gint64 state, gint64 substate, double time_ns);
void residency_add_steps(Residency *residency, Steps *steps);
/* Lists the steps of a frequency table (gint64; can be NULL) that have no time yet. */
void residency_add_unused(Residency *residency, const GArray *steps_khz, gint64 substate);
double residency_time_ns(const Residency *residency, gint64 state, gint64 substate);
/* An array of Stay, by state and then substate; unknown comes last. */
GArray *residency_list(const Residency *residency);

/* A clock that is measured, not set, has no steps: past this many, only its table lists them. */
enum { MAX_NAMED_STATES = 128 };

/* "1804800" or "unknown", for a metric's scope. */
char *frequency_state_scope(gint64 state_khz);
/* "1805" or "unknown", for an axis in MHz. */
char *frequency_state_label(gint64 state_khz);
/* Stacked bars of shares of the time. */
Chart *residency_chart_new(const char *name, const char *title);

/* Plain bars of those shares, by frequency. */
Chart *frequency_bars_new(const char *name, const char *title);
