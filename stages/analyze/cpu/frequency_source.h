/* Where a run's CPU frequencies come from. */
#pragma once

#include "stages/analyze/time/steps.h"

typedef struct {
    const Source *source;
    const Span *span; /* the running phase keeps it */
    int cpu_count;
    gboolean polls_only;
} FrequencySource;

/* Picks the kernel's events over polls, unless `polls_only`. FALSE when there are neither. */
gboolean frequency_source_find(Analysis *analysis, gboolean polls_only, FrequencySource *found);

extern const gboolean frequency_polls_only;

/* The fields of a Module that takes the most exact source, and of its twin for polls alone. */
#define FROM_ANY_FREQUENCIES .needs = "cpu_frequency events or cpufreq samples"
#define FROM_POLLED_FREQUENCIES .needs = "cpufreq samples", .variant = &frequency_polls_only

/* Finds the source for either. The twin gives way when it was not asked for and would only repeat
 * the other. */
gboolean frequency_source_for(Analysis *analysis, const Module *module, FrequencySource *found);

/* For the fingerprint of a group's metric. */
char *frequency_source_basis(const FrequencySource *frequency, const char *group_basis);

static inline Steps frequency_source_steps(const FrequencySource *frequency, int cpu) {
    return steps_of_frequency(frequency->span, frequency->source, cpu, frequency->polls_only);
}

/* The CPU's frequency table (gint64 kHz) from any source of the run, or NULL. */
const GArray *frequency_source_table(const FrequencySource *frequency, int cpu);
/* Whether two CPUs change frequency together. */
gboolean frequency_source_same_domain(const FrequencySource *frequency, int cpu, int other_cpu);
