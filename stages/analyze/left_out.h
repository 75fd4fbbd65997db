/* The scopes that ranked too low to get metrics. They tell whether a new check needs a run again.
 */
#pragma once

#include "stages/store/db/database.h"

void left_out_add(Database *database, const char *metric, const char *scope);
/* `checked` are KeyValue: a metric, and a pattern of scopes. */
gboolean left_out_any(Database *database, const GArray *checked);
