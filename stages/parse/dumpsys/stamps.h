/* The lines that polling scripts put between dumps. */
#pragma once

#include "base/interval.h"
#include "base/text.h"

/* Times in dumps lie between 0 and this (73 years; dates count from 2000), so that two add up to a
 * valid one. */
#define MAX_DUMP_TIME_NS (TIME_LIMIT_NS / 2 - 1)

typedef enum { STAMP_NONE, STAMP_BOOT, STAMP_OTHER, STAMP_TIME_OF_DAY } StampClock;

typedef struct {
    StampClock clock;
    gint64 ts_ns;
} Stamp;

/* Reads `# poll BOOT_NS [SUBJECT]`; any other line that starts with the word poll, timed by its
 * `t=SECONDS` if it has one; or a line that is only a time, as `date` prints it, in ISO form, as a
 * time of day or since 1970, with or without a label and rules around it. */
gboolean stamp_read(Text line, Stamp *stamp, Text *subject);
