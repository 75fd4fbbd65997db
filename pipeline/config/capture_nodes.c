#include "pipeline/config/capture_nodes.h"

#include "pipeline/config/values.h"
#include "stages/capture/embedded.h"

static gboolean read_node_path(const Node *entry, DeviceNode *node, GError **error) {
    const Node *value = read_required(entry, "path", error);
    const char *path = "";
    if (!value || !read_text(value, &path, error))
        return FALSE;
    const NodeMetricInfo *metric = &node_metrics[node->metric];
    const char *star = strchr(path, '*');
    if (*path != '/' || strchr(path, '\n'))
        return node_fail(value, error, "a node's path is one line that starts with /");
    if (metric->numbered && !star)
        return node_fail(value, error, "a path for %s needs a * for the CPU's or zone's number",
                         metric->name);
    if (star && !metric->numbered && metric->kind != CONTENT_FREQUENCY)
        return node_fail(value, error, "a path for %s cannot have a *", metric->name);
    if (star != strrchr(path, '*'))
        return node_fail(value, error, "a path can have only one *");
    node->path = g_strdup(path);
    return TRUE;
}

static gboolean read_unit(const Node *entry, DeviceNode *node, GError **error) {
    static const double khz[] = {1e-3, 1, 1e3, UNIT_BY_SIZE};
    const Node *unit = read_required(entry, "unit", error);
    int choice = 0;
    if (!unit || !read_choice(unit, KEYS("Hz", "kHz", "MHz", "auto"), &choice, error))
        return FALSE;
    node->khz = khz[choice];
    return TRUE;
}

static gboolean read_match(const Node *match, DeviceNode *node, GError **error) {
    const char *pattern = "";
    GError *cause = NULL;
    if (!match || !read_text(match, &pattern, error))
        return !match;
    node->match = g_regex_new(pattern, G_REGEX_RAW, 0, &cause);
    if (!node->match)
        return node_fail_from(match, error, cause);
    return g_regex_get_capture_count(node->match) ||
           node_fail(match, error, "put the part that is the value in parentheses");
}

static gboolean read_entry(const Node *entry, NodeMetric metric, GArray *nodes, GError **error) {
    g_array_append_vals(nodes, &(DeviceNode){metric, .khz = 1}, 1);
    DeviceNode *node = &g_array_index(nodes, DeviceNode, nodes->len - 1);
    NodeContent kind = node_metrics[metric].kind;
    gboolean has_unit = kind == CONTENT_FREQUENCY || kind == CONTENT_TABLE;
    return read_map(entry, has_unit ? KEYS("path", "unit", "match") : KEYS("path", "match"),
                    error) &&
           read_node_path(entry, node, error) && (!has_unit || read_unit(entry, node, error)) &&
           read_match(node_get(entry, "match"), node, error);
}

/* Takes `loaded`, which is NULL if the file could not be. */
static gboolean read_file(Node *loaded, GArray *nodes, GError **error) {
    g_autoptr(Node) root = loaded;
    const char *names[NODE_METRIC_COUNT + 1] = {NULL};
    for (NodeMetric metric = 0; metric < NODE_METRIC_COUNT; metric++)
        names[metric] = node_metrics[metric].name;
    if (!root || (!root->is_null && !read_map(root, names, error)))
        return FALSE;
    for (NodeMetric metric = 0; metric < NODE_METRIC_COUNT; metric++) {
        const Node *list = node_get(root, names[metric]);
        for (guint i = 0; i < list_length(list); i++)
            if (!read_entry(list_item(list, i), metric, nodes, error))
                return FALSE;
    }
    return TRUE;
}

gboolean capture_nodes_read(const Node *path, CaptureRequest *request, GError **error) {
    g_autofree char *file = NULL;
    return read_path(path, &file, error) &&
           (!file || read_file(node_load(file, error), request->nodes, error)) &&
           read_file(node_parse(embedded_nodes_yaml, "nodes.yaml", error), request->nodes, error);
}
