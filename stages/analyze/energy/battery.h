/* What the battery gave. Vendors differ in the sign and unit of current, and a phone on USB takes
 * its power past the meter, so both are worked out from the whole recording. */
#pragma once

#include "stages/analyze/time/span.h"

typedef struct {
    const Source *source;
    const Track *current; /* any of these can be NULL */
    const Track *voltage;
    const char *on_usb; /* how that shows, or NULL */
    double ma_per_unit; /* turns a reading into the current drawn; NaN on USB or with none */
    gboolean confirmed; /* a falling charge or level, or the device's word, bears that out */
} Battery;

/* NULL when no source tells whether it was charging. The analysis keeps it. */
const Battery *battery_get(Analysis *analysis);

typedef struct {
    double current_ma; /* NaN where it is not known */
    double power_mw;
    double coverage; /* of the power */
} BatteryDrain;

/* Over the running phase. With a chart, it also draws the power there. */
BatteryDrain battery_drain(Analysis *analysis, const Battery *battery, Chart *chart);
