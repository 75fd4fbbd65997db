/* Lists as JSON arrays. */
#pragma once

#include "base/json_writer.h"

/* `texts` are const char *, and NULL is an empty list. */
static inline void json_put_strings(JsonWriter *json, const GPtrArray *texts) {
    json_open_array(json);
    for (guint i = 0; texts && i < texts->len; i++)
        json_put_string(json, texts->pdata[i]);
    json_close_array(json);
}
