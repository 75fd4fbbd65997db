/* What to record, and from what. */
#pragma once

#include <glib.h>

typedef enum { TARGET_ADB, TARGET_LOCAL, TARGET_IOS } TargetKind;

/* What is read from procfs and sysfs. */
typedef enum {
    NODE_STAT,
    NODE_CPU_FREQ,
    NODE_GPU_FREQ,
    NODE_DDR_FREQ,
    NODE_DSU_FREQ,
    NODE_THERMAL_ZONE,
    NODE_SAMPLED_COUNT,
    /* These are read once. */
    NODE_CPU_FREQ_TABLE = NODE_SAMPLED_COUNT,
    NODE_GPU_FREQ_TABLE,
    NODE_DDR_FREQ_TABLE,
    NODE_THERMAL_ZONE_NAME,
    NODE_METRIC_COUNT,
} NodeMetric;

typedef enum {
    CONTENT_TICKS,
    CONTENT_FREQUENCY,
    CONTENT_TABLE,
    CONTENT_NUMBER,
    CONTENT_NAME
} NodeContent;

typedef struct {
    const char *name;
    NodeContent kind;
    gboolean numbered; /* it has a value for each CPU or zone, so its paths need a * */
} NodeMetricInfo;

extern const NodeMetricInfo node_metrics[NODE_METRIC_COUNT];

#define UNIT_BY_SIZE 0

/* A place where some devices keep a metric. */
typedef struct {
    NodeMetric metric;
    char *path;    /* one * can stand for the number of a CPU or zone */
    double khz;    /* the node's unit, or UNIT_BY_SIZE; 1 for what is no frequency */
    GRegex *match; /* optional: the value is the first group in the last line that matches */
} DeviceNode;

typedef enum {
    EVENTS_SCHED = 1 << 0,
    EVENTS_FREQ = 1 << 1,
    EVENTS_IDLE = 1 << 2,
    EVENTS_SLICES = 1 << 3,
    EVENTS_WAITS = 1 << 4, /* binder, locks, and the system's part in a launch */
    EVENTS_MEMORY = 1 << 5,
    EVENTS_ENERGY = 1 << 6,
    /* No module names these; the phone decides. */
    EVENTS_FRAME_TIMELINE = 1 << 7,
    EVENTS_INTERRUPTS = 1 << 8,
    EVENTS_GPU_FREQ = 1 << 9,
    EVENTS_THERMAL = 1 << 10,
} EventGroups;

/* A source that can be about one app. */
typedef struct {
    gboolean wanted;
    const char *app;    /* NULL for the whole system */
    const char *detail; /* the counters' events, or the frames' layer */
    gint64 period_ms;
    gboolean period_given; /* by the user */
} AppSource;

typedef struct {
    TargetKind target;
    const char *serial; /* NULL for the only device */
    gboolean execute_su;
    gboolean online; /* sample with the device's shell */
    gint64 duration_ms;
    const char *workload; /* optional: a shell command for this machine */
    guint repeats;        /* 0 for one recording, in the run's own folder */
    gint64 cool_down_ms;  /* the longest wait between two */

    EventGroups events;
    gboolean use_ftrace;       /* in place of Perfetto */
    const char *slices_app;    /* NULL for every app */
    const char *perfetto_conf; /* optional: the user's config, as text that parses */

    GArray *nodes; /* DeviceNode, in the order to try them */
    gboolean wants_metric[NODE_METRIC_COUNT];
    gboolean can_lack[NODE_METRIC_COUNT]; /* no module names it, so its lack is no failure */
    gint64 period_ms[NODE_METRIC_COUNT];
    GArray *zones; /* guint; empty for all */

    AppSource counters, hotspots, frames, memory, heap, launch;
    gboolean profiler;
    const char *instruments_template;

    GStringChunk *strings; /* holds the text above */
} CaptureRequest;

CaptureRequest *capture_request_new(void);
void capture_request_free(CaptureRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaptureRequest, capture_request_free)

/* A copy that lasts as long as the request. NULL stays NULL. */
const char *capture_request_keep(CaptureRequest *request, const char *text);
