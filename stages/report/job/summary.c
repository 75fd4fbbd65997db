/* Writes a job's summaries. One that fails does not stop the others. */
#include "stages/report/job/summary.h"

#include "stages/report/job/pivot_chart.h"

/* Returns a GError, or NULL. */
static gpointer write_charts(gpointer summary) {
    GError *error = NULL;
    summary_charts_write(summary, &error);
    return error;
}

gboolean summary_files_write(const Findings *findings, GError **error) {
    const JobResult *job = findings->job;
    g_autoptr(Trends) trends = trends_new(job->verdicts);
    g_autoptr(GPtrArray) pivot_charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    for (guint i = 0; i < job->verdicts->pivots->len; i++)
        g_ptr_array_add(pivot_charts, pivot_chart_new(job->verdicts->pivots->pdata[i], i + 1));
    Summary summary = {job, findings, trends, pivot_charts};

    GThread *painter = g_thread_new("charts", write_charts, &summary);
    g_autoptr(KeyNumbers) numbers = key_numbers_new();
    gboolean written = summary_json_write(&summary, numbers, error);
    written &= summary_workbook_write(&summary, numbers, written ? error : NULL);
    written &= summary_page_write(&summary, numbers, written ? error : NULL);
    GError *undrawn = g_thread_join(painter);
    if (!undrawn)
        return written;
    g_propagate_error(written ? error : NULL, undrawn);
    return FALSE;
}
