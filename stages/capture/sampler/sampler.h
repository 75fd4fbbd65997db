/* Reads files at a steady rate. It needs only libc, so that it also builds as a static program.
 *
 * Each tick prints "@BOOT_NS", then "PATH:LINE" for each line of each node that could be read, then
 * "@". Ticks fall on multiples of the period and at the end; one that is missed is left out. */
#pragma once

/* `arguments` are PERIOD_MS DURATION_MS PATH..., and end with NULL. Returns the exit code. */
int sampler_main(char **arguments);

/* This machine is sampled by `sppipe trace`, this flag, and the arguments of sampler_main(). */
#define CAPTURE_SAMPLER_FLAG "--as-sampler"
