#include "stages/report/job/verdict_json.h"

#include "stages/report/job/verdict_notes.h"
#include "stages/report/png/chart_file.h"
#include "stages/report/text/json_lists.h"
#include "stages/report/text/prose.h"
#include "stages/store/results/verdict_words.h"

static void put_unless_empty(JsonWriter *json, const char *text) {
    json_put_string(json, *text ? text : NULL);
}

static void put_causes(JsonWriter *json, const GArray *causes) {
    json_open_array(json);
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = &g_array_index(causes, Cause, i);
        json_open_object(json);
        json_put_string(json_key(json, "metric"), cause->metric);
        json_put_string(json_key(json, "scope"), cause->scope);
        put_unless_empty(json_key(json, "phase"), cause->phase);
        json_put_real(json_key(json, "value"), cause->value);
        json_put_real(json_key(json, "baseline"), cause->baseline);
        json_put_string(json_key(json, "unit"), cause->unit);
        if (cause_is_label(cause)) {
            put_unless_empty(json_key(json, "from"), cause->label_from);
            put_unless_empty(json_key(json, "to"), cause->label_to);
        }
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_check(JsonWriter *json, const Check *check, const Trend *trend) {
    json_new_line(json);
    json_open_object(json);
    json_put_string(json_key(json, "kind"), check_kind_name(check->kind));
    json_put_string(json_key(json, "series"), check->series);
    json_put_string(json_key(json, "build"), check->build);
    json_put_string(json_key(json, "metric"), check->metric);
    json_put_string(json_key(json, "scope"), check->scope);
    put_unless_empty(json_key(json, "phase"), check->phase);
    json_put_real(json_key(json, "value"), check->value);
    json_put_real(json_key(json, "baseline"), check->baseline);
    json_put_string(json_key(json, "verdict"), verdict_name(check->verdict));
    put_unless_empty(json_key(json, "since"), check->since);
    put_causes(json_key(json, "causes"), check->causes);
    g_autofree char *leader = check->leader ? check_subject(check->leader) : NULL;
    json_put_string(json_key(json, "moved_with"), leader);
    put_unless_empty(json_key(json, "last_good"), check->last_good);
    json_put_string(json_key(json, "reason"), check->reason);
    json_put_bool(json_key(json, "stale"), check->stale);
    json_put_string(json_key(json, "unit"), check->unit);
    json_put_string(json_key(json, "better"), better_name(check->better));
    json_put_real(json_key(json, "min"), check->min);
    json_put_real(json_key(json, "max"), check->max);
    json_put_real(json_key(json, "detectable"), check->detectable);
    json_put_strings(json_key(json, "runs"), check->runs);
    json_put_string(json_key(json, "chart"), trend ? trend->path : NULL);
    json_close_object(json);
}

static void put_pivot(JsonWriter *json, const Pivot *pivot, const Chart *chart) {
    g_autofree char *path = chart_file_path(chart->name);
    json_new_line(json);
    json_open_object(json);
    json_put_string(json_key(json, "title"), pivot->title);
    json_put_string(json_key(json, "unit"), pivot->unit);
    json_put_strings(json_key(json, "rows"), pivot->rows);
    json_put_strings(json_key(json, "columns"), pivot->columns);
    json_open_array(json_key(json, "values"));
    for (guint row = 0; row < pivot->rows->len; row++) {
        json_open_array(json);
        for (guint column = 0; column < pivot->columns->len; column++)
            json_put_real(json, pivot_value(pivot, row, column));
        json_close_array(json);
    }
    json_close_array(json);
    json_put_string(json_key(json, "chart"), path);
    json_close_object(json);
}

/* A finding names its checks by their places in "checks". */
static void put_findings(JsonWriter *json, const Findings *findings) {
    const GPtrArray *checks = findings->job->verdicts->checks;
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < checks->len; i++)
        g_hash_table_insert(places, checks->pdata[i], GUINT_TO_POINTER(i));
    json_open_array(json);
    for (guint i = 0; i < findings->stories->len; i++) {
        const Story *story = findings->stories->pdata[i];
        g_autofree char *sentence = prose_plain(story->sentence);
        json_new_line(json);
        json_open_object(json);
        json_put_string(json_key(json, "verdict"), verdict_name(story->verdict));
        json_put_string(json_key(json, "text"), sentence);
        json_open_array(json_key(json, "checks"));
        for (guint j = 0; j < story->checks->len; j++)
            json_put_int(json,
                         GPOINTER_TO_UINT(g_hash_table_lookup(places, story->checks->pdata[j])));
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
}

void json_add_verdicts(JsonWriter *json, const Summary *summary) {
    const Verdicts *verdicts = summary->job->verdicts;
    g_autoptr(GPtrArray) warnings = job_warnings(summary->job);
    put_unless_empty(json_key(json, "build"), verdicts->build);
    json_put_strings(json_key(json, "warnings"), warnings);
    json_open_array(json_key(json, "checks"));
    for (guint i = 0; i < verdicts->checks->len; i++) {
        const Check *check = verdicts->checks->pdata[i];
        put_check(json, check, trends_find(summary->trends, check));
    }
    json_close_array(json);
    put_findings(json_key(json, "findings"), summary->findings);
    json_open_array(json_key(json, "tables"));
    for (guint i = 0; i < verdicts->pivots->len; i++)
        put_pivot(json, verdicts->pivots->pdata[i], summary->pivot_charts->pdata[i]);
    json_close_array(json);
}
