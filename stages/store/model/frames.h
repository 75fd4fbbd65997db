/* Frames, by stream: one layer, one window or one of an engine's frame loops. */
#pragma once

#include "stages/store/model/source.h"

/* How the present times were found, the most exact first. */
typedef enum {
    FRAMES_TIMELINE, /* Perfetto's frame timeline */
    FRAMES_LATENCY,  /* SurfaceFlinger's present fences */
    FRAMES_GFXINFO,  /* when the UI toolkit finished each frame */
    FRAMES_SWAPS,    /* buffer swaps in a trace */
    FRAMES_ENGINE,   /* the start of an engine's first frame, then the end of each */
} FrameKind;

/* When no frame is due for longer than this, the screen is idle. */
#define FRAMES_IDLE_NS (100 * NS_PER_MS)

typedef enum { FRAME_UNJUDGED, FRAME_ON_TIME, FRAME_MISSED } FrameVerdict;

/* SurfaceFlinger's reasons, of which a frame can have several. */
typedef enum {
    JANK_TYPE_NONE = 1,
    JANK_TYPE_SF_SCHEDULING = 2,
    JANK_TYPE_PREDICTION_ERROR = 4,
    JANK_TYPE_DISPLAY_HAL = 8,
    JANK_TYPE_SF_CPU_DEADLINE = 16,
    JANK_TYPE_SF_GPU_DEADLINE = 32,
    JANK_TYPE_APP_DEADLINE = 64,
    JANK_TYPE_BUFFER_STUFFING = 128,
    JANK_TYPE_UNKNOWN = 256,
    JANK_TYPE_SF_STUFFING = 512,
    JANK_TYPE_DROPPED = 1024,
    JANK_TYPE_NON_ANIMATING = 2048,
    JANK_TYPE_APP_RESYNCED_JITTER = 4096,
    JANK_TYPE_DISPLAY_NOT_ON = 8192,
    JANK_TYPE_MODE_CHANGE = 16384,
    JANK_TYPE_POWER_MODE_CHANGE = 32768,
} JankType;

/* The types that nobody sees as a jank. */
enum {
    JANK_TYPES_ON_TIME = JANK_TYPE_NONE | JANK_TYPE_BUFFER_STUFFING,
    JANK_TYPES_EXCUSED = JANK_TYPE_SF_STUFFING | JANK_TYPE_NON_ANIMATING |
                         JANK_TYPE_DISPLAY_NOT_ON | JANK_TYPE_MODE_CHANGE |
                         JANK_TYPE_POWER_MODE_CHANGE,
};

/* Only `present_ns` is required: zero is right for the rest where a capture does not say. */
typedef struct {
    gint64 present_ns;
    gint64 intended_ns; /* when work on it was meant to start, if `has_intended` */
    gboolean has_intended;
    FrameVerdict verdict; /* the platform's */
    gboolean after_gap;   /* frames may be missing before it, so it has no frame time */
    gboolean dropped;     /* drawn but never shown: it counts as a frame, and is no present */

    /* From the frame timeline. */
    guint32 jank_types;     /* a set of JankType */
    gint64 vsync_id;        /* which its doFrame and DrawFrames slices have in their names */
    gint64 expected_end_ns; /* when the app's work was due; it was expected from `intended_ns` */
    gint64 actual_start_ns; /* the app's work */
    gint64 actual_end_ns;
} Frame;

typedef gint64 FrameStreamId;

/* "StatusBar" for "ab12cd3 StatusBar": the window manager's id changes with every start. */
Text layer_without_id(Text name);
/* Also without the rest that differs from run to run, such as "#211". */
Text layer_without_run_details(Text name);

/* Finds or adds a stream. A leading "TX - " or id and a trailing "#N" are not part of its name.
 * `process` is empty and `pid` 0 when unknown; with only a pid, the source's tasks name it.
 * A stream of no known process can stand for the app's. */
FrameStreamId source_frame_stream(Source *source, FrameKind kind, Text name, Text process,
                                  gint64 pid);

/* Frames can come in any order, each once. Their times are valid ones (time_is_valid). A frame
 * time is the gap between two presents, so N frame times take N + 1 frames. Widens the extent. */
void source_add_frame(Source *source, FrameStreamId stream, Frame frame);

const char *frame_kind_name(FrameKind kind);

/* A stream as it is read back. */
typedef struct {
    const Source *source;
    FrameKind kind;
    char *name;
    char *process;  /* NULL when unknown */
    GArray *frames; /* Frame, by present time; never empty */
} FrameStream;

FrameStream *frame_stream_new(const Source *source, FrameKind kind, const char *name,
                              const char *process);
void frame_stream_free(FrameStream *stream);
/* Restores the order after frames were appended. */
void frame_stream_sort(FrameStream *stream);

/* Once the input is closed: FrameStream *, for each stream of the source that has a frame. */
GPtrArray *source_read_frame_streams(const Source *source);
