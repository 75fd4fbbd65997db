/* app_load: the CPU time of each process, in all and over time. */
#include "stages/analyze/cpu/app_load.h"

#include "base/parallel.h"
#include "stages/analyze/cpu/busiest.h"
#include "stages/analyze/cpu/process_windows.h"
#include "stages/analyze/time/time_chart.h"
#include "stages/analyze/time/windows.h"
#include "stages/store/results/who_ran.h"

const MetricInfo app_load_metrics[] = {
    {"app_load.time", "ms", BETTER_LOWER, OVERALL_APP, "process", "CPU time of its threads",
     .role = {.growth = GROWTH_TOTAL, .absence = ABSENCE_ZERO, .cause = CAUSE_TIME}},
    {"app_load.avg", "%", BETTER_LOWER, OVERALL_APP, "process",
     "That time over the span; 100 is one core", .headline = TRUE,
     .role = {.absence = ABSENCE_ZERO, .evidence = EVIDENCE_PROCESS_LOAD}},
    {0},
};

const Usage *app_load_usage(Analysis *analysis, const Module *module) {
    const LoadVariant *variant = module->variant;
    return usage_get(analysis, variant ? variant->format : NULL);
}

static void add_cpu_columns(Table *table, const Usage *usage, const char *unit) {
    for (int cpu = 0; cpu < usage->source->cpu_count; cpu++) {
        g_autofree char *name = g_strdup_printf("cpu%d", cpu);
        table_add_column(table, name, COLUMN_REAL, unit);
    }
}

static double load_of(const Usage *usage, const Consumer *process) {
    return 100.0 * process->time_ns / (double)usage->span->counted_ns;
}

static void add_totals(Analysis *analysis, const Usage *usage) {
    static const Column columns[] = {
        {"process", COLUMN_TEXT}, {"time", COLUMN_REAL, "ms"}, {"load", COLUMN_REAL, "%"}, {0}};
    g_autoptr(Table) table =
        analysis_new_table(analysis, NULL, "CPU time by process", TABLE_RANKED);
    table_add_columns(table, columns);
    add_cpu_columns(table, usage, "ms");
    for (guint rank = 0; rank < usage->processes->len; rank++) {
        const Consumer *process = usage->processes->pdata[rank];
        table_put_text(table, process->name);
        table_put_real(table, process->time_ns / NS_PER_MS);
        table_put_real(table, load_of(usage, process));
        for (int cpu = 0; cpu < usage->source->cpu_count; cpu++)
            table_put_real(table, (double)process->cpu_time_ns[cpu] / NS_PER_MS);
    }
}

static Table *series_table_new(Analysis *analysis, const Usage *usage) {
    static const Column columns[] = {
        {"time", COLUMN_REAL, "s"}, {"process", COLUMN_TEXT}, {"load", COLUMN_REAL, "%"}, {0}};
    Table *table = analysis_new_table(analysis, "series",
                                      "Load of each process on each CPU, by window", TABLE_DETAIL);
    table_add_columns(table, columns);
    add_cpu_columns(table, usage, "%");
    return table;
}

static void add_window_rows(Table *table, const ProcessWindows *windows) {
    const Usage *usage = windows->usage;
    for (guint i = 0; i < windows->active->len; i++) {
        const ProcessWindow *active = windows->active->pdata[i];
        table_put_real(table, span_seconds(usage->span, windows->time.start_ns));
        table_put_text(table, active->process->name);
        table_put_real(table, process_windows_load(windows, active->time_ns));
        for (int cpu = 0; cpu < usage->source->cpu_count; cpu++)
            table_put_real(table, process_windows_load(windows, (double)active->cpu_time_ns[cpu]));
    }
}

/* By exact name or pid, else the busiest whose name holds the text. */
static const Consumer *find_process(const Usage *usage, const char *text) {
    const Consumer *partial = NULL;
    gint64 pid = 0;
    gboolean is_pid = g_ascii_string_to_signed(text, 10, 1, G_MAXINT64, &pid, NULL);
    for (guint i = 0; i < usage->processes->len; i++) {
        const Consumer *process = usage->processes->pdata[i];
        if (g_str_equal(process->name, text) || (is_pid && process->id == pid))
            return process;
        if (!partial && !is_pid && strstr(process->name, text))
            partial = process;
    }
    return partial;
}

/* What one line of the chart follows: a process on some CPUs, or on all when `group` is NULL. */
typedef struct {
    const Consumer *process; /* NULL in a last line, for all that have none */
    const CpuGroup *group;
    StepPlot plot;
} Follower;

static void follow(GArray *followers, const Consumer *process, const CpuGroup *group) {
    Follower follower = {process, group};
    if (process)
        g_array_append_val(followers, follower);
}

static GArray *choose_lines(const Analysis *analysis, const Usage *usage, char **parameters,
                            const GPtrArray *groups) {
    enum { DEFAULT_LINES = 6 };
    GArray *followers = g_array_new(FALSE, FALSE, sizeof(Follower));
    for (char **name = parameters; *name; name++)
        follow(followers, find_process(usage, *name), NULL);
    for (guint i = 0; followers->len && g_strv_length(parameters) == 1 && i < groups->len; i++)
        follow(followers, g_array_index(followers, Follower, 0).process, groups->pdata[i]);
    for (guint i = 0; !*parameters && i < usage->processes->len; i++) {
        const Consumer *process = usage->processes->pdata[i];
        if (i < DEFAULT_LINES || analysis_is_app(analysis, process->name))
            follow(followers, process, NULL);
    }
    if (!*parameters && followers->len < usage->processes->len)
        g_array_append_vals(followers, &(Follower){0}, 1);
    return followers;
}

static const char *line_name(const Follower *line) {
    if (!line->process)
        return "other";
    return line->group ? line->group->name : line->process->name;
}

static double line_time_ns(const Follower *line, const ProcessWindows *windows) {
    const ProcessWindow *now = &windows->processes[line->process->rank];
    return line->group ? usage_time_on(windows->usage, now->cpu_time_ns, line->group)
                       : now->time_ns;
}

static double window_time_ns(const ProcessWindows *windows) {
    double time_ns = 0;
    for (guint i = 0; i < windows->active->len; i++)
        time_ns += ((const ProcessWindow *)windows->active->pdata[i])->time_ns;
    return time_ns;
}

static void draw_lines(Chart *chart, ProcessWindows *windows, GArray *followers, Table *series) {
    const Usage *usage = windows->usage;
    Follower *lines = (Follower *)followers->data;
    for (guint i = 0; i < followers->len; i++)
        lines[i].plot = step_plot_start(chart, line_name(&lines[i]), usage->span);
    while (process_windows_next(windows)) {
        if (series)
            add_window_rows(series, windows);
        double rest_ns = window_time_ns(windows);
        for (guint i = 0; i < followers->len; i++) {
            double time_ns = lines[i].process ? line_time_ns(&lines[i], windows) : rest_ns;
            rest_ns -= time_ns;
            step_plot_add(&lines[i].plot, windows->time, process_windows_load(windows, time_ns));
        }
    }
    for (guint i = 0; i < followers->len; i++)
        step_plot_finish(&lines[i].plot);
}

/* The same walk fills `series`, unless that is NULL. */
static Chart *plot_windows(Analysis *analysis, const Module *module, char **parameters,
                           ProcessWindows *windows, Table *series) {
    const Usage *usage = windows->usage;
    g_autoptr(GPtrArray) groups =
        analysis_chosen_groups(analysis, usage->source->cpu_count, NULL, NULL);
    g_autoptr(GArray) followers = choose_lines(analysis, usage, parameters, groups);
    Chart *chart = time_chart_new(module->name, "Process load", usage->span, "Process load", "%");
    chart->y[0].min = 0;
    g_autofree char *window = window_describe(analysis_chart_window_ns(analysis, usage->span));
    chart_set_note(chart, "Mean of each %s; 100%% is one core", window);
    draw_lines(chart, windows, followers, series);
    return chart;
}

Chart *app_load_plot(Analysis *analysis, const Module *module, char **parameters, GError **error) {
    const Usage *usage = app_load_usage(analysis, module);
    if (!usage)
        return NULL;
    gint64 window_ns = analysis_chart_window_ns(analysis, usage->span);
    g_autoptr(ProcessWindows) windows = process_windows_new(usage, window_ns, error);
    return windows ? plot_windows(analysis, module, parameters, windows, NULL) : NULL;
}

static gboolean add_series_and_plot(Analysis *analysis, const Module *module, const Usage *usage,
                                    GError **error) {
    gint64 window_ns = analysis_window_ns(analysis);
    g_autoptr(ProcessWindows) windows = process_windows_new(usage, window_ns, error);
    if (!windows)
        return FALSE;
    g_autoptr(Table) series = series_table_new(analysis, usage);
    if (analysis_chart_window_ns(analysis, usage->span) == window_ns) {
        char *none[] = {NULL};
        analysis_add_chart(analysis, plot_windows(analysis, module, none, windows, series));
        return TRUE;
    }
    while (process_windows_next(windows))
        add_window_rows(series, windows);
    return analysis_add_plot(analysis, 0, error);
}

/* The two walks of all switches, of which only the first uses the analysis. */
typedef struct {
    Analysis *analysis;
    const Module *module;
    const Usage *usage;
    GError **error;
    gboolean has_series;
    GArray *busiest; /* WhoRan */
} Walks;

static void take_walk(guint index, gpointer data) {
    Walks *walks = data;
    if (index == 0)
        walks->has_series =
            add_series_and_plot(walks->analysis, walks->module, walks->usage, walks->error);
    else
        walks->busiest = busiest_find(walks->usage, walks->module->name);
}

gboolean app_load_measure(Analysis *analysis, const Module *module, G_GNUC_UNUSED GError **error) {
    const Usage *usage = app_load_usage(analysis, module);
    for (guint rank = 0; usage && rank < usage->processes->len; rank++) {
        const Consumer *process = usage->processes->pdata[rank];
        if (!analysis_keeps(analysis, "app_load.time", process->name, rank))
            continue;
        analysis_add_metric(analysis, usage->source, "app_load.time", process->name,
                            process->time_ns / NS_PER_MS, usage->coverage);
        analysis_add_metric(analysis, usage->source, "app_load.avg", process->name,
                            load_of(usage, process), usage->coverage);
    }
    return TRUE;
}

gboolean app_load_present(Analysis *analysis, const Module *module, GError **error) {
    const Usage *usage = app_load_usage(analysis, module);
    if (!usage)
        return TRUE;
    add_totals(analysis, usage);
    g_autofree char *name = g_strconcat(module->name, "_total", NULL);
    analysis_add_chart(analysis,
                       usage_chart(analysis, usage, usage->processes, name, "CPU time by process"));
    Walks walks = {analysis, module, usage, error};
    parallel_for(module->variant ? 1 : 2, take_walk, &walks);
    g_autoptr(GArray) busiest = walks.busiest;
    if (busiest)
        who_ran_save(analysis->store->database, busiest);
    return walks.has_series;
}

const Module app_load_module = {
    .name = "app_load",
    .summary = "CPU time of each process, by CPU and over time",
    .needs = "sched_switch events or Instruments' cpu-state",
    APP_LOAD_FIELDS,
};
