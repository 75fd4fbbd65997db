#include "stages/report/run/page_lead.h"

#include <math.h>

#include "base/short_names.h"
#include "stages/report/text/json_lists.h"
#include "stages/store/results/metric_title.h"

typedef struct {
    const char *metric;
    const char *scope;
    const char *value;
    const char *note;   /* can be NULL */
    const char *status; /* can be NULL */
} Tile;

static void add_tile(Page *page, Tile tile) {
    enum { SCOPE_LETTERS = 40 };
    g_autofree char *scope = short_name(tile.scope, SCOPE_LETTERS);
    g_autofree char *title = metric_title(tile.metric, scope);
    g_autofree char *name = metric_config_name(tile.metric, tile.scope);
    JsonWriter *json = page_open_block(page, "number");
    json_put_string(json_key(json, "title"), title);
    json_put_string(json_key(json, "name"), name);
    json_put_string(json_key(json, "value"), tile.value);
    json_put_string(json_key(json, "note"), tile.note);
    json_put_string(json_key(json, "status"), tile.status);
    json_close_object(json);
}

void page_add_key_numbers(Page *page, const GArray *metrics) {
    page_open_section(page, "Key numbers");
    for (guint i = 0; i < metrics->len; i++) {
        const Metric *metric = &g_array_index(metrics, Metric, i);
        if (!metric->headline)
            continue;
        g_autofree char *value = value_for_people(metric->value, metric->unit);
        g_autofree char *note = metric_remark(metric, 0.995);
        add_tile(page, (Tile){metric->name, metric->scope, value, note});
    }
    page_close_section(page);
}

static void add_changes(Page *page, Database *database) {
    enum { METRIC, SCOPE, FROM, TO, UNIT, PERCENT, REMARK };
    g_autoptr(Query) rows = database_query(
        database, "SELECT metric, ifnull(changes.scope, ''), before, after, unit, change, remark"
                  " FROM findings JOIN changes USING (metric)"
                  " WHERE findings.scope IS changes.scope ORDER BY findings.rowid");
    while (database_next(database, rows)) {
        double from = query_double(rows, FROM), to = query_double(rows, TO);
        double percent = query_double(rows, PERCENT);
        g_autofree char *before = value_beside(from, to, query_text(rows, UNIT));
        g_autofree char *after = value_beside(to, from, query_text(rows, UNIT));
        g_autofree char *note = g_strconcat(before, " → ", after, NULL);
        g_autofree char *value = g_strdup_printf("%+.1f%%", percent);
        add_tile(page, (Tile){query_text(rows, METRIC), query_text(rows, SCOPE),
                              isnan(percent) ? after : value, note, query_text(rows, REMARK)});
    }
}

void page_add_findings(Page *page, Database *database, const char *outcome) {
    g_autoptr(GPtrArray) sentences = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Query) rows =
        database_query(database, "SELECT finding FROM findings WHERE metric IS NULL");
    while (database_next(database, rows))
        g_ptr_array_add(sentences, g_strdup(query_text(rows, 0)));
    page_open_section(page, "What moved");
    JsonWriter *json = page_open_block(page, "outcome");
    json_put_string(json_key(json, "status"), outcome);
    json_put_strings(json_key(json, "sentences"), sentences);
    json_close_object(json);
    if (database_int(database, "SELECT count(metric) FROM findings"))
        add_changes(page, database);
    page_close_section(page);
}
