/* SurfaceFlinger's frame timeline. A layer's frame is presented when the display frame that took
 * it ends, which can be logged before or after it, so frames are held until the trace ends. */
#include "stages/parse/perfetto/reader.h"
#include "stages/store/model/frames.h"

enum { ACTUAL_DISPLAY = 2, EXPECTED_SURFACE = 3, ACTUAL_SURFACE = 4, FRAME_END = 5 };
enum { COOKIE = 1, TOKEN = 2, DISPLAY_TOKEN = 3, PID = 4, LAYER = 5, PRESENT_TYPE = 6, JANK = 9 };

typedef struct {
    gint64 key;
    gint64 value;
} Entry;

typedef struct {
    FrameStreamId stream;
    gint64 cookie;
    gint64 token;
    gint64 display_token;
    gint64 start_ns;
    gint64 losses; /* how many came before it */
    guint32 jank_types;
    gboolean dropped;
} SurfaceFrame;

struct FrameTimeline {
    GArray *surfaces;     /* SurfaceFrame */
    GHashTable *streams;  /* "pid layer" -> FrameStreamId */
    GHashTable *expected; /* these four are sets of Entry. Token -> intended start */
    GHashTable *due;      /* token -> the cookie of its expected frame */
    GHashTable *displays; /* token -> cookie */
    GHashTable *ends;     /* cookie -> time */
    gint64 losses;
};

static GHashTable *entries_new(void) {
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static void put(GHashTable *entries, gint64 key, gint64 value) {
    g_hash_table_add(entries, g_memdup2(&(Entry){key, value}, sizeof(Entry)));
}

static const gint64 *get(GHashTable *entries, gint64 key) {
    const Entry *entry = g_hash_table_lookup(entries, &key);
    return entry ? &entry->value : NULL;
}

FrameTimeline *frame_timeline_new(void) {
    FrameTimeline *timeline = g_new(FrameTimeline, 1);
    *timeline = (FrameTimeline){g_array_new(FALSE, FALSE, sizeof(SurfaceFrame)),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                entries_new(),
                                entries_new(),
                                entries_new(),
                                entries_new()};
    return timeline;
}

static FrameStreamId stream_of(PerfettoReader *reader, Text layer, gint32 pid) {
    g_autofree char *key = g_strdup_printf("%d %.*s", pid, (int)layer.size, layer.at);
    FrameStreamId stream = GPOINTER_TO_INT(g_hash_table_lookup(reader->frames->streams, key));
    if (!stream) {
        stream = source_frame_stream(reader->source, FRAMES_TIMELINE, layer, TEXT(""), pid);
        g_hash_table_insert(reader->frames->streams, g_steal_pointer(&key),
                            GINT_TO_POINTER(stream));
    }
    return stream;
}

static FrameVerdict verdict_of(guint32 jank_types) {
    if (!jank_types)
        return FRAME_UNJUDGED;
    return jank_types & ~(guint32)(JANK_TYPES_ON_TIME | JANK_TYPES_EXCUSED) ? FRAME_MISSED
                                                                            : FRAME_ON_TIME;
}

static void add_expected(FrameTimeline *timeline, gint64 ts_ns, const ProtoFlat *event) {
    put(timeline->expected, event->ints[TOKEN], ts_ns);
    put(timeline->due, event->ints[TOKEN], event->ints[COOKIE]);
}

static void add_surface(PerfettoReader *reader, gint64 ts_ns, const ProtoFlat *event) {
    enum { DROPPED = 4 };
    SurfaceFrame frame = {stream_of(reader, event->texts[LAYER], (gint32)event->ints[PID]),
                          event->ints[COOKIE],
                          event->ints[TOKEN],
                          event->ints[DISPLAY_TOKEN],
                          ts_ns,
                          reader->frames->losses,
                          (guint32)event->ints[JANK],
                          event->ints[PRESENT_TYPE] == DROPPED};
    g_array_append_val(reader->frames->surfaces, frame);
}

gboolean perfetto_frame_event(PerfettoReader *reader, gint64 ts_ns, Text message) {
    FrameTimeline *timeline = reader->frames;
    Proto proto = proto_open(message);
    ProtoField field;
    while (proto_next(&proto, &field)) {
        ProtoFlat event;
        if (!proto_flatten(field.bytes, JANK, &event))
            return FALSE;
        if (field.number == ACTUAL_DISPLAY)
            put(timeline->displays, event.ints[TOKEN], event.ints[COOKIE]);
        else if (field.number == EXPECTED_SURFACE)
            add_expected(timeline, ts_ns, &event);
        else if (field.number == ACTUAL_SURFACE)
            add_surface(reader, ts_ns, &event);
        else if (field.number == FRAME_END)
            put(timeline->ends, event.ints[COOKIE], ts_ns);
    }
    return !proto.broken;
}

void perfetto_lose_frames(PerfettoReader *reader) {
    reader->frames->losses++;
}

/* NULL when the trace does not say. Without any display frames, a frame's own end stands in. */
static const gint64 *present_of(const FrameTimeline *timeline, const SurfaceFrame *surface) {
    const gint64 *cookie = g_hash_table_size(timeline->displays)
                               ? get(timeline->displays, surface->display_token)
                               : &surface->cookie;
    return cookie ? get(timeline->ends, *cookie) : NULL;
}

/* 0 when the trace does not say. */
static gint64 end_of(const FrameTimeline *timeline, const gint64 *cookie) {
    const gint64 *end_ns = cookie ? get(timeline->ends, *cookie) : NULL;
    return end_ns ? *end_ns : 0;
}

/* `losses` has, for each stream, how many came before its last frame, or -1 if that had no time. */
static void add_frame(PerfettoReader *reader, const SurfaceFrame *surface, GHashTable *losses) {
    const gint64 *present_ns = present_of(reader->frames, surface);
    const gint64 *intended_ns = get(reader->frames->expected, surface->token);
    const gint64 *earlier_losses = get(losses, surface->stream);
    Frame frame = {.present_ns = present_ns ? *present_ns : surface->start_ns,
                   .intended_ns = intended_ns ? *intended_ns : surface->start_ns,
                   .has_intended = TRUE,
                   .verdict = verdict_of(surface->jank_types),
                   .after_gap = earlier_losses && *earlier_losses != surface->losses,
                   .dropped = surface->dropped || !present_ns,
                   .jank_types = surface->jank_types,
                   .vsync_id = MAX(surface->token, 0),
                   .expected_end_ns =
                       end_of(reader->frames, get(reader->frames->due, surface->token)),
                   .actual_start_ns = surface->start_ns,
                   .actual_end_ns = end_of(reader->frames, &surface->cookie)};
    put(losses, surface->stream, present_ns || surface->dropped ? surface->losses : -1);
    Interval extent = reader->source->extent;
    source_add_frame(reader->source, surface->stream, frame);
    /* SurfaceFlinger flushes frames from long before the trace began. */
    if (frame.present_ns < reader->tracing_started_ns)
        reader->source->extent = extent;
}

void perfetto_close_frames(PerfettoReader *reader) {
    FrameTimeline *timeline = reader->frames;
    g_autoptr(GHashTable) losses = entries_new();
    for (guint i = 0; i < timeline->surfaces->len; i++)
        add_frame(reader, &g_array_index(timeline->surfaces, SurfaceFrame, i), losses);
    g_array_unref(timeline->surfaces);
    g_hash_table_unref(timeline->streams);
    g_hash_table_unref(timeline->expected);
    g_hash_table_unref(timeline->due);
    g_hash_table_unref(timeline->displays);
    g_hash_table_unref(timeline->ends);
    g_clear_pointer(&reader->frames, g_free);
}
