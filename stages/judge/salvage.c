#include "stages/judge/salvage.h"

#include "base/text.h"

typedef enum {
    VALUE_RENEWED,     /* the new result has this metric, from the same captures */
    VALUE_DROPPED,     /* it lacks the metric */
    VALUE_SOURCE_GONE, /* the run no longer has a capture of the value's format */
    VALUE_OF_QUERY,    /* renewed, but from whichever captures are left */
} ValueStatus;

typedef struct {
    gint64 subject;
    double value;
    double coverage;
    gint64 shape;
    ValueStatus status;
} OldValue;

static gboolean has_format(const RunResult *run, Text format) {
    for (guint i = 0; i < run->files->len; i++)
        if (text_equal(text_of(g_array_index(run->files, KeyValue, i).value), format))
            return TRUE;
    return FALSE;
}

static ValueStatus status_of(const RunResult *again, gboolean has_metric, Text fingerprint) {
    Text source = text_take_until(&fingerprint, ';');
    text_take(&source, TEXT("source="));
    gboolean is_query = text_equal(source, TEXT("sql"));
    if (!is_query && !has_format(again, source))
        return VALUE_SOURCE_GONE;
    return !has_metric ? VALUE_DROPPED : is_query ? VALUE_OF_QUERY : VALUE_RENEWED;
}

static void add_names(GHashTable *names, const char *phase, const GArray *metrics) {
    for (guint i = 0; i < metrics->len; i++)
        g_hash_table_add(names,
                         g_strjoin("\n", phase, g_array_index(metrics, Metric, i).name, NULL));
}

static GArray *load_old_values(Database *database, gint64 run, const RunResult *again) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_names(names, "", again->metrics);
    for (guint i = 0; i < again->phases->len; i++) {
        const RunPhase *phase = &g_array_index(again->phases, RunPhase, i);
        add_names(names, phase->name, phase->metrics);
    }
    g_autoptr(Query) rows = database_query(
        database,
        "SELECT subject.id, value, coverage, shape.id, phase || char(10) || name, fingerprint FROM "
        "subject"
        " CROSS JOIN reading ON reading.subject = subject.id AND run = ?"
        " JOIN shape ON shape.id = reading.shape WHERE phase || name || fingerprint NOT NULL",
        run);
    GArray *values = g_array_new(FALSE, FALSE, sizeof(OldValue));
    while (database_next(database, rows)) {
        OldValue old = {sqlite3_column_int64(rows, 0), query_double(rows, 1), query_double(rows, 2),
                        sqlite3_column_int64(rows, 3),
                        status_of(again, g_hash_table_contains(names, query_text(rows, 4)),
                                  text_of(query_text(rows, 5)))};
        g_array_append_val(values, old);
    }
    return values;
}

GArray *salvage_take(Database *database, gint64 run, const RunResult *again) {
    g_autoptr(GArray) values = load_old_values(database, run, again);
    gboolean any_source_gone = FALSE;
    for (guint i = 0; i < values->len; i++)
        any_source_gone |= g_array_index(values, OldValue, i).status == VALUE_SOURCE_GONE;
    for (guint i = values->len; i-- > 0;) {
        ValueStatus status = g_array_index(values, OldValue, i).status;
        if (status == VALUE_RENEWED || (status == VALUE_OF_QUERY && !any_source_gone))
            g_array_remove_index_fast(values, i);
    }
    return values->len ? g_steal_pointer(&values) : NULL;
}

void salvage_restore(Database *database, const GArray *salvage, gint64 run) {
    for (guint i = 0; i < salvage->len; i++) {
        const OldValue *old = &g_array_index(salvage, OldValue, i);
        database_run(database, "INSERT OR REPLACE INTO reading VALUES (?, ?, ?, ?, ?)",
                     old->subject, run, old->value, old->coverage, old->shape);
    }
}
