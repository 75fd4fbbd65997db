#include "stages/analyze/tracecat/tables.h"

#include <math.h>

#include "base/order.h"
#include "stages/analyze/tracecat/load_tables.h"
#include "stages/store/db/user_query.h"

#define SAMPLES(kind) " FROM counter JOIN track ON id = track WHERE kind = '" kind "'"
/* Of several tracks for one device, the one with the most samples. */
#define DEVICE(name)                                                                               \
    "SELECT ts AS timestamp, value AS " name " FROM counter WHERE track = (SELECT id" SAMPLES(     \
        name) " GROUP BY id ORDER BY count(*) DESC, id)"
#define DEVICE_STAT(name)                                                                          \
    "SELECT CAST(round(frequency * 1000) AS INT) AS " name ", share / 100 AS percent FROM " name   \
    "_stat"
#define CPU_AND_FREQUENCY                                                                          \
    "SELECT CAST(substr(cpus, 4) AS INT) AS cpu_id, CAST(round(frequency * 1000) AS INT) AS "      \
    "cpu_freq"
#define SINGLE_CPUS " WHERE cpus NOT LIKE '%-%'"

typedef struct {
    const char *module;
    gboolean (*fill)(Analysis *analysis, const Module *module, Table *table, GError **error);
    const char *sql; /* ?1 is the call's parameters, each between line ends */
    /* The SQL gives a timestamp, a column's name and its value, in time order. */
    gboolean spreads;
} Recipe;

static const Recipe recipes[] = {
    {"cpu_load", tracecat_cpu_load},
    {"cpu_load2", tracecat_cpu_load},
    {"ios_cpu_load", tracecat_cpu_load},
    {"cpu_load_summary", tracecat_cpu_load_summary},
    {"app_load", tracecat_app_load},
    {"ios_app_load", tracecat_app_load},
    {"cpu_freq", .sql = "SELECT cpu AS cpu_id, ts AS timestamp, value AS cpu_freq" SAMPLES(
                     "cpu_freq") " ORDER BY 1, 2"},
    {"cpu_freq2", .spreads = TRUE,
     .sql = "SELECT ts, 'cpu_freq_' || cpu, value" SAMPLES("cpu_freq_poll") " ORDER BY 1"},
    {"cpu_idle",
     .sql = "SELECT cpu AS cpu_id, ts AS timestamp, value & 4294967295 AS cpu_idle" SAMPLES(
         "cpu_idle") " ORDER BY 1, 2"},
    {"cpu_freq_stat", .sql = CPU_AND_FREQUENCY
                      ", CASE idle_state WHEN 'active' THEN 4294967295 WHEN 'unknown' THEN NULL"
                      " ELSE CAST(substr(idle_state, 2) AS INT) END AS cpu_idle,"
                      " CAST(round(time * 1e6) AS INT) AS duration, share / 100 AS percent FROM "
                      "cpu_freq_stat" SINGLE_CPUS},
    {"cpu_freq_stat2", .sql = CPU_AND_FREQUENCY
                       ", sum(share) / 100 AS percent FROM cpu_freq_stat2" SINGLE_CPUS
                       " GROUP BY 1, 2"},
    {"gpu_freq", .sql = DEVICE("gpu_freq")},
    {"ddr_freq", .sql = DEVICE("ddr_freq")},
    {"dsu_freq", .sql = DEVICE("dsu_freq")},
    {"gpu_freq_stat", .sql = DEVICE_STAT("gpu_freq")},
    {"ddr_freq_stat", .sql = DEVICE_STAT("ddr_freq")},
    {"thermal_zone", .spreads = TRUE,
     .sql = "SELECT ts, 'thermal_zone_' || coalesce(number, name), round(value * 1000)" SAMPLES(
         "thermal") " ORDER BY 1"},
    {"simpleperf", .spreads = TRUE,
     .sql =
         "SELECT timestamp, event || coalesce('(cpu' || cpu || ')', ''), coalesce(estimate, count)"
         " FROM simpleperf_intervals WHERE length(?1) = 1 OR instr(?1, char(10) || event || "
         "char(10)) ORDER BY 1"},
    {"ios_cpu_freq", .sql = "SELECT * FROM ios_cpu_freq"},
    {"profiler", .sql = "SELECT cpu AS \"index\", ts AS timestamp, value FROM profiler WHERE ?1 = "
                        "char(10) || alias || char(10)"},
};

static const Recipe *recipe_for(const char *module) {
    for (guint i = 0; i < G_N_ELEMENTS(recipes); i++)
        if (g_str_equal(recipes[i].module, module))
            return &recipes[i];
    return NULL;
}

gboolean tracecat_has_table(const char *module) {
    return recipe_for(module) != NULL;
}

gboolean tracecat_takes_window(const char *module) {
    return g_str_has_suffix(module, "_load");
}

static const char *alias_of(const ModuleCall *call) {
    return g_str_equal(call->name, "profiler") ? *call->parameters : NULL;
}

char *tracecat_result_name(const ModuleCall *call) {
    return g_strjoin("_", call->name, alias_of(call), NULL);
}

static void put_value(Table *table, Query *row, int column) {
    double value = query_double(row, column);
    if (fabs(value) < 0x1p62 && value == floor(value))
        table_put_int(table, sqlite3_column_int64(row, column));
    else
        table_put_real(table, value);
}

/* The profiler's values go under the alias, and only a CPU's have an index. */
static void copy_rows(Database *database, Query *rows, const char *alias, Table *table) {
    int columns = sqlite3_column_count(rows);
    int first = alias && !g_str_has_prefix(alias, "cpu_");
    for (int i = first; i < columns; i++)
        table_add_column(table, alias && i + 1 == columns ? alias : sqlite3_column_name(rows, i),
                         COLUMN_INT, NULL);
    while (database_next(database, rows))
        for (int i = first; i < columns; i++)
            put_value(table, rows, i);
}

static void spread_rows(Database *database, Query *rows, Table *table) {
    g_autoptr(GTree) columns = g_tree_new_full(order_keys_naturally, NULL, g_free, NULL);
    while (database_next(database, rows))
        g_tree_insert(columns, g_strdup(query_text(rows, 1)), NULL);
    table_add_column(table, "timestamp", COLUMN_INT, NULL);
    int count = 0;
    for (GTreeNode *node = g_tree_node_first(columns); node; node = g_tree_node_next(node)) {
        table_add_column(table, g_tree_node_key(node), COLUMN_INT, NULL);
        g_tree_insert(columns, g_strdup(g_tree_node_key(node)), GINT_TO_POINTER(count++));
    }
    g_autofree double *values = g_new(double, count);
    sqlite3_reset(rows);
    for (gboolean more = database_next(database, rows); more;) {
        gint64 ts_ns = sqlite3_column_int64(rows, 0);
        for (int i = 0; i < count; i++)
            values[i] = NAN;
        for (; more && sqlite3_column_int64(rows, 0) == ts_ns; more = database_next(database, rows))
            values[GPOINTER_TO_INT(g_tree_lookup(columns, query_text(rows, 1)))] =
                query_double(rows, 2);
        table_put_int(table, ts_ns);
        for (int i = 0; i < count; i++)
            table_put_real(table, values[i]);
    }
}

static gboolean fill(Store *store, const ModuleCall *call, gint64 window_ns, Table *table,
                     GError **error) {
    const Recipe *recipe = recipe_for(call->name);
    if (recipe->fill) {
        const AnalyzeOptions options = {.window_ns = window_ns};
        g_autoptr(Analysis) analysis = analysis_new(store, &options);
        return recipe->fill(analysis, module_find(call->name), table, error);
    }
    /* A module's table is missing when it had no data. */
    g_autoptr(Query) rows = user_query_prepare(store->database, recipe->sql, NULL);
    if (!rows)
        return TRUE;
    g_autofree char *joined = g_strjoinv("\n", call->parameters);
    g_autofree char *parameters = g_strconcat("\n", joined, *joined ? "\n" : "", NULL);
    if (sqlite3_bind_parameter_count(rows))
        sqlite3_bind_text(rows, 1, parameters, -1, SQLITE_TRANSIENT);
    if (recipe->spreads)
        spread_rows(store->database, rows, table);
    else
        copy_rows(store->database, rows, alias_of(call), table);
    return TRUE;
}

gboolean tracecat_make_table(Store *store, const ModuleCall *call, gint64 window_ns,
                             GError **error) {
    g_autofree char *result = tracecat_result_name(call);
    g_autofree char *name = g_strconcat("tracecat_", result, NULL);
    const char *exists = "SELECT 1 FROM view_table WHERE name = ?";
    if (database_int(store->database, exists, name))
        return TRUE;
    Table *table = table_new(store->database, call->name, name, result, TABLE_DETAIL);
    gboolean filled = fill(store, call, window_ns, table, error);
    table_close(table);
    return filled && store_check(store, error) &&
           (database_int(store->database, exists, name) ||
            FAIL(error, ERROR_EMPTY, "%s has no data; it needs %s", result,
                 module_find(call->name)->needs));
}
