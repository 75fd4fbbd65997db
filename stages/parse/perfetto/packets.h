/* Reads a TracePacket's header, keeps its sequence up to date, and hands its payload over. */
#pragma once

#include "stages/parse/perfetto/reader.h"

/* `handlers` ends with NULL. */
void perfetto_open_packets(PerfettoReader *reader, const PacketHandler *const *handlers);
void perfetto_packet(PerfettoReader *reader, Text packet);
/* Closes the handlers, and tells the source what none of them took. */
void perfetto_close_packets(PerfettoReader *reader);
