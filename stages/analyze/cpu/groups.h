/* The sets of CPUs that metrics are given for: each one, each cluster, and all. */
#pragma once

#include "stages/analyze/analysis.h"

typedef enum { GROUP_CPU, GROUP_CLUSTER, GROUP_ALL } GroupKind;

typedef struct {
    char *name;
    GroupKind kind;
    GArray *cpus; /* int, rising. A cluster can name CPUs that a capture lacks */
    char *basis;  /* for fingerprints: "cpus=0-3" */
} CpuGroup;

static inline int cpu_group_at(const CpuGroup *group, guint index) {
    return g_array_index(group->cpus, int, index);
}

/* An array that owns its CpuGroup *. */
GPtrArray *cpu_groups_new(void);
/* Adds the group of CPUs in `list`, such as "0-3,7". Ranges are inclusive. */
gboolean cpu_groups_add_list(GPtrArray *groups, const char *name, const char *list, GError **error);

/* Each of the CPUs, then the run's clusters, then all. */
GPtrArray *analysis_cpu_groups(Analysis *analysis, int cpu_count);
/* The groups that a chart's parameters name: CPUs, ranges, clusters or "all". With none, the
 * clusters and any CPU outside them. */
GPtrArray *analysis_chosen_groups(Analysis *analysis, int cpu_count, char **parameters,
                                  GError **error);

/* "little: 0-3, big: 4-7", or "inferred" for NULL. */
char *cpu_groups_describe(const GPtrArray *groups);
/* The reverse. NULL for "inferred", and for any other text that is no such list. */
GPtrArray *cpu_groups_read(const char *described);
