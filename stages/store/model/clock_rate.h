/* Drivers give a GPU's, DDR's or DSU's clock in MHz, kHz or Hz without saying which, and one node
 * can differ by vendor. No such clock runs under 15 MHz or at 15 GHz, so the size tells. */
#pragma once

#include <glib.h>

#define SLOWEST_CLOCK_KHZ 15e3

/* For a value that should be kHz, and may be 1,000 or 1,000,000 times too high. */
static inline double clock_khz_if_too_high(double value) {
    const double limit = 1000 * SLOWEST_CLOCK_KHZ;
    return value >= 1000 * limit ? value / 1e6 : value >= limit ? value / 1000 : value;
}

/* For a value in any of the three units. */
static inline double clock_khz_by_size(double value) {
    return value < SLOWEST_CLOCK_KHZ ? value * 1000 : clock_khz_if_too_high(value);
}
