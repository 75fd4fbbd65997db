/* The state of one Perfetto trace being read, and what a handler of its packets provides.
 * Field numbers are those of Perfetto's perfetto_trace.proto. Decoders return FALSE on damage. */
#pragma once

#include "stages/parse/damage.h"
#include "stages/parse/input/protobuf.h"
#include "stages/parse/kernel/kernel_trace.h"
#include "stages/parse/perfetto/bundle_items.h"
#include "stages/parse/perfetto/custom_clocks.h"
#include "stages/parse/perfetto/sequence.h"
#include "stages/parse/perfetto/splitter.h"

enum { CLOCK_ID_MONOTONIC = 3, CLOCK_ID_MONOTONIC_RAW = 5, CLOCK_ID_BOOT = 6 };

typedef struct {
    gboolean seen;
    gboolean may_have_lost; /* packets were dropped since its last bundle */
    guint64 first_lost;     /* the kernel's count of lost events when the trace began */
    gboolean has_stats;
} PerfettoCpu;

typedef struct FrameTimeline FrameTimeline;

typedef struct PerfettoReader PerfettoReader;

/* Reads one kind of payload. handlers.c lists them. */
typedef struct {
    guint32 field;    /* of TracePacket */
    guint64 interned; /* INTERNED_BIT() of each kind that it looks up; no other is kept */

    /* One of these two. A packet whose time cannot be put on the boot clock is left out. */
    gboolean (*read)(PerfettoReader *reader, Text message);
    gboolean (*read_timed)(PerfettoReader *reader, gint64 ts_ns, Text message);

    /* Its packets can make a trace by themselves, on a clock that nothing ties to the boot clock.
     */
    gboolean stands_alone;

    /* The rest are optional. `open` makes what perfetto_state() gives, and `close` frees it. Both
     * are called once for each trace, in the order of the table. */
    gpointer (*open)(PerfettoReader *reader);
    void (*close)(PerfettoReader *reader, gpointer state);
    /* Packets that may have had this payload were dropped or damaged here. */
    void (*lose)(PerfettoReader *reader);
} PacketHandler;

/* Ends with NULL. */
extern const PacketHandler *const packet_handlers[];

typedef struct {
    const PacketHandler *handler;
    gpointer state;
    gint64 unread;
} PacketField;

struct PerfettoReader {
    Source *source;
    KernelTrace *kernel;
    gint64 offset;               /* of the packet being read */
    CompressedPlace compressed;  /* what it was unpacked from */
    const DecodedBundle *bundle; /* its kernel events, if they are decoded; can be NULL */
    PerfettoSequence *sequence;  /* of that packet, with its interned data already added */
    gboolean packet_is_timed;

    /* damage_place.c */
    gint64 placed_offset; /* of the compressed data that the next two were worked out for */
    const char *place;
    gint64 place_number;

    /* packets.c */
    const PacketHandler *const *handlers;
    PacketField fields[PACKET_FIELD_LIMIT];
    guint64 interned_kinds;
    GHashTable *sequences;
    CustomClocks *custom_clocks;

    GArray *clock_readings[BUILTIN_CLOCKS]; /* clocks.c */
    guint64 own_clock_id;                   /* that stands in for the boot clock, or 0 */
    gint64 tracing_started_ns;
    gint64 latest_ns; /* stands in for the time of a packet that has none */

    PerfettoCpu cpus[MAX_CPUS];

    FrameTimeline *frames; /* frame_timeline.c */
};

/* What the handler of that field opened. */
static inline gpointer perfetto_state(const PerfettoReader *reader, guint32 field) {
    return reader->fields[field].state;
}

/* damage_place.c */
void perfetto_count_damage(PerfettoReader *reader, IssueKind kind, const char *problem);

/* FALSE, and counted, for a CPU past the limit. */
static inline gboolean perfetto_admit_cpu(PerfettoReader *reader, guint64 cpu) {
    if (cpu >= MAX_CPUS)
        damage_past_cpu_limit(reader->source, "offset", reader->offset);
    return cpu < MAX_CPUS;
}

/* clocks.c */
/* FALSE when no snapshot ties that clock to the boot clock. */
gboolean perfetto_to_boot(const PerfettoReader *reader, guint64 clock_id, gint64 *ts_ns);
/* Makes that built-in clock the trace's own, unless the trace already has a clock. */
gboolean perfetto_adopt_clock(PerfettoReader *reader, guint64 clock_id);

/* bundles.c */
/* For when the file stops early: what each CPU did after its last event is unknown. */
void perfetto_lose_all_cpus(PerfettoReader *reader);

/* trace_config.c: what tells whether the config's kernel events were really turned on. */
void perfetto_note_version(PerfettoReader *reader, Text version);
void perfetto_note_ftrace_setup(PerfettoReader *reader, Text stats);

/* frame_timeline.c */
FrameTimeline *frame_timeline_new(void);
gboolean perfetto_frame_event(PerfettoReader *reader, gint64 ts_ns, Text message);
/* Packets of the timeline were dropped here. */
void perfetto_lose_frames(PerfettoReader *reader);
/* Adds the frames to the source, and frees the timeline. */
void perfetto_close_frames(PerfettoReader *reader);
