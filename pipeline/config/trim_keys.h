/* The keys that pick a capture's time: `trim`, and `phases`, which has a trim for each name. */
#pragma once

#include "pipeline/config/node.h"
#include "stages/analyze/trim.h"

/* Like the readers of values.h, these accept a NULL node. `phases` becomes an array of NamedTrim.
 */
gboolean read_trim(const Node *node, Trim *trim, GError **error);
gboolean read_phases(const Node *node, GArray **phases, GError **error);

/* `known` are the config's names (const char *). */
char *complaint_of_unknown_phase(const char *name, const GPtrArray *known);
