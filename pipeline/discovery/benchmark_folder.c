#include "pipeline/discovery/benchmark_folder.h"

#include "pipeline/config/labels.h"
#include "stages/parse/macrobenchmark/macrobenchmark.h"

/* The profiled iteration is numbered 0 again, so only its later date tells it from the first. */
static void skip_profiled_trace(Walk *walk, RunFolder *folder, const char *stem) {
    guint count = 0;
    guint last = 0;
    for (guint i = 0; i < folder->captures->len; i++) {
        if (g_str_has_prefix(((const CaptureFile *)folder->captures->pdata[i])->name, stem)) {
            count++;
            last = i;
        }
    }
    if (count < 2)
        return;
    walk_skip(walk, ((const CaptureFile *)folder->captures->pdata[last])->path,
              "an extra iteration, slowed by method tracing");
    g_ptr_array_remove_index(folder->captures, last);
}

void benchmark_folder_skip_profiling(Walk *walk, RunFolder *folder) {
    for (guint i = folder->unreadable->len; folder->captures->len && i-- > 0;) {
        const CaptureFile *file = folder->unreadable->pdata[i];
        const char *mark = strstr(file->name, "-methodTracing-");
        if (!mark)
            continue;
        g_autofree char *stem = g_strdup_printf("%.*s_", (int)(mark - file->name), file->name);
        if (strstr(stem, "_iter"))
            skip_profiled_trace(walk, folder, stem);
        walk_skip(walk, file->path, "a benchmark's ART method trace, which is not read");
        g_ptr_array_remove_index(folder->unreadable, i);
    }
}

const CaptureFile *benchmark_report_in(const GPtrArray *recordings) {
    for (guint i = 0; i < recordings->len; i++) {
        const CaptureFile *file = ((const GPtrArray *)recordings->pdata[i])->pdata[0];
        if (file->format == &macrobenchmark_format)
            return file;
    }
    return NULL;
}

/* NULL when the file cannot be opened, which its run will say. */
static GVariant *read_labels(FileMemo *memo, const CaptureFile *report) {
    g_autofree char *question = g_strconcat("labels\n", report->name, NULL);
    g_autofree char *key = file_memo_key(memo, question, (const char *const[]){report->path, NULL});
    GVariant *labels = file_memo_find(memo, key, "a{ss}");
    g_autoptr(Container) container = labels ? NULL : container_open(report->path, NULL);
    Input *input = NULL;
    const char *member_name = NULL;
    for (int member = 0; container && member <= report->member; member++)
        input = container_next(container, &member_name);
    if (!input)
        return labels;
    labels = g_variant_ref_sink(macrobenchmark_labels(input));
    if (!input_failure(input))
        file_memo_add(memo, key, labels);
    return labels;
}

GTree *benchmark_report_labels(FileMemo *memo, const CaptureFile *report, GTree *given) {
    GTree *labels = labels_copy(given);
    g_autoptr(GVariant) found = read_labels(memo, report);
    for (gsize i = 0; found && i < g_variant_n_children(found); i++) {
        const char *key = NULL;
        const char *value = NULL;
        g_variant_get_child(found, i, "{&s&s}", &key, &value);
        if (!g_tree_lookup(labels, key))
            g_tree_insert(labels, g_strdup(key), g_strdup(value));
    }
    return labels;
}
