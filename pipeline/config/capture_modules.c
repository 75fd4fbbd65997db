#include "pipeline/config/capture_modules.h"

#include "base/error.h"
#include "pipeline/config/spelling.h"
#include "pipeline/config/values.h"
#include "stages/analyze/module_call.h"

/* The frame buffers of dumpsys hold under a second at 144 Hz; a memory dump is costly. */
enum { FRAMES_PERIOD_MS = 500, COUNTERS_PERIOD_MS = 500, MEMORY_PERIOD_MS = 2000 };
/* Beside a trace, which has the peaks, the dumps are only for PSS. */
enum { GAME_MEMORY_PERIOD_MS = 10000 };
enum { MAX_PERIOD_MS = 3600 * 1000, MAX_ZONE = 1023 };
enum { ANDROID = 1 << TARGET_ADB, LINUX = ANDROID | 1 << TARGET_LOCAL, IOS = 1 << TARGET_IOS };

typedef struct Recipe Recipe;

/* One mention of a module. */
typedef struct {
    const Recipe *recipe;
    const ModuleDefaults *defaults;
    CaptureRequest *request;
    char **parts; /* its parameters, split at | */
    guint count;
} RecipeCall;

struct Recipe {
    const char *name;
    gboolean (*add)(RecipeCall *call, GError **error);
    const char *usage; /* its parameters. Without any, those of `parse` are passed over */
    int targets;
    EventGroups events;
    NodeMetric metric; /* what it samples */
    NodeMetric extra;  /* what is read once for it; 0 for nothing */
};

gboolean capture_period_parse(const char *text, gint64 *period_ms, GError **error) {
    /* tracecat's guide has 100m for 100ms. */
    g_autofree char *whole = g_strconcat(text, g_str_has_suffix(text, "m") ? "s" : "", NULL);
    gint64 period_ns = 0;
    if (!duration_parse(whole, &period_ns, error))
        return FALSE;
    *period_ms = period_ns / 1000000;
    return (*period_ms >= 1 && *period_ms <= MAX_PERIOD_MS && period_ns % 1000000 == 0) ||
           FAIL(error, ERROR_USAGE, "a period is whole milliseconds from 1ms to 1h, not %s", text);
}

static gboolean misused(const RecipeCall *call, GError **error) {
    return FAIL(error, ERROR_USAGE, "the form is %s(%s)", call->recipe->name, call->recipe->usage);
}

/* Takes the last part, if it is a number with a unit. */
static gboolean take_period(RecipeCall *call, gint64 *period_ms, GError **error) {
    if (!call->count || !g_regex_match_simple("^[\\d.]+\\s*[a-z]+$", call->parts[call->count - 1],
                                              G_REGEX_CASELESS, 0))
        return TRUE;
    return capture_period_parse(call->parts[--call->count], period_ms, error);
}

/* `own_ms` is 0 unless the module gives a period; capture_modules_read() fills in the rest. */
static gboolean want_samples(const RecipeCall *call, gint64 own_ms, GError **error) {
    CaptureRequest *request = call->request;
    NodeMetric metric = call->recipe->metric;
    if (own_ms && request->period_ms[metric] && request->period_ms[metric] != own_ms)
        return FAIL(error, ERROR_USAGE, "%s is given two periods", node_metrics[metric].name);
    request->period_ms[metric] = MAX(request->period_ms[metric], own_ms);
    request->wants_metric[metric] = TRUE;
    request->wants_metric[call->recipe->extra] |= call->recipe->extra != 0;
    return TRUE;
}

static gboolean add_zones(RecipeCall *call, const char *list, GError **error) {
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) ends = g_strsplit(*item, "-", 2);
        guint64 first = 0, last = 0;
        if (!*ends || !g_ascii_string_to_unsigned(ends[0], 10, 0, MAX_ZONE, &first, NULL) ||
            !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, first, MAX_ZONE, &last, NULL))
            return misused(call, error);
        for (guint zone = (guint)first; zone <= last; zone++)
            g_array_append_val(call->request->zones, zone);
    }
    return TRUE;
}

static gboolean add_sampled(RecipeCall *call, GError **error) {
    gint64 own_ms = 0;
    if (!take_period(call, &own_ms, error))
        return FALSE;
    if (call->count > (call->recipe->metric == NODE_THERMAL_ZONE))
        return misused(call, error);
    return (!call->count || add_zones(call, call->parts[0], error)) &&
           want_samples(call, own_ms, error);
}

static gboolean add_traced(RecipeCall *call, G_GNUC_UNUSED GError **error) {
    call->request->events |= call->recipe->events;
    call->request->wants_metric[call->recipe->extra] |= call->recipe->extra != 0;
    return TRUE;
}

/* On this machine, where a trace needs root, samples stand in for it. */
static gboolean add_traced_or_sampled(RecipeCall *call, GError **error) {
    return call->request->target == TARGET_LOCAL && !call->request->use_ftrace
               ? want_samples(call, 0, error)
               : add_traced(call, error);
}

/* A summary is of whichever load is recorded anyway. */
static gboolean add_summary(RecipeCall *call, GError **error) {
    return call->request->wants_metric[NODE_STAT] || add_traced_or_sampled(call, error);
}

static gboolean add_ftrace(RecipeCall *call, G_GNUC_UNUSED GError **error) {
    call->request->use_ftrace = TRUE;
    return TRUE;
}

static gboolean add_profiler(RecipeCall *call, G_GNUC_UNUSED GError **error) {
    call->request->profiler = TRUE;
    return TRUE;
}

/* A name must not pass for a flag, or break the heading of a poll. */
static gboolean keep_name(const RecipeCall *call, const char *name, const char **kept,
                          GError **error) {
    if (name && (!*name || *name == '-' || strpbrk(name, "\r\n")))
        return FAIL(error, ERROR_USAGE, "\"%s\" is not a name that %s can use", name,
                    call->recipe->name);
    *kept = capture_request_keep(call->request, name);
    return TRUE;
}

static gboolean claim(const RecipeCall *call, AppSource *source, const char *app, GError **error) {
    if (source->wanted)
        return FAIL(error, ERROR_USAGE, "%s can be named only once", call->recipe->name);
    source->wanted = TRUE;
    return keep_name(call, app, &source->app, error);
}

static const char *app_of(const RecipeCall *call) {
    return call->count ? call->parts[0] : call->defaults->app;
}

/* For a source that cannot do without an app. A `period_ms` of 0 means that it is not polled. */
static gboolean claim_for_app(RecipeCall *call, AppSource *source, gint64 period_ms,
                              guint most_parts, GError **error) {
    if (period_ms && !take_period(call, &source->period_ms, error))
        return FALSE;
    source->period_given = source->period_ms > 0;
    source->period_ms = source->period_given ? source->period_ms : period_ms;
    if (call->count > most_parts)
        return misused(call, error);
    if (!app_of(call))
        return FAIL(error, ERROR_USAGE, "%s needs an app: %s(PACKAGE), or --app PACKAGE",
                    call->recipe->name, call->recipe->name);
    return claim(call, source, app_of(call), error);
}

static gboolean add_frames(RecipeCall *call, GError **error) {
    AppSource *source = &call->request->frames;
    return claim_for_app(call, source, FRAMES_PERIOD_MS, 2, error) &&
           keep_name(call, call->count == 2 ? call->parts[1] : NULL, &source->detail, error);
}

static gboolean add_memory(RecipeCall *call, GError **error) {
    return claim_for_app(call, &call->request->memory, MEMORY_PERIOD_MS, 1, error);
}

static gboolean add_heap(RecipeCall *call, GError **error) {
    return claim_for_app(call, &call->request->heap, 0, 1, error);
}

static gboolean add_hotspots(RecipeCall *call, GError **error) {
    return call->count > 1 ? misused(call, error)
                           : claim(call, &call->request->hotspots, app_of(call), error);
}

static gboolean add_timers(RecipeCall *call, GError **error) {
    if (call->request->use_ftrace)
        return FAIL(error, ERROR_USAGE, "timers needs Perfetto, so it cannot go with ftrace");
    if (call->count > 1)
        return misused(call, error);
    return keep_name(call, app_of(call), &call->request->slices_app, error) &&
           add_traced(call, error);
}

/* For a module that needs an app's sections. */
static gboolean trace_app(RecipeCall *call, GError **error) {
    CaptureRequest *request = call->request;
    AppSource named = {0};
    if (request->use_ftrace)
        return FAIL(error, ERROR_USAGE, "%s needs Perfetto, so it cannot go with ftrace",
                    call->recipe->name);
    if (!claim_for_app(call, &named, 0, 1, error))
        return FALSE;
    if (!(request->events & EVENTS_SLICES))
        request->slices_app = named.app;
    if (request->slices_app && !g_str_equal(request->slices_app, named.app))
        return FAIL(error, ERROR_USAGE, "a trace has the sections of one app, not of %s and %s",
                    request->slices_app, named.app);
    return add_traced(call, error);
}

static gboolean add_startup(RecipeCall *call, GError **error) {
    return trace_app(call, error) && claim(call, &call->request->launch, app_of(call), error);
}

/* It fills in what no other module has asked for. */
static gboolean add_game(RecipeCall *call, GError **error) {
    static const NodeMetric metrics[] = {
        NODE_GPU_FREQ,       NODE_DDR_FREQ,       NODE_THERMAL_ZONE,     NODE_CPU_FREQ_TABLE,
        NODE_GPU_FREQ_TABLE, NODE_DDR_FREQ_TABLE, NODE_THERMAL_ZONE_NAME};
    CaptureRequest *request = call->request;
    if (!trace_app(call, error))
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(metrics); i++) {
        request->can_lack[metrics[i]] |= !request->wants_metric[metrics[i]];
        request->wants_metric[metrics[i]] = TRUE;
    }
    return (request->frames.wanted || add_frames(call, error)) &&
           (request->memory.wanted ||
            claim_for_app(call, &request->memory, GAME_MEMORY_PERIOD_MS, 1, error));
}

static gboolean add_counters(RecipeCall *call, GError **error) {
    AppSource *source = &call->request->counters;
    source->period_ms = COUNTERS_PERIOD_MS;
    if (!take_period(call, &source->period_ms, error))
        return FALSE;
    if (call->count < 1 || call->count > 2 || g_ascii_isdigit(*call->parts[call->count - 1]))
        return misused(call, error);
    return claim(call, source, call->count == 2 ? call->parts[0] : NULL, error) &&
           keep_name(call, call->parts[call->count - 1], &source->detail, error);
}

/* Modules are taken in this order, whatever the user's: some look at what came before. */
static const Recipe recipes[] = {
    {"ftrace", add_ftrace, NULL, LINUX},
    {"cpu_load2", add_sampled, "PERIOD", LINUX, 0, NODE_STAT},
    {"cpu_freq2", add_sampled, "PERIOD", LINUX, 0, NODE_CPU_FREQ, NODE_CPU_FREQ_TABLE},
    {"cpu_freq_stat2", add_sampled, "PERIOD", LINUX, 0, NODE_CPU_FREQ, NODE_CPU_FREQ_TABLE},
    {"gpu_freq", add_sampled, "PERIOD", LINUX, 0, NODE_GPU_FREQ, NODE_GPU_FREQ_TABLE},
    {"gpu_freq_stat", add_sampled, "PERIOD", LINUX, 0, NODE_GPU_FREQ, NODE_GPU_FREQ_TABLE},
    {"ddr_freq", add_sampled, "PERIOD", LINUX, 0, NODE_DDR_FREQ, NODE_DDR_FREQ_TABLE},
    {"ddr_freq_stat", add_sampled, "PERIOD", LINUX, 0, NODE_DDR_FREQ, NODE_DDR_FREQ_TABLE},
    {"dsu_freq", add_sampled, "PERIOD", LINUX, 0, NODE_DSU_FREQ},
    {"thermal_zone", add_sampled, "ZONE,...|PERIOD", LINUX, 0, NODE_THERMAL_ZONE,
     NODE_THERMAL_ZONE_NAME},
    {"cpu_load", add_traced_or_sampled, NULL, LINUX, EVENTS_SCHED, NODE_STAT},
    {"cpu_load_summary", add_summary, NULL, LINUX, EVENTS_SCHED, NODE_STAT},
    {"cpu_load_stat", add_summary, NULL, LINUX, EVENTS_SCHED, NODE_STAT},
    {"cpu_freq", add_traced_or_sampled, NULL, LINUX, EVENTS_FREQ, NODE_CPU_FREQ},
    {"cpu_freq_stat", add_traced_or_sampled, NULL, LINUX, EVENTS_FREQ, NODE_CPU_FREQ,
     NODE_CPU_FREQ_TABLE},
    {"cpu_idle", add_traced, NULL, LINUX, EVENTS_IDLE},
    {"app_load", add_traced, NULL, LINUX, EVENTS_SCHED},
    {"thread_load", add_traced, NULL, LINUX, EVENTS_SCHED},
    {"cpu_cycles", add_traced, NULL, LINUX, EVENTS_SCHED | EVENTS_FREQ},
    {"timers", add_timers, "PACKAGE", ANDROID, EVENTS_SLICES},
    {"simpleperf", add_counters, "[PACKAGE|]EVENT,...[|PERIOD]", LINUX},
    {"hotspots", add_hotspots, "PACKAGE", LINUX},
    {"frames", add_frames, "PACKAGE[|LAYER][|PERIOD]", ANDROID},
    {"memory", add_memory, "PACKAGE[|PERIOD]", ANDROID},
    {"heap", add_heap, "PACKAGE", ANDROID},
    {"startup", add_startup, "PACKAGE", ANDROID,
     EVENTS_SCHED | EVENTS_FREQ | EVENTS_SLICES | EVENTS_WAITS},
    {"game", add_game, "PACKAGE", ANDROID,
     EVENTS_SCHED | EVENTS_FREQ | EVENTS_IDLE | EVENTS_SLICES | EVENTS_WAITS | EVENTS_MEMORY |
         EVENTS_ENERGY},
    {"profiler", add_profiler, NULL, ANDROID},
    {"ios_cpu_load", NULL, NULL, IOS},
    {"ios_app_load", NULL, NULL, IOS},
    {"ios_cpu_freq", NULL, NULL, IOS},
};

typedef struct {
    const Node *node;
    const Recipe *recipe;
    char *parameters; /* as typed, with their commas */
} Mention;

static void mention_clear(gpointer mention) {
    g_free(((Mention *)mention)->parameters);
}

static int compare_mentions(gconstpointer a, gconstpointer b) {
    return (int)(((const Mention *)a)->recipe - ((const Mention *)b)->recipe);
}

static const Recipe *find_recipe(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(recipes) + 1] = {NULL};
    for (guint i = 0; i < G_N_ELEMENTS(recipes); i++) {
        names[i] = recipes[i].name;
        if (g_str_equal(name, names[i]))
            return &recipes[i];
    }
    g_autofree char *complaint = spelling_complaint("module", name, names);
    g_set_error_literal(error, SPPIPE_ERROR, ERROR_USAGE, complaint);
    return NULL;
}

static gboolean read_mentions(const Node *node, GArray *mentions, GError **error) {
    const char *text = "";
    GError *cause = NULL;
    if (!read_text(node, &text, error))
        return FALSE;
    g_autoptr(GPtrArray) calls = module_calls_parse(text, &cause);
    for (guint i = 0; !cause && i < calls->len; i++) {
        const ModuleCall *call = calls->pdata[i];
        Mention mention = {node, find_recipe(call->name, &cause),
                           g_strjoinv(",", call->parameters)};
        g_array_append_val(mentions, mention);
    }
    return !cause || node_fail_from(node, error, cause);
}

static gboolean add_mention(const Mention *mention, const ModuleDefaults *defaults,
                            CaptureRequest *request, GError **error) {
    const Recipe *recipe = mention->recipe;
    if (!(recipe->targets & 1 << request->target))
        return node_fail(mention->node, error, "%s needs %s", recipe->name,
                         recipe->targets == IOS       ? "an iPhone, and no other target"
                         : recipe->targets == ANDROID ? "an Android target"
                                                      : "an Android or local target");
    g_auto(GStrv) parts = g_strsplit(mention->parameters, "|", -1);
    for (char **part = parts; *part; part++)
        g_strstrip(*part);
    RecipeCall call = {recipe, defaults, request, parts, g_strv_length(parts)};
    GError *cause = NULL;
    return !recipe->add || recipe->add(&call, &cause) ||
           node_fail_from(mention->node, error, cause);
}

gboolean capture_modules_read(const Node *modules, const ModuleDefaults *defaults,
                              CaptureRequest *request, GError **error) {
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(Mention));
    g_array_set_clear_func(mentions, mention_clear);
    for (guint i = 0; i < list_length(modules); i++)
        if (!read_mentions(list_item(modules, i), mentions, error))
            return FALSE;
    if (!mentions->len)
        return node_fail(modules, error, "no module is named");
    g_array_sort(mentions, compare_mentions);
    if (!defaults->target_given && g_array_index(mentions, Mention, 0).recipe->targets == IOS)
        request->target = TARGET_IOS;
    for (guint i = 0; i < mentions->len; i++)
        if (!add_mention(&g_array_index(mentions, Mention, i), defaults, request, error))
            return FALSE;
    for (NodeMetric metric = 0; metric < NODE_SAMPLED_COUNT; metric++)
        if (request->wants_metric[metric] && !request->period_ms[metric])
            request->period_ms[metric] = defaults->period_ms;
    if (request->use_ftrace && !request->events)
        request->events = EVENTS_SCHED | EVENTS_FREQ | EVENTS_IDLE;
    request->use_ftrace |= request->target == TARGET_LOCAL;
    return TRUE;
}
