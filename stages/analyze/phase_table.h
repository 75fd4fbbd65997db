/* The table of a run's phases by its key numbers. */
#pragma once

#include "stages/store/db/database.h"

/* Once the phases are saved. `whole` are the run's own Metrics, which give the last row. */
void phase_table_add(Database *database, const GArray *whole);
