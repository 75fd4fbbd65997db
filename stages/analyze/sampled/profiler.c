/* profiler: Snapdragon Profiler's counters under tracecat's aliases. */
#include <math.h>

#include "stages/analyze/cpu/groups.h"
#include "stages/analyze/sampled/sampled.h"
#include "stages/analyze/time/span_records.h"

/* "#" is a CPU's number. sdpcli's "Core Load" is no percentage, so it is not cpu_load. */
#define ALIASES(X)                                                                                 \
    X("cpu_branch_miss", "CPU # Branch Misses")                                                    \
    X("cpu_cache_miss", "CPU # Cache Misses")                                                      \
    X("cpu_cache_miss_r", "CPU # Cache Miss Ratio")                                                \
    X("cpu_cache_refs", "CPU # Cache Refs")                                                        \
    X("cpu_clock", "CPU # Clock")                                                                  \
    X("cpu_cs", "CPU # Context Switches")                                                          \
    X("cpu_freq", "CPU # Frequency | CPU # Core Frequency")                                        \
    X("cpu_load", "CPU # Load")                                                                    \
    X("cpu_util", "CPU # % Utilization | CPU # Core Utilization")                                  \
    X("cpu_cycles", "CPU # Cycles")                                                                \
    X("cpu_inst", "CPU # Instructions")                                                            \
    X("cpu_page_faults", "CPU # Page Faults")                                                      \
    X("gpu_clock_per_sec", "Clocks / Second")                                                      \
    X("gpu_bus_busy", "GPU % Bus Busy")                                                            \
    X("gpu_util", "GPU % Utilization")                                                             \
    X("gpu_freq", "GPU Frequency")                                                                 \
    X("gpu_temp", "GPU Temperature")                                                               \
    X("gpu_bytes_per_frag", "Avg Bytes / Fragment")                                                \
    X("gpu_bytes_per_vert", "Avg Bytes / Vertex")                                                  \
    X("gpu_total_read", "Read Total (Bytes/sec)")                                                  \
    X("gpu_sp_mem_read", "SP Memory Read (Bytes/Second)")                                          \
    X("gpu_texture_mem_read", "Texture Memory Read BW (Bytes/Second)")                             \
    X("gpu_vertex_mem_read", "Vertex Memory Read (Bytes/Second)")                                  \
    X("gpu_total_write", "Write Total (Bytes/sec)")
#define AS_ROW(alias, metrics) {alias, metrics},
#define AS_HELP(alias, metrics) "  " alias ": " metrics "\n"

typedef struct {
    const char *name;
    const char *metrics;
} Alias;

static const Alias aliases[] = {ALIASES(AS_ROW)};

/* Blanks, letter case and a trailing "[N]" do not matter. */
static gboolean spells(Text pattern, Text name, gint64 *cpu) {
    *cpu = -1;
    for (;; pattern = text_after(pattern, 1)) {
        text_skip_blanks(&pattern);
        text_skip_blanks(&name);
        if (!pattern.size || !name.size)
            return !pattern.size && (!name.size || *name.at == '[');
        if (*pattern.at == '#' && text_take_int(&name, cpu))
            continue;
        if (g_ascii_tolower(*pattern.at) != g_ascii_tolower(*name.at))
            return FALSE;
        name = text_after(name, 1);
    }
}

/* Sets `cpu`, to -1 for an alias that has none. */
static gboolean alias_matches(const Alias *alias, const Sampled *counter, gint64 *cpu) {
    if (!g_str_has_prefix(counter->source->format, "snapdragon"))
        return FALSE;
    const char *owner = g_strrstr(counter->name, ": ");
    for (Text metrics = text_of(alias->metrics); metrics.size;)
        if (spells(text_take_until(&metrics, '|'), text_of(owner ? owner + 2 : counter->name), cpu))
            return TRUE;
    return FALSE;
}

static const Alias *find_alias(const char *name, GError **error) {
    for (guint i = 0; name && i < G_N_ELEMENTS(aliases); i++)
        if (g_str_equal(name, aliases[i].name))
            return &aliases[i];
    g_set_error(error, SPPIPE_ERROR, ERROR_USAGE,
                "profiler takes an alias first, such as gpu_util; `sppipe modules profiler` lists "
                "them");
    return NULL;
}

static gboolean holds_cpu(const GPtrArray *groups, gint64 cpu) {
    for (guint i = 0; i < groups->len; i++) {
        const CpuGroup *group = groups->pdata[i];
        for (guint j = 0; j < group->cpus->len; j++)
            if (cpu_group_at(group, j) == cpu)
                return TRUE;
    }
    return FALSE;
}

static Chart *plot(Analysis *analysis, const Module *module, char **parameters, GError **error) {
    const Alias *alias = find_alias(*parameters, error);
    if (!alias)
        return NULL;
    g_autoptr(GPtrArray) groups = cpu_groups_new();
    for (char **list = parameters + 1; *list; list++)
        if (!cpu_groups_add_list(groups, *list, *list, error))
            return NULL;
    g_autoptr(GPtrArray) all = sampled_find_all(analysis, TRACK_COUNTER);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    const char *unit = "";
    for (guint i = 0; i < all->len; i++) {
        Sampled *counter = all->pdata[i];
        gint64 cpu = 0;
        if (alias_matches(alias, counter, &cpu) && (!groups->len || holds_cpu(groups, cpu))) {
            g_ptr_array_add(chosen, counter);
            unit = names_text(analysis->store->names, counter->track->unit);
        }
    }
    g_autofree char *title = g_strconcat("Snapdragon Profiler: ", alias->name, NULL);
    return sampled_chart(analysis, chosen, module->name, title, alias->name, *unit ? unit : NULL,
                         1);
}

static Table *new_table(Analysis *analysis) {
    static const Column columns[] = {{"alias", COLUMN_TEXT},
                                     {"cpu", COLUMN_INT},
                                     {"ts", COLUMN_INT, "ns"},
                                     {"value", COLUMN_REAL},
                                     {0}};
    Table *table = analysis_new_table(analysis, NULL, "Samples by alias", TABLE_DETAIL);
    table_add_columns(table, columns);
    return table;
}

static void add_rows(Table *table, const Span *span, const Alias *alias, gint64 cpu,
                     const Sampled *counter) {
    g_auto(SpoolCursor) cursor = span_records(span, &counter->track->samples);
    const TrackValue *sample = NULL;
    while ((sample = spool_next(&cursor))) {
        table_put_text(table, alias->name);
        if (cpu < 0)
            table_put_real(table, NAN);
        else
            table_put_int(table, cpu);
        table_put_int(table, sample->ts_ns);
        table_put_real(table, sample->value);
    }
}

static gboolean has_export(const Analysis *analysis) {
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++)
        if (g_str_has_prefix(source->format, "snapdragon"))
            return TRUE;
    return FALSE;
}

static gboolean has_alias(Analysis *analysis) {
    if (!has_export(analysis))
        return FALSE;
    g_autoptr(GPtrArray) all = sampled_find_all(analysis, TRACK_COUNTER);
    gint64 cpu = 0;
    for (const Alias *alias = aliases; alias < aliases + G_N_ELEMENTS(aliases); alias++)
        for (guint i = 0; i < all->len; i++)
            if (alias_matches(alias, all->pdata[i], &cpu))
                return TRUE;
    return FALSE;
}

/* The metrics are those of `counters`, which a list of modules may have left out. */
static gboolean stand_in(Analysis *analysis, const Module *counters, ModuleStep *step,
                         GError **error) {
    if (!analysis->options->modules || analysis_wants(analysis, counters))
        return TRUE;
    const Module *own = analysis->module;
    analysis->module = counters;
    gboolean done = step(analysis, counters, error);
    analysis->module = own;
    return done;
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    const Module *counters = module_find("counters");
    return !has_alias(analysis) || stand_in(analysis, counters, counters->measure, error);
}

static void add_table(Analysis *analysis) {
    g_autoptr(GPtrArray) all = sampled_find_all(analysis, TRACK_COUNTER);
    g_autoptr(Table) table = new_table(analysis);
    for (const Alias *alias = aliases; alias < aliases + G_N_ELEMENTS(aliases); alias++) {
        for (guint i = 0; i < all->len; i++) {
            const Sampled *counter = all->pdata[i];
            gint64 cpu = 0;
            if (alias_matches(alias, counter, &cpu))
                add_rows(table, analysis_span(analysis, counter->source), alias, cpu, counter);
        }
    }
}

static gboolean present(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    if (!has_alias(analysis))
        return TRUE;
    add_table(analysis);
    const Module *counters = module_find("counters");
    return stand_in(analysis, counters, counters->present, error);
}

const Module profiler_module = {
    .name = "profiler",
    .summary = "Snapdragon Profiler's counters by alias, as in profiler(cpu_branch_miss,0-3)",
    .needs = "a Snapdragon Profiler export with the metric of an alias",
    .help = "Aliases, and their metrics (# is a CPU):\n" ALIASES(AS_HELP),
    .measure = measure,
    .present = present,
    .plot = plot,
    .plot_parameters = PLOT_TAKES_NAMES,
};
