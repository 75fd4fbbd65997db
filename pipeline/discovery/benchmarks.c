#include "pipeline/discovery/benchmarks.h"

#include "pipeline/config/labels.h"
#include "pipeline/discovery/benchmark_folder.h"

static char *benchmark_name(const GPtrArray *recordings) {
    for (guint i = 0; i < recordings->len; i++) {
        const GPtrArray *files = recordings->pdata[i];
        const char *path = ((const CaptureFile *)files->pdata[files->len - 1])->name;
        const char *slash = strrchr(path, '/');
        const char *name = slash ? slash + 1 : path;
        const char *mark = g_strrstr(name, "_iter");
        if (mark && mark > name && g_ascii_isdigit(mark[strlen("_iter")]))
            return g_strndup(name, mark - name);
    }
    return NULL;
}

static void set_label(RunEntry *entry, const char *key, char *value) {
    g_autoptr(GTree) shared = entry->labels;
    entry->labels = labels_copy(shared);
    g_tree_insert(entry->labels, g_strdup(key), value);
}

static gboolean has_scenario(const RunEntry *entry) {
    const char *given = g_tree_lookup(entry->labels, "scenario");
    return given && *given;
}

static void make_scenario(RunEntry *entry, const char *benchmark) {
    const char *above = has_scenario(entry) ? g_tree_lookup(entry->labels, "scenario")
                        : g_tree_lookup(entry->labels, "build") ? NULL
                                                                : entry->origin;
    set_label(entry, "scenario",
              above ? g_strjoin("/", above, benchmark, NULL) : g_strdup(benchmark));
}

static void tell_apart(const GPtrArray *runs) {
    g_autoptr(GHashTable) first = g_hash_table_new(g_str_hash, g_str_equal); /* by folder */
    g_autoptr(GHashTable) apart = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs->len; i++) {
        const PlannedRun *run = runs->pdata[i];
        char *name = run->benchmark;
        char *other = g_hash_table_lookup(first, run->entry->origin);
        if (name && !other) {
            g_hash_table_insert(first, run->entry->origin, name);
        } else if (name && !g_str_equal(name, other)) {
            g_hash_table_add(apart, name);
            g_hash_table_add(apart, other);
        }
        if (name && run->traced_benchmarks && !has_scenario(run->entry))
            g_hash_table_add(apart, name);
    }
    for (guint i = 0; i < runs->len; i++) {
        const PlannedRun *run = runs->pdata[i];
        if (run->benchmark && g_hash_table_contains(apart, run->benchmark))
            make_scenario(run->entry, run->benchmark);
    }
}

/* `traced` has the list of benchmarks for each report. */
static void use_report(PlannedRun *run, const CaptureFile *report, GHashTable *traced) {
    g_autoptr(GTree) given = run->entry->labels;
    run->entry->labels = benchmark_report_labels(run->memo, report, given);
    GPtrArray *names = g_hash_table_lookup(traced, report);
    run->traced_benchmarks =
        names ? g_ptr_array_ref(names) : g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(traced, (gpointer)report, run->traced_benchmarks);
    if (run->benchmark && !g_ptr_array_find_with_equal_func(run->traced_benchmarks, run->benchmark,
                                                            g_str_equal, NULL))
        g_ptr_array_add(run->traced_benchmarks, g_strdup(run->benchmark));
}

/* A night without its JSON would start a series of its own, with no baseline to fail against. */
static void share_devices(const GPtrArray *runs) {
    /* By benchmark; empty where it ran on several. */
    g_autoptr(GHashTable) devices = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs->len; i++) {
        const PlannedRun *run = runs->pdata[i];
        char *device = g_tree_lookup(run->entry->labels, "device");
        if (!run->benchmark || !run->traced_benchmarks || !device)
            continue;
        const char *other = g_hash_table_lookup(devices, run->benchmark);
        g_hash_table_insert(devices, run->benchmark,
                            other && !g_str_equal(other, device) ? (char *)"" : device);
    }
    for (guint i = 0; i < runs->len; i++) {
        const PlannedRun *run = runs->pdata[i];
        const char *device = run->benchmark ? g_hash_table_lookup(devices, run->benchmark) : NULL;
        if (device && *device && !g_tree_lookup(run->entry->labels, "device"))
            set_label(run->entry, "device", g_strdup(device));
    }
}

void benchmarks_label(const GPtrArray *runs) {
    g_autoptr(GHashTable) traced = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < runs->len; i++) {
        PlannedRun *run = runs->pdata[i];
        const CaptureFile *report = benchmark_report_in(run->recordings);
        run->benchmark = benchmark_name(run->recordings);
        if (report)
            use_report(run, report, traced);
    }
    share_devices(runs);
    tell_apart(runs);
}
