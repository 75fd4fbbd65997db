/* The `outputs` key: which of a run's reports are drawn. */
#pragma once

#include "pipeline/config/node.h"

typedef enum {
    OUTPUT_XLSX = 1 << 0,
    OUTPUT_PNG = 1 << 1,
    OUTPUT_HTML = 1 << 2,
    OUTPUT_ALL = OUTPUT_XLSX | OUTPUT_PNG | OUTPUT_HTML,
} OutputKind;

/* Gives a set of OutputKind, which is all of them for a NULL `list`. */
gboolean output_keys_read(const Node *list, guint *outputs, GError **error);
