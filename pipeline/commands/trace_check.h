/* sppipe trace --check: records a second of each module, and prints which work. */
#pragma once

#include "pipeline/config/node.h"
#include "pipeline/message.h"

/* `root` and `flags` are as for capture_keys_read(). If they name modules, only those are tried,
 * together, and the exit code says whether they work. `flags` is changed. */
ExitCode trace_check(const Node *root, Node *flags);
