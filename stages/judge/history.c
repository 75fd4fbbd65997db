#include "stages/judge/history.h"

#include <string.h>

#include "base/order.h"
#include "stages/judge/build_order.h"

static const char *intern(History *history, Query *row, int column) {
    const char *text = query_text(row, column);
    return g_string_chunk_insert_const(history->texts, text ? text : "");
}

static gpointer id_at(Query *row, int column) {
    return GSIZE_TO_POINTER(sqlite3_column_int64(row, column));
}

static void run_free(gpointer run) {
    g_clear_pointer(&((PastRun *)run)->labels, g_tree_unref);
    g_free(run);
}

static void build_free(gpointer data) {
    Build *build = data;
    g_ptr_array_unref(build->runs);
    g_clear_pointer(&build->accepted, g_array_unref);
    g_free(build);
}

static void series_free(gpointer data) {
    BuildSeries *series = data;
    g_ptr_array_unref(series->builds);
    g_hash_table_unref(series->by_name);
    g_free(series);
}

static void subject_free(gpointer subject) {
    g_free(((Subject *)subject)->readings);
    g_free(subject);
}

char *series_name(const char *const *labels) {
    GString *name = g_string_new(NULL);
    for (int i = 0; i < SERIES_LABELS; i++) {
        gboolean says_nothing =
            i == SERIES_SCENARIO && name->len && g_str_equal(labels[i], "default");
        if (*labels[i] && !says_nothing)
            g_string_append_printf(name, "%s%s", name->len ? "/" : "", labels[i]);
    }
    return g_string_free(name, FALSE);
}

static BuildSeries *add_series(History *history, Query *row) {
    BuildSeries *series = g_new(BuildSeries, 1);
    for (int i = 0; i < SERIES_LABELS; i++)
        series->labels[i] = intern(history, row, 1 + i);
    g_autofree char *name = series_name(series->labels);
    series->name = g_string_chunk_insert_const(history->texts, name);
    series->builds = g_ptr_array_new_with_free_func(build_free);
    series->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_add(history->series, series);
    return series;
}

static void load_builds(History *history, GHashTable *builds) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autoptr(Query) rows = database_query(
        history->database,
        "SELECT series.id, branch, device, scenario, build.id, name, labelled, void, job FROM build"
        " CROSS JOIN series ON series.id = build.series"
        " WHERE EXISTS (SELECT 1 FROM run WHERE run.build = build.id) ORDER BY build.id");
    while (database_next(history->database, rows)) {
        BuildSeries *series = g_hash_table_lookup(known, id_at(rows, 0));
        if (!series)
            g_hash_table_insert(known, id_at(rows, 0), series = add_series(history, rows));
        Build *build = g_new(Build, 1);
        *build = (Build){.id = sqlite3_column_int64(rows, 4),
                         .name = intern(history, rows, 5),
                         .labelled = sqlite3_column_int(rows, 6),
                         .is_void = sqlite3_column_int(rows, 7),
                         .job = sqlite3_column_int64(rows, 8),
                         .time_us = NO_TIME,
                         .runs = g_ptr_array_new()};
        g_ptr_array_add(series->builds, build);
        g_hash_table_insert(series->by_name, (gpointer)build->name, build);
        g_hash_table_insert(builds, id_at(rows, 4), build);
    }
}

static void load_runs(History *history, GHashTable *builds) {
    g_autoptr(Query) rows =
        database_query(history->database,
                       "SELECT id, build, name, status = 'failed', time_us FROM run ORDER BY id");
    while (database_next(history->database, rows)) {
        Build *build = g_hash_table_lookup(builds, id_at(rows, 1));
        if (!build)
            continue;
        PastRun *run = g_new(PastRun, 1);
        *run = (PastRun){sqlite3_column_int64(rows, 0), intern(history, rows, 2),
                         .failed = sqlite3_column_int(rows, 3)};
        gint64 time_us = sqlite3_column_int64(rows, 4);
        if (sqlite3_column_type(rows, 4) != SQLITE_NULL &&
            (build->time_us == NO_TIME || time_us < build->time_us))
            build->time_us = time_us;
        g_ptr_array_add(build->runs, run);
        g_hash_table_insert(history->runs, id_at(rows, 0), run);
    }
}

static void load_acceptances(History *history, GHashTable *builds) {
    g_autoptr(Query) rows =
        database_query(history->database,
                       "SELECT build, metric, phase, reason FROM acceptance ORDER BY rowid DESC");
    while (database_next(history->database, rows)) {
        Build *build = g_hash_table_lookup(builds, id_at(rows, 0));
        if (!build)
            continue;
        Acceptance accepted = {intern(history, rows, 1), intern(history, rows, 2),
                               intern(history, rows, 3)};
        if (!build->accepted)
            build->accepted = g_array_new(FALSE, FALSE, sizeof(Acceptance));
        g_array_append_val(build->accepted, accepted);
    }
}

static void load_shapes(History *history) {
    g_autoptr(Query) rows = database_query(
        history->database,
        "SELECT id, unit, CASE better WHEN 'lower' THEN ? WHEN 'higher' THEN ? ELSE ? END, overall,"
        " fingerprint FROM shape",
        BETTER_LOWER, BETTER_HIGHER, BETTER_NEITHER);
    while (database_next(history->database, rows)) {
        Shape shape = {intern(history, rows, 1), sqlite3_column_int(rows, 2),
                       sqlite3_column_int(rows, 3), intern(history, rows, 4)};
        g_hash_table_insert(history->shapes, id_at(rows, 0), g_memdup2(&shape, sizeof shape));
    }
}

static int series_by_name(gconstpointer a, gconstpointer b) {
    return order_naturally((*(BuildSeries *const *)a)->name, (*(BuildSeries *const *)b)->name);
}

static void number_runs(const BuildSeries *series, guint *count) {
    for (guint i = 0; i < series->builds->len; i++) {
        const GPtrArray *runs = ((const Build *)series->builds->pdata[i])->runs;
        for (guint j = 0; j < runs->len; j++)
            ((PastRun *)runs->pdata[j])->index = (*count)++;
    }
}

History *history_load(Database *database) {
    History *history = g_new(History, 1);
    *history = (History){
        .database = database,
        .series = g_ptr_array_new_with_free_func(series_free),
        .runs = g_hash_table_new_full(NULL, NULL, NULL, run_free),
        .shapes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                          (GDestroyNotify)g_ptr_array_unref),
        .one_reading = database_query(
            database, "SELECT value, coverage, shape FROM reading WHERE subject = ? AND run = ?"),
        .run_labels = database_query(database, "SELECT key, value FROM label WHERE run = ?"),
        .texts = g_string_chunk_new(65536),
    };
    g_autoptr(GHashTable) builds = g_hash_table_new(NULL, NULL);
    load_builds(history, builds);
    load_runs(history, builds);
    load_acceptances(history, builds);
    load_shapes(history);
    /* A read that failed halfway leaves builds without their runs. */
    if (!database_check(database, NULL))
        g_ptr_array_set_size(history->series, 0);
    g_ptr_array_sort(history->series, series_by_name);
    for (guint i = 0, runs = 0; i < history->series->len; i++) {
        builds_sort(((BuildSeries *)history->series->pdata[i])->builds);
        number_runs(history->series->pdata[i], &runs);
    }
    return history;
}

void history_free(History *history) {
    if (!history)
        return;
    g_ptr_array_unref(history->series);
    g_hash_table_unref(history->runs);
    g_hash_table_unref(history->shapes);
    g_hash_table_unref(history->subjects);
    sqlite3_finalize(history->one_reading);
    sqlite3_finalize(history->run_labels);
    g_string_chunk_free(history->texts);
    g_free(history);
}

static int subjects_by_scope(gconstpointer a, gconstpointer b) {
    return order_naturally((*(Subject *const *)a)->scope, (*(Subject *const *)b)->scope);
}

const GPtrArray *history_subjects(History *history, const char *metric, const char *phase) {
    g_autofree char *phased = phase ? g_strjoin("\n", metric, phase, NULL) : NULL;
    const char *key = phase ? phased : metric;
    GPtrArray *subjects = g_hash_table_lookup(history->subjects, key);
    if (subjects)
        return subjects;
    subjects = g_ptr_array_new_with_free_func(subject_free);
    g_autoptr(Query) rows =
        database_query(history->database,
                       "SELECT id, name, scope, phase FROM subject WHERE name = ? AND phase = ?",
                       metric, phase ? phase : "");
    while (database_next(history->database, rows)) {
        Subject subject = {sqlite3_column_int64(rows, 0), intern(history, rows, 1),
                           intern(history, rows, 2), phase ? intern(history, rows, 3) : NULL};
        g_ptr_array_add(subjects, g_memdup2(&subject, sizeof subject));
    }
    g_ptr_array_sort(subjects, subjects_by_scope);
    g_hash_table_insert(history->subjects, g_strdup(key), subjects);
    return subjects;
}

const Subject *history_subject(History *history, const char *metric, const char *scope,
                               const char *phase) {
    const GPtrArray *subjects = history_subjects(history, metric, phase);
    for (guint i = 0; i < subjects->len; i++)
        if (g_str_equal(((const Subject *)subjects->pdata[i])->scope, scope))
            return subjects->pdata[i];
    return NULL;
}

static Reading reading_at(const History *history, Query *row) {
    return (Reading){sqlite3_column_double(row, 0), sqlite3_column_double(row, 1),
                     g_hash_table_lookup(history->shapes, id_at(row, 2))};
}

void history_preload(History *history, Subject *subject) {
    if (subject->readings)
        return;
    subject->readings = g_new0(Reading, g_hash_table_size(history->runs));
    g_autoptr(Query) rows = database_query(
        history->database, "SELECT value, coverage, shape, run FROM reading WHERE subject = ?",
        subject->id);
    while (database_next(history->database, rows)) {
        const PastRun *run = g_hash_table_lookup(history->runs, id_at(rows, 3));
        if (run)
            subject->readings[run->index] = reading_at(history, rows);
    }
}

Reading history_read(History *history, const Subject *subject, const PastRun *run) {
    if (subject->readings)
        return subject->readings[run->index];
    Reading reading = {0};
    sqlite3_bind_int64(history->one_reading, 1, subject->id);
    sqlite3_bind_int64(history->one_reading, 2, run->id);
    if (database_next(history->database, history->one_reading))
        reading = reading_at(history, history->one_reading);
    sqlite3_reset(history->one_reading);
    return reading;
}

Build *series_newest(const BuildSeries *series) {
    for (guint i = series->builds->len; i-- > 0;)
        if (!((const Build *)series->builds->pdata[i])->is_void)
            return series->builds->pdata[i];
    return NULL;
}

GTree *history_labels(History *history, PastRun *run) {
    if (run->labels)
        return run->labels;
    Query *rows = history->run_labels;
    run->labels = g_tree_new((GCompareFunc)strcmp);
    sqlite3_bind_int64(rows, 1, run->id);
    while (database_next(history->database, rows))
        g_tree_insert(run->labels, (gpointer)intern(history, rows, 0),
                      (gpointer)intern(history, rows, 1));
    sqlite3_reset(rows);
    return run->labels;
}

GTree *build_labels(History *history, const Build *build) {
    return history_labels(history, build->runs->pdata[build->runs->len - 1]);
}

const char *build_label(History *history, const Build *build, const char *key) {
    const char *value = g_tree_lookup(build_labels(history, build), key);
    return value ? value : "";
}
