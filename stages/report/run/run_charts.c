/* Writes a run's charts, and the overview of those that ask for a place in it, as PNG files. */
#include "base/error.h"
#include "base/output_file.h"
#include "stages/report/png/chart_file.h"
#include "stages/report/report.h"

static const char OVERVIEW_NAME[] = "overview";

static int by_overview_rank(gconstpointer a, gconstpointer b) {
    return (*(const Chart *const *)a)->overview_rank - (*(const Chart *const *)b)->overview_rank;
}

static char *path_for(const char *chart_name) {
    g_autofree char *name = output_file_name(chart_name);
    return chart_file_path(name);
}

gboolean report_run_charts(const GPtrArray *charts, const char *run_name, const char *folder,
                           GPtrArray *written, GError **error) {
    const ChartPage page = {.caption = run_name, .width = CHART_WIDTH};
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(ChartFile));
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    for (guint i = 0; i < charts->len; i++) {
        Chart *chart = charts->pdata[i];
        if (g_str_equal(chart->name, OVERVIEW_NAME))
            return FAIL(error, ERROR_USAGE, "the chart name \"%s\" is reserved: choose another",
                        OVERVIEW_NAME);
        g_ptr_array_add(paths, path_for(chart->name));
        g_array_append_vals(files, &(ChartFile){chart, NULL, page, paths->pdata[i]}, 1);
        if (chart->overview_rank > 0 && chart->kind == CHART_XY)
            g_ptr_array_add(stack, chart);
    }
    g_ptr_array_sort(stack, by_overview_rank);
    g_autofree char *overview = path_for(OVERVIEW_NAME);
    if (stack->len > 0)
        g_array_append_vals(files, &(ChartFile){NULL, stack, page, overview}, 1);

    gboolean whole = chart_files_write(files, folder, error);
    for (guint i = 0; i < files->len; i++)
        if (g_array_index(files, ChartFile, i).written)
            g_ptr_array_add(written, g_strdup(g_array_index(files, ChartFile, i).path));
    return whole;
}
