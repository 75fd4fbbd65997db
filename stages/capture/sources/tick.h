/* One reading of a set of nodes, put together from the sampler's lines (sampler.h), and written as
 * the JSON records of procfs.data and sysfs.data. */
#pragma once

#include "base/json_writer.h"
#include "stages/capture/request.h"

typedef struct {
    gint64 ts_ns;
    GHashTable *texts; /* path -> GString, empty when the node gave nothing */
} Tick;

Tick *tick_new(void);
void tick_free(Tick *tick);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tick, tick_free)

/* Only lines of nodes that are expected are kept. A line "?PATH" does the same. */
void tick_expect(Tick *tick, const char *path);
/* Returns TRUE for the line that completes the tick. */
gboolean tick_read_line(Tick *tick, Text line);

/* A file that a DeviceNode's path stands for. */
typedef struct {
    const char *path;
    int number; /* what the * stands for; -1 without one */
} Member;

/* The node's members among the tick's paths, by number. They borrow from the tick. */
GArray *tick_members(const Tick *tick, const DeviceNode *node);
gboolean tick_has_value(const Tick *tick, const DeviceNode *node, const Member *member);

/* Writes the record, without the members that have no value. Frequencies become kHz. */
void tick_write(const Tick *tick, const DeviceNode *node, const GArray *members, JsonWriter *json);
