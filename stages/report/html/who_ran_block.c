#include "stages/report/html/who_ran_block.h"

#include <math.h>

#include "base/interval.h"
#include "stages/report/text/json_lists.h"
#include "stages/store/results/who_ran.h"

/* Whole numbers are the shortest to write. */
static gint64 in_microseconds(double time_ms) {
    return llround(fmin(time_ms * 1000, 1e18));
}

static void put_runners(JsonWriter *json, Database *database, const char *chart, RunnerKind kind) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Query) rows = who_ran_query(database, chart, kind);
    json_open_object(json);
    json_open_array(json_key(json, "stretches"));
    gboolean is_open = FALSE;
    for (WhoRan row; who_ran_next(database, rows, &row); is_open = row.name != NULL) {
        if (!is_open) {
            json_open_array(json);
            json_put_int(json, row.start_ns / NS_PER_MS);
            json_put_int(json, row.length_ns / NS_PER_MS);
        }
        if (row.name && !g_hash_table_contains(places, row.name)) {
            char *name = g_strdup(row.name);
            g_hash_table_insert(places, name, GUINT_TO_POINTER(names->len));
            g_ptr_array_add(names, name);
        }
        if (row.name)
            json_put_int(json, GPOINTER_TO_UINT(g_hash_table_lookup(places, row.name)));
        json_put_int(json, in_microseconds(row.time_ms));
        if (!row.name)
            json_close_array(json);
    }
    if (is_open)
        json_close_array(json);
    json_close_array(json);
    json_put_strings(json_key(json, "names"), names);
    json_close_object(json);
}

void page_add_who_ran(Page *page, Database *database, const char *chart) {
    if (!who_ran_goes_with(database, chart))
        return;
    JsonWriter *json = page_open_block(page, "who_ran");
    json_put_string(json_key(json, "chart"), chart);
    put_runners(json_key(json, "processes"), database, chart, RUNNER_PROCESS);
    put_runners(json_key(json, "threads"), database, chart, RUNNER_THREAD);
    json_close_object(json);
}
