/* Lists as JSON arrays. */
#pragma once

#include "base/json_writer.h"
#include "stages/store/results/run_result.h"

/* `texts` are const char *, and NULL is an empty list. */
static inline void json_put_strings(JsonWriter *json, const GPtrArray *texts) {
    json_open_array(json);
    for (guint i = 0; texts && i < texts->len; i++)
        json_put_string(json, texts->pdata[i]);
    json_close_array(json);
}

/* `issues` are RunIssue. */
static inline void json_put_issues(JsonWriter *json, const GArray *issues) {
    json_open_array(json);
    for (guint i = 0; i < issues->len; i++) {
        const RunIssue *issue = &g_array_index(issues, RunIssue, i);
        json_new_line(json);
        json_open_object(json);
        json_put_string(json_key(json, "kind"), issue->kind);
        json_put_string(json_key(json, "source"), issue->source);
        json_put_string(json_key(json, "message"), issue->message);
        json_close_object(json);
    }
    json_close_array(json);
}
