/* What OpenHarmony's hiperf adds to perf.data. */
#pragma once

#include "stages/parse/samples/fields.h"
#include "stages/parse/samples/perf_data/symbols.h"

/* The section of symbols. FALSE when it is broken. */
gboolean hiperf_read_symbols(Symbols *symbols, Names *names, Text section);

/* With --dedup_stack a sample has no call chain, only a node of its process's tree of callers. */
typedef struct HiperfStacks HiperfStacks;
HiperfStacks *hiperf_stacks_new(void);
void hiperf_stacks_free(HiperfStacks *stacks);
gboolean hiperf_read_stacks(HiperfStacks *stacks, Text section);
/* The addresses, as a sample would hold them; they last until the next call. FALSE when a node is
 * missing. */
gboolean hiperf_stack(HiperfStacks *stacks, gint32 pid, guint64 id, Text *addresses);
