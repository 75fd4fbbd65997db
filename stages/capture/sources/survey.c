#include "stages/capture/sources/survey.h"

#include "stages/capture/embedded.h"
#include "stages/capture/sources/sources.h"

static void append_pattern(GString *script, const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, "*", 2);
    append_quoted(script, parts[0]);
    if (parts[1]) {
        g_autofree char *rest = g_shell_quote(parts[1]);
        g_string_append_printf(script, "[0-9]*%s", rest);
    }
}

/* Returns whether there was anything to read, and it was. */
static gboolean read_nodes(Tick *tick, Recording *recording) {
    const CaptureRequest *request = recording->request;
    g_autoptr(GString) patterns = g_string_new(NULL);
    for (guint i = 0; i < request->nodes->len; i++) {
        const DeviceNode *node = &g_array_index(request->nodes, DeviceNode, i);
        if (request->wants_metric[node->metric])
            append_pattern(patterns, node->path);
    }
    if (!patterns->len)
        return FALSE;
    g_autofree char *script =
        g_strconcat("set --", patterns->str, "\n", embedded_survey_sh.at, NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *output = target_ask(recording->target, script, &error);
    if (!output) {
        recording_fail(recording, "procfs and sysfs cannot be read: %s", error->message);
        return FALSE;
    }
    for (Text rest = text_of(output); rest.size;)
        tick_read_line(tick, text_take_until(&rest, '\n'));
    return TRUE;
}

static gboolean has_zone(const GArray *zones, int number) {
    for (guint i = 0; i < zones->len; i++)
        if (g_array_index(zones, guint, i) == (guint)number)
            return TRUE;
    return FALSE;
}

static void keep_zones(GArray *members, const GArray *zones) {
    for (guint i = members->len; zones->len && i--;)
        if (!has_zone(zones, g_array_index(members, Member, i).number))
            g_array_remove_index(members, i);
}

static void list_add(GString *list, const char *item) {
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", item);
}

/* Returns how many have a value, and lists the others. */
static guint count_values(const Tick *tick, const DeviceNode *node, const GArray *members,
                          GString *silent) {
    guint count = 0;
    for (guint i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        if (tick_has_value(tick, node, member))
            count++;
        else
            list_add(silent, member->path);
    }
    return count;
}

static void report_missing(Recording *recording, NodeMetric metric, const GString *tried,
                           const GString *silent) {
    const char *name = node_metrics[metric].name;
    const char *hint = recording_root_hint(recording);
    if (recording->request->can_lack[metric])
        recording_lack(recording, "left out: %s, as no known node can be read%s%s", name,
                       hint ? "; " : "", hint ? hint : "");
    else if (silent->len)
        recording_fail(recording, "%s is left out: permission is denied, or no value is in %s%s%s",
                       name, silent->str, hint ? "; " : "", hint ? hint : "");
    else
        recording_fail(recording, "%s is left out: no node is found at %s; --nodes adds others%s%s",
                       name, tried->str, hint ? ", and " : "", hint ? hint : "");
}

/* The thermal event and the service tell of different sensors, so both are taken; but the event is
 * too rare for a trace of its own. Neither can stand for zones that were listed by number. */
static gboolean use_other_means(Recording *recording, NodeMetric metric) {
    if (metric != NODE_THERMAL_ZONE)
        return metric == NODE_GPU_FREQ && fit_events(recording, metric, EVENTS_GPU_FREQ);
    if (recording->request->zones->len)
        return FALSE;
    gboolean traced = recording->request->events && fit_events(recording, metric, EVENTS_THERMAL);
    return tools_add_thermal_service(recording) || traced;
}

static void choose(Survey *survey, Recording *recording, NodeMetric metric) {
    const CaptureRequest *request = recording->request;
    gboolean sampled = request->period_ms[metric] > 0;
    g_autoptr(GString) tried = g_string_new(NULL);
    g_autoptr(GString) silent = g_string_new(NULL);
    for (guint i = 0; i < request->nodes->len; i++) {
        const DeviceNode *node = &g_array_index(request->nodes, DeviceNode, i);
        if (node->metric != metric)
            continue;
        list_add(tried, node->path);
        g_autoptr(GArray) members = tick_members(survey->tick, node);
        if (metric == NODE_THERMAL_ZONE)
            keep_zones(members, request->zones);
        if (count_values(survey->tick, node, members, silent)) {
            survey->choices[metric] = (Choice){node, g_steal_pointer(&members)};
            if (sampled && silent->len)
                recording->say("%s: no value for now in %s", node_metrics[metric].name,
                               silent->str);
            return;
        }
    }
    if (sampled && !use_other_means(recording, metric))
        report_missing(recording, metric, tried, silent);
}

static void check_zones(const Survey *survey, Recording *recording) {
    const Choice *choice = &survey->choices[NODE_THERMAL_ZONE];
    const GArray *zones = recording->request->zones;
    for (guint i = 0; choice->node && i < zones->len; i++) {
        gboolean found = FALSE;
        for (guint j = 0; j < choice->members->len; j++) {
            const Member *member = &g_array_index(choice->members, Member, j);
            found |= (guint)member->number == g_array_index(zones, guint, i) &&
                     tick_has_value(survey->tick, choice->node, member);
        }
        if (!found)
            recording_fail(recording, "thermal zone %u is missing or cannot be read",
                           g_array_index(zones, guint, i));
    }
}

void survey_take(Survey *survey, Recording *recording) {
    *survey = (Survey){tick_new()};
    if (!read_nodes(survey->tick, recording))
        return;
    for (NodeMetric metric = 0; metric < NODE_METRIC_COUNT; metric++)
        if (recording->request->wants_metric[metric])
            choose(survey, recording, metric);
    check_zones(survey, recording);
}

void survey_clear(Survey *survey) {
    for (NodeMetric metric = 0; metric < NODE_METRIC_COUNT; metric++)
        g_clear_pointer(&survey->choices[metric].members, g_array_unref);
    tick_free(survey->tick);
}
