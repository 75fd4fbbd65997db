/* What Snapdragon Profiler's exports share. A metric's name alone need not tell it apart, so its
 * counter is named only once all are known: by the name without any "[N]" where that is enough,
 * and else after its process and category too, as in "com.example.game: FPS". */
#pragma once

#include "stages/parse/damage.h"
#include "stages/parse/format.h"
#include "stages/parse/input/csv.h"

typedef struct Readings Readings;
typedef struct Reading Reading;

Readings *readings_new(Source *source);
void readings_free(Readings *readings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Readings, readings_free)

/* Finds or adds a metric. `process` is empty or "Global" for the whole system. NULL, which
 * readings_add() reports, past the limit on metrics. */
Reading *readings_find(Readings *readings, Text process, Text category, Text metric);
/* Adds the cell's number. An empty cell is no sample, and NaN or infinity is unknown. */
void readings_add(Readings *readings, Reading *reading, gint64 ts_ns, const CsvReader *csv,
                  Text cell);
/* Makes a counter of each metric. Returns whether there was any sample. */
gboolean readings_finish(Readings *readings);

/* Reads a cell of whole microseconds, from 0 up. */
gboolean snapdragon_time(const CsvReader *csv, Text cell, gint64 *ts_ns);
