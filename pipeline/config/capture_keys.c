#include "pipeline/config/capture_keys.h"

#include "base/error.h"
#include "pipeline/config/capture_modules.h"
#include "pipeline/config/capture_nodes.h"
#include "pipeline/config/labels.h"
#include "pipeline/config/values.h"
#include "stages/capture/sources/text_proto.h"
#include "stages/parse/input/container.h"

static const char *const keys[] = {
    "modules",   "duration", "sampling_period", "sampling_mode",   "execute_su",           "target",
    "workload",  "labels",   "nodes",           "perfetto_config", "instruments_template", "repeat",
    "cool_down", NULL};

enum { SHORTEST_MS = 1000, LONGEST_MS = 24 * 3600 * 1000, LONGEST_PERFETTO_CONF = 16 * 1024 };
enum { GAME_MS = 60 * 1000, STARTUP_MS = 10 * 1000 };
enum { MOST_REPEATS = 1000, COOL_DOWN_MS = 10 * 60 * 1000 };

typedef struct {
    const Node *flags;
    const Node *section; /* can be NULL */
} Settings;

static const Node *setting(const Settings *settings, const char *key) {
    const Node *flag = node_get(settings->flags, key);
    return flag ? flag : node_get(settings->section, key);
}

static gboolean keep_text(CaptureRequest *request, const Node *node, const char **text,
                          GError **error) {
    if (!read_text(node, text, error))
        return FALSE;
    *text = capture_request_keep(request, *text);
    return TRUE;
}

static gboolean read_length(const Settings *settings, CaptureRequest *request, GError **error) {
    const Node *node = setting(settings, "duration");
    gint64 duration_ns = 0;
    if (!node && (request->events & EVENTS_ENERGY || request->launch.wanted)) {
        request->duration_ms = request->events & EVENTS_ENERGY ? GAME_MS : STARTUP_MS;
        return TRUE;
    }
    if (!node && settings->section)
        return read_required(settings->section, "duration", error) != NULL;
    if (!node)
        return FAIL(error, ERROR_USAGE, "say how long to record, as in -d 10s");
    if (!read_duration(node, &duration_ns, error))
        return FALSE;
    request->duration_ms = duration_ns / 1000000;
    return (request->duration_ms >= SHORTEST_MS && request->duration_ms <= LONGEST_MS) ||
           node_fail(node, error, "a recording lasts from 1s to 24h");
}

static gboolean read_repeats(const Settings *settings, CaptureRequest *request, GError **error) {
    gint64 cool_down_ns = (gint64)COOL_DOWN_MS * 1000000;
    if (!read_duration(setting(settings, "cool_down"), &cool_down_ns, error))
        return FALSE;
    request->cool_down_ms = cool_down_ns / 1000000;
    return read_count(setting(settings, "repeat"), 1, MOST_REPEATS, &request->repeats, error);
}

static gboolean read_target(const Node *node, CaptureRequest *request, GError **error) {
    static const char *const kinds[] = {
        [TARGET_ADB] = "adb", [TARGET_LOCAL] = "local", [TARGET_IOS] = "ios"};
    const char *text = "adb";
    if (!read_text(node, &text, error))
        return FALSE;
    Text serial = text_of(text);
    Text name = text_take_until(&serial, ':');
    for (TargetKind kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        gboolean has_serial = strchr(text, ':') != NULL;
        if (!text_equal_any_case(name, text_of(kinds[kind])) ||
            (has_serial && (!serial.size || kind == TARGET_LOCAL)))
            continue;
        request->target = kind;
        request->serial = has_serial ? capture_request_keep(request, serial.at) : NULL;
        return TRUE;
    }
    return node_fail(node, error, "a target is local, adb, adb:SERIAL, ios or ios:UDID, not \"%s\"",
                     text);
}

static gboolean read_labels(const Node *map, GTree *labels, GError **error) {
    if (!read_map(map, NULL, error))
        return FALSE;
    for (guint i = 0; map && i < map->keys->len; i++) {
        const char *value = "";
        GError *cause = NULL;
        if (!read_text(map->items->pdata[i], &value, error))
            return FALSE;
        if (!labels_add(labels, ((const Node *)map->keys->pdata[i])->text, value, "the config",
                        &cause))
            return node_fail_from(map->items->pdata[i], error, cause);
    }
    return TRUE;
}

/* Read as captures are, so that a byte-order mark or UTF-16 does no harm. */
static gboolean load_perfetto_conf(const char *path, CaptureRequest *request, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(Container) container = container_open(path, &cause);
    const char *member_name = NULL;
    Input *input = container ? container_next(container, &member_name) : NULL;
    if (!input)
        return FAIL(error, ERROR_USAGE, "%s: %s", path, cause ? cause->message : "it is no text");
    Text text = input_peek(input, LONGEST_PERFETTO_CONF + 1);
    if (text.size > LONGEST_PERFETTO_CONF)
        return FAIL(error, ERROR_USAGE, "%s is over %d KiB", path, LONGEST_PERFETTO_CONF / 1024);
    request->perfetto_conf =
        g_string_chunk_insert_len(request->strings, text.size ? text.at : "", text.size);
    g_autoptr(GError) fault = NULL;
    g_autoptr(ProtoField) parsed = text_proto_parse(request->perfetto_conf, &fault);
    return parsed || FAIL(error, ERROR_USAGE, "%s:%s", path, fault->message);
}

static gboolean read_perfetto_conf(const Node *node, CaptureRequest *request, GError **error) {
    g_autofree char *path = g_strdup("configs/perfetto/perfetto.conf");
    if (!node && (!request->events || !g_file_test(path, G_FILE_TEST_EXISTS)))
        return TRUE;
    return read_path(node, &path, error) && load_perfetto_conf(path, request, error);
}

static gboolean read_modules(const Settings *settings, const Node *app, CaptureRequest *request,
                             GError **error) {
    ModuleDefaults defaults = {.period_ms = 500,
                               .target_given = setting(settings, "target") != NULL};
    const Node *modules = setting(settings, "modules");
    const Node *period = setting(settings, "sampling_period");
    const char *text = NULL;
    GError *cause = NULL;
    if (!modules)
        return read_required(settings->section, "modules", error) != NULL;
    if (!read_text(period, &text, error) || !keep_text(request, app, &defaults.app, error))
        return FALSE;
    if (text && !capture_period_parse(text, &defaults.period_ms, &cause))
        return node_fail_from(period, error, cause);
    return capture_modules_read(modules, &defaults, request, error);
}

static gboolean read_way(const Settings *settings, CaptureRequest *request, GError **error) {
    const Node *su = setting(settings, "execute_su");
    request->instruments_template = "System Trace";
    return read_choice(setting(settings, "sampling_mode"), KEYS("offline", "online"),
                       &request->online, error) &&
           read_flag(su, &request->execute_su, error) &&
           (!request->execute_su || request->target == TARGET_ADB ||
            node_fail(su, error, "su is only for an Android target")) &&
           keep_text(request, setting(settings, "workload"), &request->workload, error) &&
           keep_text(request, setting(settings, "instruments_template"),
                     &request->instruments_template, error);
}

CaptureRequest *capture_keys_read(const Node *root, const Node *flags, GTree *labels,
                                  GError **error) {
    const Settings settings = {flags, node_get(root, "capture")};
    const Node *app = node_get(node_get(flags, "app") ? flags : root, "app");
    g_autoptr(CaptureRequest) request = capture_request_new();
    gboolean valid =
        (!root || read_required(root, "capture", error)) &&
        read_map(settings.section, keys, error) &&
        read_target(setting(&settings, "target"), request, error) &&
        read_modules(&settings, app, request, error) && read_length(&settings, request, error) &&
        read_repeats(&settings, request, error) && read_way(&settings, request, error) &&
        read_labels(setting(&settings, "labels"), labels, error) &&
        capture_nodes_read(setting(&settings, "nodes"), request, error) &&
        read_perfetto_conf(setting(&settings, "perfetto_config"), request, error);
    return valid ? g_steal_pointer(&request) : NULL;
}
