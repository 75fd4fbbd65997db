/* startup: how long each app took to launch, and where that time went. */
#include <math.h>

#include "base/order.h"
#include "stages/analyze/percentile.h"
#include "stages/analyze/startup/launch_views.h"
#include "stages/analyze/startup/launches.h"
#include "stages/analyze/time/span.h"
#include "stages/analyze/waits/critical_path.h"
#include "stages/analyze/waits/wait_tally.h"

enum { COUNT, TIME, FIRST_DISPLAY, FULL_DISPLAY, STATE, STAGE = STATE + THREAD_STATE_UNKNOWN };
enum { FIGURES = STAGE + LAUNCH_STAGES, WAIT = STAGE + 1 };

/* A launch ends on a frame, so chance moves it by up to one. */
#define WATCHED                                                                                    \
    { .growth = GROWTH_STARTUP, .watch = WATCH_OVERALL, .watch_floor = 17 }
#define STATE_METRIC(state, help)                                                                  \
    {                                                                                              \
        "startup." state, "ms", BETTER_LOWER, OVERALL_APP, "package", help, .role = {              \
            .growth = GROWTH_STARTUP                                                               \
        }                                                                                          \
    }

static const MetricInfo metrics[] = {
    {"startup.count", "", BETTER_NEITHER, OVERALL_APP, "package", "Launches that finished",
     .role = {.growth = GROWTH_STARTUP}},
    {"startup.time", "ms", BETTER_LOWER, OVERALL_APP, "package",
     "From the intent to the end of the launch; the median of several", .headline = TRUE,
     .role = WATCHED},
    {"startup.ttid", "ms", BETTER_LOWER, OVERALL_APP, "package",
     "From the intent to the end of the first frame", .role = {.growth = GROWTH_STARTUP}},
    {"startup.ttfd", "ms", BETTER_LOWER, OVERALL_APP, "package",
     "From the intent to the end of the first frame after reportFullyDrawn", .headline = TRUE,
     .role = WATCHED},
    STATE_METRIC("running", "The main thread's time on a CPU during startup.time"),
    STATE_METRIC("runnable", "Its time waiting for a CPU"),
    STATE_METRIC("io", "Its time waiting for I/O"),
    STATE_METRIC("blocked", "Its time in other uninterruptible sleep"),
    STATE_METRIC("sleeping", "Its time asleep"),
    {"startup.stage", "ms", BETTER_LOWER, OVERALL_NONE, "package/stage",
     "The part of startup.time in one stage",
     .role = {.growth = GROWTH_STARTUP, .cause = CAUSE_TIME}},
    {"startup.wait", "ms", BETTER_LOWER, OVERALL_NONE, "package for what in slice",
     "The main thread's waits during startup.time, by what for; the mean of several launches",
     .role = {.growth = GROWTH_STARTUP, .absence = ABSENCE_ZERO, .cause = CAUSE_WAIT}},
    {0},
};

typedef struct {
    const char *name;
    const Source *source;
    guint of_type[LAUNCH_TYPES];
    GArray *figures[FIGURES]; /* double: those that are known, of each launch */
    WaitTally *waits;         /* NULL without thread states */
} Package;

static void package_free(gpointer data) {
    Package *package = data;
    for (int figure = 0; figure < FIGURES; figure++)
        g_array_unref(package->figures[figure]);
    wait_tally_free(package->waits);
    g_free(package);
}

static Package *find_package(GPtrArray *packages, GHashTable *by_name, const char *name,
                             const Source *source) {
    Package *package = g_hash_table_lookup(by_name, name);
    if (package)
        return package;
    package = g_new(Package, 1);
    *package = (Package){name, source};
    for (int figure = 0; figure < FIGURES; figure++)
        package->figures[figure] = g_array_new(FALSE, FALSE, sizeof(double));
    g_hash_table_insert(by_name, (gpointer)name, package);
    g_ptr_array_add(packages, package);
    return package;
}

static void add_figure(Package *package, int figure, double time_ns) {
    double time_ms = time_ns / NS_PER_MS;
    if (!isnan(time_ms))
        g_array_append_val(package->figures[figure], time_ms);
}

static void add_launch(Analysis *analysis, Package *package, const Launch *launch) {
    package->of_type[launch->type]++;
    add_figure(package, TIME, (double)interval_length(launch->time));
    add_figure(package, FIRST_DISPLAY, launch->first_display_ns);
    add_figure(package, FULL_DISPLAY, launch->full_display_ns);
    if (launch->main_thread == THREAD_UNKNOWN)
        return;
    for (int stage = 0; stage < LAUNCH_STAGES; stage++)
        add_figure(package, STAGE + stage, (double)launch->stages_ns[stage]);
    Waits *waits = waits_get(analysis, launch->source);
    if (!waits)
        return;
    StateTimes times = thread_state_times(waits, launch->main_thread, launch->time);
    for (int state = 0; state < THREAD_STATE_UNKNOWN; state++)
        if (state != THREAD_STATE_IO || state_log_get(analysis, launch->source)->tells_io)
            add_figure(package, STATE + state, (double)times.ns[state]);
    if (!package->waits)
        package->waits = wait_tally_new(analysis, waits);
    wait_tally_add(package->waits, launch->main_thread, launch->time);
}

/* "cold", or "cold and hot". */
static char *types_of(const Package *package) {
    GString *text = g_string_new(NULL);
    for (int type = 0; type < LAUNCH_TYPES; type++)
        if (package->of_type[type])
            g_string_append_printf(text, "%s%s", text->len ? " and " : "", launch_type_name(type));
    return g_string_free(text, FALSE);
}

static int rising(gconstpointer a, gconstpointer b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

static double median_of(GArray *values) {
    g_array_sort(values, rising);
    double lower = doubles_percentile(values, 50);
    return values->len ? (lower + g_array_index(values, double, values->len / 2)) / 2 : NAN;
}

/* With no `app`, the only package that was launched stands for it. A cold launch is not held
 * against warm ones, so the types are part of the basis. */
static void add_package(Analysis *analysis, Package *package, gboolean is_only) {
    guint count = package->figures[TIME]->len;
    double coverage = analysis_recorded_share(analysis, package->source);
    g_autofree char *types = types_of(package);
    g_autofree char *basis = basis_new("launches", types);
    g_autofree char *owner = count == 1 ? g_strdup_printf("one %s launch", types)
                                        : g_strdup_printf("%u %s launches", count, types);
    gboolean stands_for_app = is_only && !analysis->options->app;
    analysis_add_metric(analysis, package->source, metrics[COUNT].name, package->name, count,
                        coverage, .overall = stands_for_app);
    for (int figure = TIME; figure < FIGURES; figure++) {
        const char *stage = figure < STAGE ? NULL : launch_stage_name(figure - STAGE);
        g_autofree char *scope = g_strjoin("/", package->name, stage, NULL);
        analysis_add_metric(analysis, package->source, metrics[MIN(figure, STAGE)].name, scope,
                            median_of(package->figures[figure]), coverage, .basis = basis,
                            .owner = owner, .overall = stands_for_app && !stage);
    }
    if (package->waits)
        wait_tally_report(
            package->waits, package->name, package->figures[STATE]->len,
            (Measure){package->source, metrics[WAIT].name, .coverage = coverage, .basis = basis});
}

/* A launch belongs to the phase in which it ends. */
static gboolean is_kept(Analysis *analysis, const Launch *launch) {
    return span_keeps(analysis_span(analysis, launch->source), launch->time.end_ns);
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    const GArray *launches = launches_get(analysis);
    g_autoptr(GPtrArray) packages = g_ptr_array_new_with_free_func(package_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < launches->len; i++) {
        const Launch *launch = &g_array_index(launches, Launch, i);
        if (analysis->options->app)
            find_package(packages, by_name, analysis->options->app, launch->source);
        if (!is_kept(analysis, launch))
            continue;
        Package *package = find_package(packages, by_name, launch->package, launch->source);
        if (launch->finished)
            add_launch(analysis, package, launch);
    }
    for (guint i = 0; i < packages->len; i++)
        add_package(analysis, packages->pdata[i], packages->len == 1);
    return scratch_check(analysis->store->scratch, error);
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    const GArray *launches = launches_get(analysis);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint i = 0; i < launches->len; i++)
        if (is_kept(analysis, &g_array_index(launches, Launch, i)))
            g_ptr_array_add(kept, &g_array_index(launches, Launch, i));
    if (kept->len)
        launch_views_add(analysis, kept);
    return scratch_check(analysis->store->scratch, error);
}

const Module startup_module = {
    .name = "startup",
    .summary = "Each launch of an Android app: its type, time to display, stages and path",
    .needs = "a launch, traced with the atrace categories am, gfx and view",
    .metrics = metrics,
    .measure = measure,
    .present = present,
};
