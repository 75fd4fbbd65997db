#include "pipeline/run/run_reports.h"

#include "stages/report/html/pages.h"
#include "stages/report/report.h"

typedef struct {
    const GPtrArray *charts;
    const char *run_name;
    const char *folder;
    GPtrArray *written;
    GError *failure;
} Drawing;

static gpointer draw(gpointer data) {
    Drawing *drawing = data;
    report_run_charts(drawing->charts, drawing->run_name, drawing->folder, drawing->written,
                      &drawing->failure);
    return NULL;
}

gboolean run_reports_write(Store *store, const GPtrArray *charts, const char *folder,
                           GError **error) {
    g_autoptr(RunResult) result = run_result_load(store->database);
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func(g_free);
    Drawing drawing = {charts, result->name, folder, images};
    GThread *drawer = g_thread_new("draw", draw, &drawing);
    g_autofree char *workbook = g_build_filename(folder, "report.xlsx", NULL);
    gboolean written = report_run_workbook(store->database, result, charts, workbook, error);
    g_autofree char *page = g_build_filename(folder, "report.html", NULL);
    gboolean has_page =
        report_run_page(store->database, result, charts, page, written ? error : NULL);
    g_thread_join(drawer);

    if (written)
        store_add_output(store, "workbook", "report.xlsx");
    if (has_page)
        store_add_output(store, "page", "report.html");
    written &= has_page;
    for (guint i = 0; i < images->len; i++)
        store_add_output(store, "chart", images->pdata[i]);
    if (!drawing.failure)
        return written;
    g_propagate_error(written ? error : NULL, drawing.failure);
    return FALSE;
}
