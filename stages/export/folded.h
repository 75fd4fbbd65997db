/* Stack samples as folded stacks: "thread;outermost;...;innermost WEIGHT", each line once. */
#pragma once

#include <stdio.h>

#include "stages/store/model/store.h"

/* A NULL `event` is the main one. Write errors stay on the stream. */
gboolean export_folded(Store *store, const char *event, FILE *stream, GError **error);
