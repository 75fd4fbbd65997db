/* What the records of tracecat's procfs.data and sysfs.data mean. */
#pragma once

#include <json.h>

#include "stages/store/model/source.h"

typedef struct Samples Samples;

Samples *samples_new(Source *source);
void samples_free(Samples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Samples, samples_free)

/* FALSE when `data` is not what that metric holds. A metric that is not known is passed over. */
gboolean samples_add(Samples *samples, const char *metric, gint64 ts_ns, json_object *data);
