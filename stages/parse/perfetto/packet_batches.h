/* Reads a trace's packets in order, while other threads unpack later ones and decode their kernel
 * events, which are most of the work. */
#pragma once

#include "stages/parse/perfetto/reader.h"

/* Returns how the trace ended. */
Split perfetto_read_packets(PerfettoReader *reader, Splitter *splitter);
