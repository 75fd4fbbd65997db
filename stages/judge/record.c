#include "stages/judge/record.h"

#include <string.h>

#include "stages/judge/build_order.h"
#include "stages/judge/history_file.h"
#include "stages/judge/judge.h"
#include "stages/judge/salvage.h"

typedef struct {
    Database *database;
    gint64 job;
    GArray *arrivals;
    GStringChunk *texts;
    GHashTable *subjects; /* name and scope -> id */
    GHashTable *shapes;   /* the same for a shape's fields */
    gboolean has_new_label;
} Recorder;

static const char *keep(Recorder *recorder, char *text) {
    const char *kept = g_string_chunk_insert_const(recorder->texts, text);
    g_free(text);
    return kept;
}

static Arrival *arrival_at(const Recorder *recorder, guint index) {
    return &g_array_index(recorder->arrivals, Arrival, index);
}

static Arrival place_by_labels(Recorder *recorder, const RunEntry *entry) {
    Arrival arrival = {entry, .build = g_tree_lookup(entry->labels, "build"), .time_us = NO_TIME};
    arrival.labelled = arrival.build && *arrival.build;
    for (int i = 0; i < SERIES_LABELS; i++) {
        const char *value = g_tree_lookup(entry->labels, series_labels[i]);
        arrival.series[i] = value ? value : "";
    }
    if (!*arrival.series[SERIES_SCENARIO])
        arrival.series[SERIES_SCENARIO] = arrival.labelled ? "default" : entry->origin;
    const char *time = g_tree_lookup(entry->labels, "time");
    if (time && !build_time_parse(time, &arrival.time_us))
        arrival.refusal =
            keep(recorder, g_strdup_printf("the label time of %s is \"%s\", which is not ISO 8601 "
                                           "such as 2026-01-31T02:00:00Z",
                                           entry->name, time));
    return arrival;
}

static void place_runs(Recorder *recorder, const GPtrArray *runs) {
    enum { CONTENT_NAME_DIGITS = 12 };
    g_autoptr(GHashTable) contents =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_checksum_free);
    for (guint i = 0; i < runs->len; i++) {
        const RunEntry *entry = runs->pdata[i];
        if (!g_hash_table_contains(contents, entry->origin))
            g_hash_table_insert(contents, entry->origin, g_checksum_new(G_CHECKSUM_SHA256));
        Arrival arrival = place_by_labels(recorder, entry);
        if (entry->database) {
            arrival.stamp = entry->key;
            g_checksum_update(g_hash_table_lookup(contents, entry->origin),
                              (const guchar *)entry->content, -1);
        }
        g_array_append_val(recorder->arrivals, arrival);
    }
    for (guint i = 0; i < runs->len; i++) {
        Arrival *arrival = arrival_at(recorder, i);
        GChecksum *content = g_hash_table_lookup(contents, arrival->entry->origin);
        if (!arrival->labelled)
            arrival->build = g_string_chunk_insert_len(
                recorder->texts, g_checksum_get_string(content), CONTENT_NAME_DIGITS);
    }
}

static gint64 series_id(Recorder *recorder, const Arrival *arrival) {
    const char *const *labels = arrival->series;
    gint64 id =
        database_int(recorder->database,
                     "SELECT id FROM series WHERE branch = ? AND device = ? AND scenario = ?",
                     "sss", labels[0], labels[1], labels[2]);
    return id ? id
              : database_run(recorder->database, "INSERT INTO series VALUES (NULL, ?, ?, ?)", "sss",
                             labels[0], labels[1], labels[2]);
}

static gint64 find_build(Recorder *recorder, gint64 series, const Arrival *arrival) {
    return database_int(recorder->database, "SELECT id FROM build WHERE series = ? AND name = ?",
                        "ls", series, arrival->build);
}

/* Hashes are ordered as first seen, which says nothing about two that are first seen together. */
static void refuse_unordered_hashes(Recorder *recorder) {
    g_autoptr(GHashTable) first_new = g_hash_table_new(NULL, NULL); /* series -> build */
    g_autoptr(GHashTable) refusals = g_hash_table_new(NULL, NULL);  /* series -> text */
    g_autofree gpointer *series_of = g_new0(gpointer, recorder->arrivals->len);
    for (guint i = 0; i < recorder->arrivals->len; i++) {
        const Arrival *arrival = arrival_at(recorder, i);
        if (!arrival->labelled || arrival->time_us != NO_TIME || arrival->refusal ||
            !build_looks_like_hash(arrival->build))
            continue;
        gint64 series = series_id(recorder, arrival);
        if (find_build(recorder, series, arrival))
            continue;
        gpointer key = series_of[i] = GSIZE_TO_POINTER(series);
        const char *first = g_hash_table_lookup(first_new, key);
        if (!first)
            g_hash_table_insert(first_new, key, (gpointer)arrival->build);
        else if (!g_str_equal(first, arrival->build))
            g_hash_table_insert(
                refusals, key,
                (gpointer)keep(recorder,
                               g_strdup_printf("the new builds %s and %s look like commit hashes, "
                                               "so they need the label time to put them in order",
                                               first, arrival->build)));
    }
    for (guint i = 0; i < recorder->arrivals->len; i++)
        if (series_of[i])
            arrival_at(recorder, i)->refusal = g_hash_table_lookup(refusals, series_of[i]);
}

static gint64 remember(GHashTable *ids, const char *key, gint64 id) {
    g_hash_table_insert(ids, g_strdup(key), GSIZE_TO_POINTER(id));
    return id;
}

static gint64 subject_id(Recorder *recorder, const Metric *metric) {
    g_autofree char *key = g_strconcat(metric->name, "\n", metric->scope, NULL);
    gint64 id = GPOINTER_TO_SIZE(g_hash_table_lookup(recorder->subjects, key));
    if (id)
        return id;
    database_run(recorder->database, "INSERT OR IGNORE INTO subject VALUES (NULL, ?, ?)", "ss",
                 metric->name, metric->scope);
    return remember(recorder->subjects, key,
                    database_int(recorder->database,
                                 "SELECT id FROM subject WHERE name = ? AND scope = ?", "ss",
                                 metric->name, metric->scope));
}

static gint64 shape_id(Recorder *recorder, const Metric *metric) {
    const char *better = better_name(metric->better);
    g_autofree char *key = g_strconcat(metric->overall ? "+" : "-", better, metric->unit, "\n",
                                       metric->fingerprint, NULL);
    gint64 id = GPOINTER_TO_SIZE(g_hash_table_lookup(recorder->shapes, key));
    if (id)
        return id;
    database_run(recorder->database, "INSERT OR IGNORE INTO shape VALUES (NULL, ?, ?, ?, ?)",
                 "ssis", metric->unit, better, metric->overall, metric->fingerprint);
    return remember(recorder->shapes, key,
                    database_int(recorder->database,
                                 "SELECT id FROM shape WHERE unit = ? AND better = ?"
                                 " AND overall = ? AND fingerprint = ?",
                                 "ssis", metric->unit, better, metric->overall,
                                 metric->fingerprint));
}

static void delete_run(Database *database, gint64 id) {
    database_run(database,
                 "DELETE FROM reading WHERE subject IN (SELECT id FROM subject) AND run = ?", "l",
                 id);
    database_run(database, "DELETE FROM label WHERE run = ?", "l", id);
    database_run(database, "DELETE FROM run WHERE id = ?", "l", id);
}

static void save_label(Recorder *recorder, gint64 run, const char *key, const char *value) {
    Database *database = recorder->database;
    database_run(database, "INSERT OR REPLACE INTO label VALUES (?, ?, ?)", "lss", run, key, value);
    database_run(database, "INSERT OR IGNORE INTO label_key VALUES (?)", "s", key);
    recorder->has_new_label |= sqlite3_changes(database_handle(database)) > 0;
}

static gint64 insert_run(Recorder *recorder, gint64 build, const Arrival *arrival,
                         const RunResult *result) {
    const RunEntry *entry = arrival->entry;
    gint64 id = database_run(
        recorder->database, "INSERT INTO run VALUES (NULL, ?, ?, ?, ?, nullif(?, ?), ?)", "lssslls",
        build, entry->name, entry->origin, run_status_name(entry->status), arrival->time_us,
        (gint64)NO_TIME, result->status == entry->status ? arrival->stamp : NULL);
    for (GTreeNode *node = g_tree_node_first(entry->labels); node; node = g_tree_node_next(node))
        save_label(recorder, id, g_tree_node_key(node), g_tree_node_value(node));
    save_label(recorder, id, "scenario", arrival->series[SERIES_SCENARIO]);
    save_label(recorder, id, "build", arrival->build);
    for (guint i = 0; i < result->metrics->len; i++) {
        const Metric *metric = &g_array_index(result->metrics, Metric, i);
        database_run(recorder->database, "INSERT OR REPLACE INTO reading VALUES (?, ?, ?, ?, ?)",
                     "llddl", subject_id(recorder, metric), id, metric->value, metric->coverage,
                     shape_id(recorder, metric));
    }
    return id;
}

/* Returns whether the run is a new one with data. */
static gboolean record_run(Recorder *recorder, Arrival *arrival) {
    Database *database = recorder->database;
    gint64 series = series_id(recorder, arrival);
    gint64 build = find_build(recorder, series, arrival);
    if (!build)
        build = database_run(database, "INSERT INTO build VALUES (NULL, ?, ?, ?, ?, 0)", "lsil",
                             series, arrival->build, arrival->labelled, recorder->job);
    g_autoptr(Query) earlier =
        database_query(database,
                       "SELECT id, status = 'failed', stamp = ? AND status = ? FROM run"
                       " WHERE build = ? AND name = ?",
                       "ssls", arrival->stamp, run_status_name(arrival->entry->status), build,
                       arrival->entry->name);
    gboolean known = database_next(database, earlier);
    arrival->id = known ? sqlite3_column_int64(earlier, 0) : 0;
    if (known && sqlite3_column_int(earlier, 2))
        return FALSE;
    /* A capture that was emptied or damaged since must not cost the history its values. */
    gboolean had_worked = known && !sqlite3_column_int(earlier, 1);
    sqlite3_reset(earlier);
    g_autoptr(RunResult) result = run_entry_load(arrival->entry);
    arrival->hollow = had_worked && !result->metrics->len;
    if (arrival->hollow)
        return FALSE;
    if (known) {
        arrival->salvage = salvage_take(database, arrival->id, result);
        delete_run(database, arrival->id);
    }
    arrival->id = insert_run(recorder, build, arrival, result);
    return !known && result->metrics->len;
}

/* A folder that was recorded again can have repeats under new names, which replace the old. */
static void delete_replaced_repeats(Database *database, const GArray *new_runs,
                                    GHashTable *present) {
    for (guint i = 0; i < new_runs->len; i++) {
        g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
        g_autoptr(Query) rows = database_query(
            database,
            "SELECT old.id FROM run new JOIN run old USING (build, origin) WHERE new.id = ?", "l",
            g_array_index(new_runs, gint64, i));
        while (database_next(database, rows)) {
            gint64 id = sqlite3_column_int64(rows, 0);
            if (!g_hash_table_contains(present, GSIZE_TO_POINTER(id)))
                g_array_append_val(ids, id);
        }
        for (guint j = 0; j < ids->len; j++)
            delete_run(database, g_array_index(ids, gint64, j));
    }
}

GArray *record_runs(Database *database, gint64 job, const GPtrArray *runs, gboolean partial,
                    GStringChunk *texts) {
    g_autoptr(GHashTable) subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Recorder recorder = {database, job,      g_array_new(FALSE, FALSE, sizeof(Arrival)),
                         texts,    subjects, shapes};
    place_runs(&recorder, runs);
    refuse_unordered_hashes(&recorder);
    g_autoptr(GArray) new_runs = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < runs->len; i++) {
        Arrival *arrival = arrival_at(&recorder, i);
        if (!arrival->refusal && record_run(&recorder, arrival))
            g_array_append_val(new_runs, arrival->id);
        g_hash_table_add(present, GSIZE_TO_POINTER(arrival->id));
    }
    if (!partial)
        delete_replaced_repeats(database, new_runs, present);
    if (recorder.has_new_label)
        history_update_view(database);
    return recorder.arrivals;
}

void record_salvage(Database *database, Arrival *arrival, gboolean was_judged) {
    g_autoptr(GArray) salvage = g_steal_pointer(&arrival->salvage);
    if (!salvage)
        return;
    salvage_restore(database, salvage, arrival->id);
    if (was_judged)
        database_run(database, "UPDATE run SET stamp = NULL WHERE id = ?", "l", arrival->id);
}
