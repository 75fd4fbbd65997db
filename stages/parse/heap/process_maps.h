/* A copy of /proc/PID/maps. */
#pragma once

#include "base/text.h"

typedef struct {
    guint64 start;
    guint64 end;
    guint64 offset;
    const char *path; /* can be empty */
} ProcessMap;

typedef struct ProcessMaps ProcessMaps;

ProcessMaps *process_maps_new(void);
void process_maps_free(ProcessMaps *maps);

/* FALSE if the line is no map. */
gboolean process_maps_add(ProcessMaps *maps, Text line);
/* NULL when nothing is mapped there. Valid until the next is added. */
const ProcessMap *process_maps_find(ProcessMaps *maps, guint64 address);
