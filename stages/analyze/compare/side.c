#include "stages/analyze/compare/side.h"

#include <math.h>

#include "base/error.h"
#include "stages/store/model/issue.h"
#include "stages/store/results/saved_charts.h"

const char *const side_words[SIDES] = {"before", "after"};

const Metric *compared_metric(const ComparedRun *run, const char *name, const char *scope) {
    g_autofree char *key = g_strconcat(name, "\n", scope, NULL);
    return g_hash_table_lookup(run->metrics, key);
}

char *metric_source_format(const Metric *metric) {
    Text fingerprint = text_of(metric->fingerprint);
    text_take(&fingerprint, TEXT("source="));
    return text_to_utf8(text_take_until(&fingerprint, ';'));
}

/* Repeats in one folder are named after the folder and one of their files. */
static Text folder_of(const RunResult *run) {
    Text name = text_of(run->name);
    for (guint i = 0; i < run->files->len; i++) {
        Text file = text_of(g_array_index(run->files, KeyValue, i).key);
        if (name.size > file.size && text_ends(name, file))
            return (Text){name.at, name.size - file.size};
    }
    return name;
}

static gboolean has_file_of(const RunResult *run, const KeyValue *file) {
    return g_strcmp0(key_values_find(run->files, file->key), file->value) == 0;
}

gboolean compared_runs_share(const ComparedRun *first, const ComparedRun *second,
                             const Metric *metric) {
    if (!text_equal(folder_of(first->result), folder_of(second->result)))
        return FALSE;
    g_autofree char *format = metric_source_format(metric);
    gboolean shared = FALSE;
    for (guint i = 0; i < first->result->files->len; i++) {
        const KeyValue *file = &g_array_index(first->result->files, KeyValue, i);
        if (g_str_equal(file->value, format) && !(shared = has_file_of(second->result, file)))
            break;
    }
    return shared;
}

gboolean sides_have(const Side *sides, const char *table) {
    for (int side = BEFORE; side < SIDES; side++)
        for (guint i = 0; i < sides[side].runs->len; i++)
            if (!database_int(side_run(&sides[side], i)->database,
                              "SELECT 1 FROM view_table WHERE name = ?", table))
                return FALSE;
    return TRUE;
}

const char *sides_lone_phase(const Side *sides) {
    for (int side = BEFORE; side < SIDES; side++)
        for (guint i = 0; i < sides[side].runs->len; i++)
            if (side_run(&sides[side], i)->lone_phase)
                return side_run(&sides[side], i)->lone_phase;
    return NULL;
}

static void narrow_to_phase(ComparedRun *run, const char *name) {
    RunResult *result = run->result;
    const RunPhase *phase = run_phases_find(result->phases, name);
    const Metric *own = metrics_find(result->metrics, PHASE_LENGTH_METRIC, "");
    const Metric *part = phase ? metrics_find(phase->metrics, PHASE_LENGTH_METRIC, "") : NULL;
    /* A fingerprint holds the trim. */
    gboolean is_trimmed_to_it = own && part && g_str_equal(own->fingerprint, part->fingerprint);
    g_array_set_size(result->metrics, 0);
    if (!phase)
        return;
    g_array_append_vals(result->metrics, phase->metrics->data, phase->metrics->len);
    if (!is_trimmed_to_it)
        run->lone_phase = phase->name;
}

/* Why the run has nothing of the phase, or NULL. */
static char *lack_of_phase(const ComparedRun *run, const char *name) {
    const RunPhase *phase = name ? run_phases_find(run->result->phases, name) : NULL;
    if (phase && !phase->occurrences)
        return g_strdup_printf("the phase %s (%s) is not in the capture", name, phase->trim);
    if (phase || !name)
        return NULL;
    return g_strdup_printf("it was analysed with no phase %s; for captures, define it as in "
                           "--set 'phases.%s={marker: NAME}'",
                           name, name);
}

static ComparedRun *compared_run_new(Database *database, const char *phase) {
    ComparedRun *run = g_new(ComparedRun, 1);
    *run = (ComparedRun){database, run_result_load(database),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (phase)
        narrow_to_phase(run, phase);
    for (guint i = 0; i < run->result->metrics->len; i++) {
        Metric *metric = &g_array_index(run->result->metrics, Metric, i);
        g_hash_table_insert(run->metrics, g_strconcat(metric->name, "\n", metric->scope, NULL),
                            metric);
    }
    return run;
}

static void compared_run_free(gpointer data) {
    ComparedRun *run = data;
    run_result_free(run->result);
    g_hash_table_unref(run->metrics);
    g_free(run);
}

static void copy_issues(Store *store, const char *whose, const RunResult *result) {
    for (guint i = 0; i < result->issues->len; i++) {
        const RunIssue *issue = &g_array_index(result->issues, RunIssue, i);
        g_autofree char *source =
            g_strconcat(whose, *issue->source ? ": " : "", issue->source, NULL);
        database_run(store->database, "INSERT INTO issue VALUES (?, ?, ?, ?)", issue->kind, source,
                     issue->message, i == 0 && result->status == RUN_FAILED);
    }
}

/* Numbers with no clock may well come out the same twice; a recording does not. */
static const ComparedRun *original_of(const Side *side, const ComparedRun *run) {
    const char *content = key_values_find(run->result->properties, "content");
    if (!content || !database_int(run->database, "SELECT max(end_ts > start_ts) FROM source"))
        return NULL;
    for (guint i = 0; i < side->runs->len; i++)
        if (!g_strcmp0(key_values_find(side_run(side, i)->result->properties, "content"), content))
            return side_run(side, i);
    return NULL;
}

static void admit(Side *side, const char *word, ComparedRun *run, gboolean alone, Store *store) {
    g_autofree char *whose = g_strjoin(", ", word, alone ? NULL : run->result->name, NULL);
    const ComparedRun *original = original_of(side, run);
    copy_issues(store, whose, run->result);
    if (original)
        store_add_issue(store, ISSUE_UNSUPPORTED, whose, "it is a copy of %s, and counts once",
                        original->result->name);
    if (original || !run->result->metrics->len || (!alone && run->result->status == RUN_FAILED))
        compared_run_free(run);
    else
        g_ptr_array_add(side->runs, run);
}

static void describe_labels(const Side *side, const char *word, Store *store) {
    const GArray *labels = side_run(side, 0)->result->labels;
    for (guint i = 0; i < labels->len; i++) {
        const KeyValue *label = &g_array_index(labels, KeyValue, i);
        const char *other = label->value;
        for (guint j = 1; j < side->runs->len && !g_strcmp0(other, label->value); j++)
            other = key_values_find(side_run(side, j)->result->labels, label->key);
        g_autofree char *key = g_strdup_printf("%s, %s", label->key, word);
        if (!g_strcmp0(other, label->value))
            store_set_label(store, key, label->value);
        else if (other &&
                 (g_str_equal(label->key, "device") || g_str_equal(label->key, "scenario")))
            store_add_issue(store, ISSUE_UNSUPPORTED, word,
                            "its runs are taken for repeats, but their %s is both %s and %s",
                            label->key, label->value, other);
    }
}

static double distance_between(const ComparedRun *run, const ComparedRun *other) {
    double distance = 0;
    for (guint i = 0; i < other->result->metrics->len; i++) {
        const Metric *theirs = &g_array_index(other->result->metrics, Metric, i);
        if (!theirs->headline)
            continue;
        const Metric *ours = compared_metric(run, theirs->name, theirs->scope);
        if (!ours)
            distance++;
        else if (ours->value != theirs->value)
            distance +=
                fabs(ours->value - theirs->value) / (fabs(ours->value) + fabs(theirs->value));
    }
    return distance;
}

static const ComparedRun *find_typical(const Side *side) {
    const ComparedRun *typical = side_run(side, 0);
    double least = INFINITY;
    for (guint i = 0; i < side->runs->len; i++) {
        double distance = 0;
        for (guint j = 0; j < side->runs->len; j++)
            distance += distance_between(side_run(side, i), side_run(side, j));
        if (distance < least) {
            least = distance;
            typical = side_run(side, i);
        }
    }
    return typical;
}

gboolean side_load(Side *side, int which, const char *name, const GPtrArray *databases,
                   const char *phase, Store *store, GError **error) {
    *side = (Side){.name = name, .runs = g_ptr_array_new_with_free_func(compared_run_free)};
    g_autofree char *lack = NULL;
    for (guint i = 0; i < databases->len; i++) {
        ComparedRun *run = compared_run_new(databases->pdata[i], phase);
        g_free(lack);
        lack = lack_of_phase(run, phase);
        if (lack)
            store_add_issue(store, ISSUE_EMPTY, side_words[which], "%s is left out: %s",
                            run->result->name, lack);
        if (lack)
            compared_run_free(run);
        else
            admit(side, side_words[which], run, databases->len == 1, store);
        if (!database_check(databases->pdata[i], error))
            return FALSE;
    }
    if (!side->runs->len)
        return FAIL(error, ERROR_EMPTY, "%s has no data to compare%s%s", name, lack ? ": " : "",
                    lack ? lack : "");
    store_set_property(store, side_words[which], name);
    describe_labels(side, side_words[which], store);
    side->typical = find_typical(side);
    side->charts = charts_load(side->typical->database);
    return TRUE;
}

void side_clear(Side *side) {
    g_clear_pointer(&side->runs, g_ptr_array_unref);
    g_clear_pointer(&side->charts, g_ptr_array_unref);
}
