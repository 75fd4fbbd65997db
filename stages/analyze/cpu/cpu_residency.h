/* The residency of each CPU, and of groups of them. */
#pragma once

#include "stages/analyze/cpu/groups.h"
#include "stages/analyze/time/residency.h"

typedef struct {
    const Span *span;
    GPtrArray *cpus; /* Residency *, by CPU */
} CpuResidency;

CpuResidency *cpu_residency_new(const Span *span, int cpu_count);
void cpu_residency_free(CpuResidency *residency);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CpuResidency, cpu_residency_free)

typedef enum { BY_STATE, BY_STATE_AND_SUBSTATE } StayDetail;

/* The sum of the group's CPUs, in which one that the capture lacks is unknown throughout. */
Residency *cpu_residency_of(const CpuResidency *residency, const CpuGroup *group,
                            StayDetail detail);

/* A Stay of cpu_residency_of() as a percentage of the span. */
static inline double cpu_residency_share(const CpuResidency *residency, const CpuGroup *group,
                                         double time_ns) {
    return 100.0 * time_ns / (double)residency->span->counted_ns / group->cpus->len;
}

/* "C0", "active" or "unknown". */
char *idle_state_name(gint64 state);
