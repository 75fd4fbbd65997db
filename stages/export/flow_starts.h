/* Perfetto's SDK does not say which step of a flow is its first, and viewers draw no flow that
 * lacks a start. This finds each flow's earliest step, for the first 250,000 flows of a source. */
#pragma once

#include "stages/store/model/flows.h"

/* Free it with g_hash_table_unref(). */
GHashTable *flow_starts_find(const Source *source);
/* The step's own role, or FLOW_START for the one that opens its flow. */
FlowRole flow_starts_role(GHashTable *starts, const FlowStep *step);
