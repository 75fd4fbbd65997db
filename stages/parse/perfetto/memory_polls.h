/* The memory parts of a SysStats packet. */
#pragma once

#include "stages/parse/perfetto/reader.h"

enum { SYS_STATS_MEMINFO = 1, SYS_STATS_PRESSURE = 14 };

/* Reads those two fields of the message. */
gboolean perfetto_read_system_memory(PerfettoReader *reader, gint64 ts_ns, Text message);
