#include "stages/store/results/metric.h"

#include "stages/store/db/declared_table.h"

#define METRIC_COLUMNS                                                                             \
    "name TEXT, scope TEXT, value REAL, unit TEXT, better TEXT, coverage REAL,"                    \
    " module TEXT, fingerprint TEXT, overall INT, headline INT, owner TEXT, caveat TEXT"
#define METRIC_VALUES(metric)                                                                      \
    (metric)->name, (metric)->scope, (metric)->value, (metric)->unit,                              \
        better_name((metric)->better), (metric)->coverage, (metric)->module,                       \
        (metric)->fingerprint, (metric)->overall, (metric)->headline, (metric)->owner,             \
        (metric)->caveat
#define SELECT_METRICS                                                                             \
    "SELECT name, scope, value, unit, better, coverage, module, fingerprint, overall, headline,"   \
    " ifnull(owner, ''), ifnull(caveat, '')"

DECLARE_TABLE(metric, METRIC_COLUMNS);
DECLARE_TABLE(phase_metric, "phase TEXT, " METRIC_COLUMNS);

static const char *const better_names[] = {"lower", "higher", "neither"};

const char *better_name(Better better) {
    return better_names[better];
}

/* Returns the length without the ending. */
static size_t before_ending(const char *fingerprint) {
    size_t length = strlen(fingerprint);
    if (g_str_has_suffix(fingerprint, FINGERPRINT_UNAFFECTED))
        return length - strlen(FINGERPRINT_UNAFFECTED);
    if (g_str_has_suffix(fingerprint, FINGERPRINT_CORRECTED))
        return length - strlen(FINGERPRINT_CORRECTED);
    return length;
}

gboolean fingerprints_match(const char *a, const char *b) {
    size_t length = before_ending(a);
    if (length != before_ending(b) || memcmp(a, b, length) != 0)
        return FALSE;
    if (a[length] && b[length])
        return TRUE;
    return !g_str_equal(a[length] ? a + length : b + length, FINGERPRINT_CORRECTED);
}

char *metric_remark(const Metric *metric, double least_coverage) {
    GString *text = g_string_new(NULL);
    if (*metric->caveat)
        g_string_append_printf(text, "; %s", metric->caveat);
    if (metric->coverage < least_coverage)
        g_string_append_printf(text, "; known for %.0f%% of the time", metric->coverage * 100);
    /* Last, as a layer's name is long enough to bury a warning. */
    if (*metric->owner)
        g_string_append_printf(text, "; of %s", metric->owner);
    return g_string_free(g_string_erase(text, 0, text->len ? 2 : 0), FALSE);
}

const Metric *metrics_find(const GArray *metrics, const char *name, const char *scope) {
    for (guint i = 0; i < metrics->len; i++) {
        const Metric *metric = &g_array_index(metrics, Metric, i);
        if (g_str_equal(metric->name, name) && g_str_equal(metric->scope, scope))
            return metric;
    }
    return NULL;
}

void metric_save(Database *database, const Metric *metric) {
    table_insert(database, &metric_table, METRIC_VALUES(metric));
}

void metric_save_in_phase(Database *database, const Metric *metric, const char *phase) {
    table_insert(database, &phase_metric_table, phase, METRIC_VALUES(metric));
}

static void load_row(Query *row, GArray *metrics, GStringChunk *texts) {
    Metric metric = {
        .name = query_keep(row, 0, texts),
        .scope = query_keep(row, 1, texts),
        .value = query_double(row, 2),
        .unit = query_keep(row, 3, texts),
        .better = query_choice(row, 4, better_names, G_N_ELEMENTS(better_names)),
        .coverage = query_double(row, 5),
        .module = query_keep(row, 6, texts),
        .fingerprint = query_keep(row, 7, texts),
        .overall = sqlite3_column_int(row, 8),
        .headline = sqlite3_column_int(row, 9),
        .owner = query_keep(row, 10, texts),
        .caveat = query_keep(row, 11, texts),
    };
    g_array_append_val(metrics, metric);
}

void metrics_load(Database *database, GArray *metrics, GStringChunk *texts) {
    g_autoptr(Query) rows = database_query(database, SELECT_METRICS " FROM metric");
    while (database_next(database, rows))
        load_row(rows, metrics, texts);
}

void metrics_load_of_phases(Database *database, GHashTable *by_phase, GStringChunk *texts) {
    g_autoptr(Query) rows =
        database_query(database, SELECT_METRICS ", ifnull(phase, '') FROM phase_metric");
    while (database_next(database, rows)) {
        GArray *metrics = g_hash_table_lookup(by_phase, query_text(rows, 12));
        if (metrics)
            load_row(rows, metrics, texts);
    }
}
