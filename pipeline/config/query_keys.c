#include "pipeline/config/query_keys.h"

#include "base/error.h"
#include "pipeline/config/values.h"
#include "stages/analyze/analyze.h"
#include "stages/store/db/user_query.h"
#include "stages/store/model/schema.h"

static void user_query_clear(gpointer query) {
    g_free(((UserQuery *)query)->place);
}

/* A module's tables exist only once it has had data, so they cannot be checked here. */
static gboolean lacks_result_table(const GError *problem) {
    if (problem->code != ERROR_EMPTY)
        return FALSE;
    const char *table = strrchr(problem->message, ' ') + 1;
    for (const Module *const *module = all_modules; *module; module++) {
        size_t length = strlen((*module)->name);
        if (g_ascii_strncasecmp(table, (*module)->name, length) == 0 &&
            (!table[length] || table[length] == '_'))
            return TRUE;
    }
    return g_str_has_prefix(table, "query_");
}

static gboolean check_sql(Database *empty, const Node *node, const UserQuery *query,
                          GError **error) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(Query) prepared = user_query_prepare(empty, query->sql, &problem);
    return prepared || lacks_result_table(problem) ||
           node_fail(node, error, "in the query %s: %s", query->name, problem->message);
}

static gboolean check_name(const Node *node, const GArray *queries, GError **error) {
    if (!g_regex_match_simple("^\\w+$", node->text, G_REGEX_DOLLAR_ENDONLY, 0))
        return node_fail(node, error, "a query's name is letters, digits and _");
    for (guint i = 0; i + 1 < queries->len; i++)
        if (g_ascii_strcasecmp(g_array_index(queries, UserQuery, i).name, node->text) == 0)
            return node_fail(node, error, "another query is called %s", node->text);
    return TRUE;
}

static gboolean read_query(const Node *map, Database *empty, GArray *queries, GError **error) {
    g_array_set_size(queries, queries->len + 1);
    UserQuery *query = &g_array_index(queries, UserQuery, queries->len - 1);
    const Node *name = NULL;
    const Node *sql = NULL;
    int chart = QUERY_NO_CHART;
    int better = BETTER_LOWER;
    query->unit = "";
    if (!read_map(map, KEYS("name", "sql", "chart", "metric", "unit", "better"), error) ||
        !(name = read_required(map, "name", error)) || !read_text(name, &query->name, error) ||
        !(sql = read_required(map, "sql", error)) || !read_text(sql, &query->sql, error) ||
        !read_choice(node_get(map, "chart"), KEYS("line", "step", "bar"), &chart, error) ||
        !read_flag(node_get(map, "metric"), &query->gives_metric, error) ||
        !read_text(node_get(map, "unit"), &query->unit, error) ||
        !read_choice(node_get(map, "better"), KEYS("lower", "higher", "neither"), &better, error))
        return FALSE;
    query->chart = chart;
    query->better = better;
    query->place = node_place(sql);
    return check_name(name, queries, error) && check_sql(empty, sql, query, error);
}

gboolean query_keys_read(const Node *list, GArray **queries, GError **error) {
    if (!list_length(list))
        return TRUE;
    *queries = g_array_new(FALSE, TRUE, sizeof(UserQuery));
    g_array_set_clear_func(*queries, user_query_clear);
    g_autoptr(Database) empty = database_open("", SQLITE_OPEN_READWRITE, error);
    if (!empty)
        return FALSE;
    schema_create_events(empty);
    schema_create_results(empty);
    for (guint i = 0; i < list_length(list); i++)
        if (!read_query(list_item(list, i), empty, *queries, error))
            return FALSE;
    return TRUE;
}
