/* A run's stack samples, slices and counters as Trace Event JSON, for chrome://tracing and
 * ui.perfetto.dev. */
#pragma once

#include <stdio.h>

#include "stages/store/model/store.h"

/* Fails when there is none of the three. `event` keeps only that event's samples, and can be NULL.
 * Write errors stay on the stream. */
gboolean export_chrome(Store *store, const char *event, FILE *stream, GError **error);
