/* Numbers as simpleperf and perf print them, in any locale. */
#pragma once

#include "stages/parse/input/scan.h"
#include "stages/parse/input/written_number.h"

#define MAX_STAT_TIME_NS (NS_PER_S * 366 * 86400)

typedef enum {
    /* Both tools print 0, 2, 6 or 9 decimals, so three digits after a mark are a group. */
    NUMBER_COUNT,
    NUMBER_DECIMAL, /* a time or a share, which has decimals */
} NumberKind;

/* Reads all of `text`. */
gboolean number_read(Text text, NumberKind kind, double *value);
/* Reads all of `text`, a decimal number of seconds up to MAX_STAT_TIME_NS. */
gboolean number_read_seconds(Text text, gint64 *ns);
/* Takes "(12.34%)" or "[12%]" from the end of `text`, as a share of 1. */
gboolean number_take_last_share(Text *text, double *share);
