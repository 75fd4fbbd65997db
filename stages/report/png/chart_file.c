#include "stages/report/png/chart_file.h"

#include "base/output_file.h"

/* Each thread loads the fonts for itself, so more would gain little. */
enum { PAINTERS = 2 };

char *chart_file_path(const char *name) {
    return g_strdup_printf("charts/%s.png", name);
}

static void write_file(gpointer task, gpointer folder) {
    ChartFile *image = task;
    GError **error = &image->failure;
    g_autofree char *path = g_build_filename(folder, image->path, NULL);
    g_autoptr(OutputFile) file = output_file_new(path, error);
    FILE *stream = file ? output_file_stream(file, error) : NULL;
    if (!stream)
        return;
    if (image->chart
            ? chart_write_png(image->chart, &image->page, stream, error)
            : chart_write_stacked_png(image->stack, "Overview", &image->page, stream, error))
        image->written = output_file_commit(file, error);
    else
        g_prefix_error(error, "%s: ", path);
}

gboolean chart_files_write(GArray *files, const char *folder, GError **error) {
    /* A pool's threads outlive it, so the next run finds their fonts loaded. */
    GThreadPool *pool = g_thread_pool_new(write_file, (gpointer)folder, PAINTERS, FALSE, NULL);
    for (guint i = 0; i < files->len; i++)
        g_thread_pool_push(pool, &g_array_index(files, ChartFile, i), NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
    gboolean all_written = TRUE;
    for (guint i = 0; i < files->len; i++) {
        ChartFile *file = &g_array_index(files, ChartFile, i);
        if (file->failure)
            g_propagate_error(all_written ? error : NULL, g_steal_pointer(&file->failure));
        all_written &= file->written;
    }
    return all_written;
}
