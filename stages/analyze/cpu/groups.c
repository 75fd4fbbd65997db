#include "stages/analyze/cpu/groups.h"

#include "stages/analyze/cpu/frequency_source.h"

DEFINE_CACHE(GPtrArray, cached_clusters, g_ptr_array_unref)

static void cpu_group_free(gpointer data) {
    CpuGroup *group = data;
    g_free(group->name);
    g_free(group->basis);
    g_array_unref(group->cpus);
    g_free(group);
}

GPtrArray *cpu_groups_new(void) {
    return g_ptr_array_new_with_free_func(cpu_group_free);
}

/* `members` has a flag for each of MAX_CPUS. A NULL name is made from them: "cpu4-6". */
static void add_group(GPtrArray *groups, const char *name, GroupKind kind,
                      const gboolean *members) {
    GArray *cpus = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GString) ranges = g_string_new(NULL);
    for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
        if (!members[cpu])
            continue;
        g_array_append_val(cpus, cpu);
        if (cpu == 0 || !members[cpu - 1])
            g_string_append_printf(ranges, "%s%d", ranges->len ? "," : "", cpu);
        else if (cpu + 1 == MAX_CPUS || !members[cpu + 1])
            g_string_append_printf(ranges, "-%d", cpu);
    }
    CpuGroup *group = g_new(CpuGroup, 1);
    *group = (CpuGroup){name ? g_strdup(name) : g_strconcat("cpu", ranges->str, NULL), kind, cpus,
                        g_strconcat("cpus=", ranges->str, NULL)};
    g_ptr_array_add(groups, group);
}

static void add_range(GPtrArray *groups, const char *name, GroupKind kind, int first, int last) {
    gboolean members[MAX_CPUS] = {FALSE};
    for (int cpu = first; cpu <= last; cpu++)
        members[cpu] = TRUE;
    add_group(groups, name, kind, members);
}

static void add_copy(GPtrArray *groups, const CpuGroup *group) {
    CpuGroup *copy = g_new(CpuGroup, 1);
    *copy = (CpuGroup){g_strdup(group->name), group->kind, g_array_ref(group->cpus),
                       g_strdup(group->basis)};
    g_ptr_array_add(groups, copy);
}

static gboolean read_range(Text range, gboolean *members) {
    gint64 first = 0;
    text_take(&range, TEXT("cpu"));
    if (!text_take_int(&range, &first))
        return FALSE;
    gint64 last = first;
    text_skip_blanks(&range);
    if (text_take(&range, TEXT("-"))) {
        text_skip_blanks(&range);
        if (!text_take_int(&range, &last))
            return FALSE;
    }
    if (range.size || first < 0 || last < first || last >= MAX_CPUS)
        return FALSE;
    for (gint64 cpu = first; cpu <= last; cpu++)
        members[cpu] = TRUE;
    return TRUE;
}

gboolean cpu_groups_add_list(GPtrArray *groups, const char *name, const char *list,
                             GError **error) {
    gboolean members[MAX_CPUS] = {FALSE};
    Text rest = text_of(list);
    do {
        if (!read_range(text_trim(text_take_until(&rest, ',')), members))
            return FAIL(error, ERROR_USAGE,
                        "\"%s\" is not a list of CPUs below %d, such as 7 or 0-3", list, MAX_CPUS);
    } while (rest.size);
    add_group(groups, name, GROUP_CLUSTER, members);
    return TRUE;
}

static GPtrArray *infer_clusters(Analysis *analysis) {
    GPtrArray *clusters = cpu_groups_new();
    FrequencySource frequency;
    if (!frequency_source_find(analysis, FALSE, &frequency))
        return clusters;
    for (int first = 0, cpu = 1; cpu <= frequency.cpu_count; cpu++) {
        if (cpu < frequency.cpu_count && frequency_source_same_domain(&frequency, cpu - 1, cpu))
            continue;
        if (cpu - first > 1)
            add_range(clusters, NULL, GROUP_CLUSTER, first, cpu - 1);
        first = cpu;
    }
    return clusters;
}

static const GPtrArray *clusters_of(Analysis *analysis) {
    if (analysis->options->clusters)
        return analysis->options->clusters;
    Cache *cache = analysis->phase->cache;
    const GPtrArray *clusters = cached_clusters_find(cache, CACHE_ONLY);
    return clusters ? clusters : cached_clusters_keep(cache, CACHE_ONLY, infer_clusters(analysis));
}

GPtrArray *analysis_cpu_groups(Analysis *analysis, int cpu_count) {
    GPtrArray *groups = cpu_groups_new();
    for (int cpu = 0; cpu < cpu_count; cpu++)
        add_range(groups, NULL, GROUP_CPU, cpu, cpu);
    const GPtrArray *clusters = clusters_of(analysis);
    for (guint i = 0; i < clusters->len; i++)
        add_copy(groups, clusters->pdata[i]);
    add_range(groups, "all", GROUP_ALL, 0, cpu_count - 1);
    return groups;
}

static void choose_clusters(const GPtrArray *all, GPtrArray *chosen) {
    gboolean clustered[MAX_CPUS] = {FALSE};
    for (guint i = 0; i < all->len; i++) {
        const CpuGroup *cpu = all->pdata[i];
        for (guint j = 0; cpu->kind == GROUP_CPU && j < all->len; j++) {
            const CpuGroup *cluster = all->pdata[j];
            if (cluster->kind != GROUP_CLUSTER || cpu_group_at(cluster, 0) != (int)i)
                continue;
            add_copy(chosen, cluster);
            for (guint member = 0; member < cluster->cpus->len; member++)
                clustered[cpu_group_at(cluster, member)] = TRUE;
        }
        if (cpu->kind == GROUP_CPU && !clustered[i])
            add_copy(chosen, cpu);
    }
}

static gboolean is_named(gconstpointer group, gconstpointer name) {
    return g_str_equal(((const CpuGroup *)group)->name, name);
}

GPtrArray *analysis_chosen_groups(Analysis *analysis, int cpu_count, char **parameters,
                                  GError **error) {
    g_autoptr(GPtrArray) all = analysis_cpu_groups(analysis, cpu_count);
    g_autoptr(GPtrArray) chosen = cpu_groups_new();
    if (!parameters || !*parameters)
        choose_clusters(all, chosen);
    for (; parameters && *parameters; parameters++) {
        guint index = 0;
        if (g_ptr_array_find_with_equal_func(all, *parameters, is_named, &index))
            add_copy(chosen, all->pdata[index]);
        else if (!cpu_groups_add_list(chosen, NULL, *parameters, error))
            return NULL;
    }
    return g_steal_pointer(&chosen);
}

char *cpu_groups_describe(const GPtrArray *groups) {
    GString *text = g_string_new(groups ? NULL : "inferred");
    for (guint i = 0; groups && i < groups->len; i++) {
        const CpuGroup *group = groups->pdata[i];
        g_string_append_printf(text, "%s%s: %s", i ? ", " : "", group->name,
                               strchr(group->basis, '=') + 1);
    }
    return g_string_free(text, FALSE);
}

GPtrArray *cpu_groups_read(const char *described) {
    g_autoptr(GPtrArray) groups = cpu_groups_new();
    g_auto(GStrv) entries = g_strsplit(described, ", ", -1);
    for (char **entry = entries; *entry; entry++) {
        char *colon = g_strrstr(*entry, ": ");
        if (!colon)
            return NULL;
        *colon = '\0';
        if (!cpu_groups_add_list(groups, *entry, colon + 2, NULL))
            return NULL;
    }
    return g_steal_pointer(&groups);
}
