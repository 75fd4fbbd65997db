#include "pipeline/commands/init/newest_runs.h"

#include "base/files.h"
#include "base/order.h"
#include "stages/judge/build_order.h"
#include "stages/judge/judge.h"

static const char *label_of(const PlannedRun *run, const char *key) {
    return g_tree_lookup(run->entry->labels, key);
}

static gint64 written_at(const PlannedRun *run) {
    const GPtrArray *files = run->recordings->pdata[0];
    return file_state(((const CaptureFile *)files->pdata[0])->path).written_ns;
}

static Build build_of(const PlannedRun *run) {
    const char *name = label_of(run, "build");
    const char *time = label_of(run, "time");
    Build build = {.name = name ? name : "", .labelled = name != NULL, .time_us = NO_TIME};
    if (time)
        build_time_parse(time, &build.time_us);
    return build;
}

static int oldest_first(gconstpointer a, gconstpointer b) {
    const PlannedRun *first = *(const PlannedRun *const *)a;
    const PlannedRun *second = *(const PlannedRun *const *)b;
    Build builds[] = {build_of(first), build_of(second)};
    int order = builds_compare(&builds[0], &builds[1]);
    return order ? order : ORDER(written_at(first), written_at(second));
}

static GPtrArray *runs_in_order(const Plan *plan) {
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; i < plan->runs->len; i++)
        if (((const PlannedRun *)plan->runs->pdata[i])->recordings->len)
            g_ptr_array_add(runs, plan->runs->pdata[i]);
    g_ptr_array_sort(runs, oldest_first);
    return runs;
}

static char *series_key(const PlannedRun *run) {
    GString *key = g_string_new(label_of(run, "build") ? "" : run->entry->origin);
    for (int i = 0; i < SERIES_LABELS; i++)
        if (label_of(run, series_labels[i]))
            g_string_append_printf(key, "\n%d%s", i, label_of(run, series_labels[i]));
    return g_string_free(key, FALSE);
}

typedef struct {
    guint index;
    guint builds;      /* met so far, from the newest back */
    const char *build; /* the last of them */
} Tally;

static int by_name(gconstpointer a, gconstpointer b) {
    return order_naturally(((const NewestRun *)a)->run->entry->name,
                           ((const NewestRun *)b)->run->entry->name);
}

GArray *newest_runs_find(const Plan *plan) {
    enum { STOPPED_AFTER_BUILDS = 3 };
    g_autoptr(GPtrArray) runs = runs_in_order(plan);
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    GArray *newest = g_array_new(FALSE, FALSE, sizeof(NewestRun));
    guint most_builds = 0;
    for (guint i = runs->len; i-- > 0;) {
        const PlannedRun *run = runs->pdata[i];
        g_autofree char *key = series_key(run);
        Tally *tally = g_hash_table_lookup(tallies, key);
        if (!tally && most_builds > STOPPED_AFTER_BUILDS)
            continue;
        if (!tally) {
            tally = g_memdup2(&(Tally){newest->len, 1, label_of(run, "build")}, sizeof *tally);
            g_hash_table_insert(tallies, g_steal_pointer(&key), tally);
            NewestRun found = {.run = run};
            for (int j = 0; j < SERIES_LABELS; j++)
                found.labels[j] = label_of(run, series_labels[j]);
            g_array_append_val(newest, found);
        }
        tally->builds += g_strcmp0(tally->build, label_of(run, "build")) != 0;
        tally->build = label_of(run, "build");
        g_array_index(newest, NewestRun, tally->index).repeats += tally->builds == 1;
        most_builds = MAX(most_builds, tally->builds);
    }
    g_array_sort(newest, by_name);
    return newest;
}

GPtrArray *unordered_builds_find(const Plan *plan) {
    g_autoptr(GPtrArray) runs = runs_in_order(plan);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *builds = g_ptr_array_new();
    guint hashes = 0;
    for (guint i = 0; i < runs->len; i++) {
        Build build = build_of(runs->pdata[i]);
        if (!build.labelled || !g_hash_table_add(seen, (gpointer)build.name))
            continue;
        g_ptr_array_add(builds, (gpointer)build.name);
        hashes += build.time_us == NO_TIME && build_looks_like_hash(build.name);
    }
    if (hashes < 2)
        g_ptr_array_set_size(builds, 0);
    return builds;
}
