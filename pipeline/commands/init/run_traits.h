/* What one analysed run suggests for a config. */
#pragma once

#include "stages/store/db/database.h"

typedef struct {
    gboolean has_processes;
    char *app; /* the busiest package that is not the system's; can be NULL */
    gboolean has_cpus;
    char *clusters;     /* as YAML; can be NULL */
    GPtrArray *budgets; /* char *: each the keys of a budget that the run keeps, as YAML */
} RunTraits;

RunTraits run_traits_read(Database *database);
void run_traits_clear(RunTraits *traits);
