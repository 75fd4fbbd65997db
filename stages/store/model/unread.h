/* Data in a capture that no reader took. It is no issue, and leaves the run ok. */
#pragma once

#include "base/text.h"
#include "stages/store/model/source.h"

/* Adds to the count under `what`, which is the data's name in its own format: "power_rails",
 * "sys_stats.vmstat". A call costs a hash look-up, so a hot loop adds up first. */
void source_count_unread(Source *source, Text what, gint64 count);
/* The same for "kind.name", such as "ftrace.rss_stat". */
void source_count_unread_of(Source *source, const char *kind, Text name, gint64 count);
/* Stores what was counted since the last call, under the file being read. */
void source_save_unread(Source *source);

/* "power_rails (1,440), process_stats (61) and 3 more". NULL when everything was read. */
char *unread_describe(Database *database);
