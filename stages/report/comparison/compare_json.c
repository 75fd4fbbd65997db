#include "stages/report/comparison/compare_json.h"

#include "base/json_writer.h"
#include "base/output_file.h"
#include "stages/report/text/json_lists.h"

static void put_values(JsonWriter *json, const GArray *values) {
    json_open_array(json);
    for (guint i = 0; i < values->len; i++)
        json_put_real(json, g_array_index(values, double, i));
    json_close_array(json);
}

static void put_change(JsonWriter *json, const Change *change) {
    json_new_line(json);
    json_open_object(json);
    json_put_string(json_key(json, "metric"), change->metric->name);
    json_put_string(json_key(json, "scope"), change->metric->scope);
    json_put_string(json_key(json, "unit"), change->metric->unit);
    json_put_bool(json_key(json, "key"), change->is_key);
    json_put_real(json_key(json, "before"), change->median[BEFORE]);
    json_put_real(json_key(json, "after"), change->median[AFTER]);
    json_put_int(json_key(json, "n_before"), change->values[BEFORE]->len);
    json_put_int(json_key(json, "n_after"), change->values[AFTER]->len);
    json_put_real(json_key(json, "change"), change->amount);
    json_put_real(json_key(json, "low"), change->low);
    json_put_real(json_key(json, "high"), change->high);
    json_put_string(json_key(json, "verdict"), change_verdict_name(change->verdict));
    json_put_string(json_key(json, "remark"), change->remark);
    json_put_real(json_key(json, "repeats_needed"), change->repeats_needed);
    put_values(json_key(json, "values_before"), change->values[BEFORE]);
    put_values(json_key(json, "values_after"), change->values[AFTER]);
    json_close_object(json);
}

gboolean report_compare_json(const RunResult *comparison, const GArray *changes, const char *path,
                             GError **error) {
    g_autoptr(OutputFile) file = output_file_new(path, error);
    FILE *stream = file ? output_file_stream(file, error) : NULL;
    if (!stream)
        return FALSE;
    JsonWriter json;
    json_start(&json, stream, JSON_FOR_FILE);
    json_open_object(&json);
    json_put_int(json_key(&json, "schema"), 1);
    json_put_string(json_key(&json, "before"), key_values_find(comparison->properties, "before"));
    json_put_string(json_key(&json, "after"), key_values_find(comparison->properties, "after"));
    json_put_string(json_key(&json, "phase"), key_values_find(comparison->properties, "phase"));
    json_put_issues(json_key(&json, "issues"), comparison->issues);
    json_open_array(json_key(&json, "changes"));
    for (guint i = 0; i < changes->len; i++)
        put_change(&json, &g_array_index(changes, Change, i));
    json_close_array(&json);
    json_close_object(&json);
    json_finish(&json);
    return output_file_commit(file, error);
}
