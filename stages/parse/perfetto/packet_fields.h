/* The payloads of a TracePacket, by their numbers and names in Perfetto's schema. */
#pragma once

#include <glib.h>

enum {
    PACKET_FTRACE_EVENTS = 1,
    PACKET_SYNCHRONIZATION_MARKER = 36,
    PACKET_DEFLATED = 50,
    PACKET_ZSTD = 133
};

/* NULL for a field of the header, or one that is newer than the list. */
const char *packet_field_name(guint32 number);
/* It tells how the trace was made, and holds nothing that a user could miss. */
gboolean packet_field_is_bookkeeping(guint32 number);
