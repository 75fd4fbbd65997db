#include "pipeline/run/run_reports.h"

#include "pipeline/config/output_keys.h"
#include "pipeline/run/report_cache.h"
#include "stages/report/html/pages.h"
#include "stages/report/report.h"
#include "stages/store/model/schema.h"
#include "stages/store/results/saved_charts.h"

typedef struct {
    Database *database;
    const RunResult *result;
    const GPtrArray *charts; /* Chart * */
    const char *folder;
    GPtrArray *images; /* char *: the PNGs written */
    GError *image_failure;
} Reports;

static const struct {
    OutputKind output;
    KeyValue listing;
    gboolean (*write)(Database *, const RunResult *, const GPtrArray *, const char *, GError **);
} documents[] = {
    {OUTPUT_XLSX, {"workbook", "report.xlsx"}, report_run_workbook},
    {OUTPUT_HTML, {"page", "report.html"}, report_run_page},
};

static gpointer draw_images(gpointer data) {
    Reports *reports = data;
    report_run_charts(reports->charts, reports->result->name, reports->folder, reports->images,
                      &reports->image_failure);
    return NULL;
}

static gboolean write_all(Reports *reports, guint outputs, GArray *written, GError **error) {
    GThread *drawer = outputs & OUTPUT_PNG ? g_thread_new("draw", draw_images, reports) : NULL;
    gboolean whole = TRUE;
    for (guint i = 0; i < G_N_ELEMENTS(documents); i++) {
        if (!(outputs & documents[i].output))
            continue;
        g_autofree char *path = g_build_filename(reports->folder, documents[i].listing.value, NULL);
        if (documents[i].write(reports->database, reports->result, reports->charts, path,
                               whole ? error : NULL))
            g_array_append_vals(written, &documents[i].listing, 1);
        else
            whole = FALSE;
    }
    if (drawer)
        g_thread_join(drawer);
    for (guint i = 0; i < reports->images->len; i++)
        g_array_append_vals(written, &(KeyValue){"chart", reports->images->pdata[i]}, 1);
    if (!reports->image_failure)
        return whole;
    g_propagate_error(whole ? error : NULL, reports->image_failure);
    return FALSE;
}

gboolean run_reports_write(const char *path, const char *folder, const ReportOptions *options,
                           GError **error) {
    g_autoptr(Database) database = capture_database_open(path, error);
    if (!database)
        return FALSE;
    g_autoptr(RunResult) result = options->outputs ? run_result_load(database) : NULL;
    g_autoptr(GPtrArray) charts = options->outputs ? charts_load(database) : NULL;
    if (!database_check(database, error))
        return FALSE;
    g_autofree char *beside = g_path_get_dirname(path);
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) written = g_array_new(FALSE, FALSE, sizeof(KeyValue));
    Reports reports = {database, result, charts, folder ? folder : beside, images};
    gboolean whole = write_all(&reports, options->outputs, written, error);
    if (folder)
        return whole;
    return report_cache_record(path, written, whole ? options->key : NULL, whole ? error : NULL) &&
           whole;
}
