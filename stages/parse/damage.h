/* The faults that many formats share, each reported in one way. */
#pragma once

#include "stages/parse/input/input.h"
#include "stages/store/model/source.h"

#define UNREADABLE_LINES "lines that could not be read"
#define UNREADABLE_ROWS "rows that could not be read"

/* Counts a line as an instance of `problem`, or reports that the file is `cut` in it. */
void damage_in_line(Source *source, const char *problem, gint64 line, gboolean cut);
/* Reports the lines that `input` left out for their length, if any. */
void damage_from_long_lines(Source *source, const Input *input);
/* Counts a record that is left out as its CPU is MAX_CPUS or higher. */
void damage_past_cpu_limit(Source *source, const char *unit, gint64 position);
