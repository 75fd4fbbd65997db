/* The order of a series' builds. */
#pragma once

#include "stages/judge/build.h"

#define NO_TIME G_MININT64

/* An ISO 8601 date, or date and time. Without a zone it is UTC. */
gboolean build_time_parse(const char *text, gint64 *time_us);
gboolean build_looks_like_hash(const char *name);

/* Negative when `a` is older, positive when newer, and 0 when neither times nor names tell. */
int builds_compare(const Build *a, const Build *b);

/* Takes Build * in the order first seen, and leaves them oldest first. */
void builds_sort(GPtrArray *builds);
