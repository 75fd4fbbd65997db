#include "stages/analyze/cpu/load_grid.h"

#include "stages/analyze/cpu/tick_load.h"
#include "stages/analyze/time/windows.h"

DEFINE_CACHE(CpuGrid, cached_grid, cpu_grid_free)

const Source *scheduler_source(Analysis *analysis, const char *format) {
    const Source *best = NULL;
    gint64 best_ns = 0;
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++) {
        if (!source_has_switches(source) || (format && !g_str_equal(format, source->format)))
            continue;
        gint64 counted_ns = analysis_span(analysis, source)->counted_ns;
        if (counted_ns > best_ns) {
            best = source;
            best_ns = counted_ns;
        }
    }
    return best;
}

static CpuGrid *from_switches(const Source *source, const Span *span, gint64 window_ns,
                              GError **error) {
    CpuGrid *grid = cpu_grid_new_windowed(source, span, source->cpu_count, window_ns, error);
    if (!grid)
        return NULL;
    grid->assumed_ns = g_new(gint64, source->cpu_count);
    g_autofree Steps *steps = g_new(Steps, source->cpu_count);
    for (int cpu = 0; cpu < source->cpu_count; cpu++) {
        grid->assumed_ns[cpu] = steps_assumed_idle_ns(span, source, cpu);
        steps[cpu] = steps_of_switches(span, source, cpu, READ_LOAD);
    }
    cpu_grid_fill(grid, steps, 1);
    return grid;
}

gboolean load_grid_get(Analysis *analysis, const LoadVariant *variant, gboolean for_chart,
                       const CpuGrid **grid, GError **error) {
    LoadVariant held = variant ? *variant : (LoadVariant){0};
    const Source *source = held.ticks_only ? NULL : scheduler_source(analysis, held.format);
    *grid = NULL;
    if (!source)
        return held.format || tick_load_get(analysis, grid, error);

    const Span *span = analysis_span(analysis, source);
    gint64 window_ns =
        for_chart ? analysis_chart_window_ns(analysis, span) : analysis_window_ns(analysis);
    Cache *cache = analysis->phase->cache;
    CacheKey key = {source, window_ns};
    *grid = cached_grid_find(cache, key);
    if (!*grid)
        *grid = cached_grid_keep(cache, key, from_switches(source, span, window_ns, error));
    return *grid != NULL;
}
