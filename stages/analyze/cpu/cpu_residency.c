#include "stages/analyze/cpu/cpu_residency.h"

CpuResidency *cpu_residency_new(const Span *span, int cpu_count) {
    CpuResidency *residency = g_new(CpuResidency, 1);
    *residency =
        (CpuResidency){span, g_ptr_array_new_with_free_func((GDestroyNotify)residency_free)};
    for (int cpu = 0; cpu < cpu_count; cpu++)
        g_ptr_array_add(residency->cpus, residency_new());
    return residency;
}

void cpu_residency_free(CpuResidency *residency) {
    if (!residency)
        return;
    g_ptr_array_unref(residency->cpus);
    g_free(residency);
}

Residency *cpu_residency_of(const CpuResidency *residency, const CpuGroup *group,
                            StayDetail detail) {
    Residency *sum = residency_new();
    for (guint i = 0; i < group->cpus->len; i++) {
        guint cpu = cpu_group_at(group, i);
        if (cpu >= residency->cpus->len) {
            residency_add(sum, STATE_UNKNOWN, detail == BY_STATE ? 0 : STATE_UNKNOWN,
                          (double)residency->span->counted_ns);
            continue;
        }
        g_autoptr(GArray) stays = residency_list(residency->cpus->pdata[cpu]);
        for (guint j = 0; j < stays->len; j++) {
            const Stay *stay = &g_array_index(stays, Stay, j);
            residency_add(sum, stay->state, detail == BY_STATE ? 0 : stay->substate, stay->time_ns);
        }
    }
    return sum;
}

char *idle_state_name(gint64 state) {
    if (state == STATE_UNKNOWN || state == CPU_ACTIVE)
        return g_strdup(state == CPU_ACTIVE ? "active" : "unknown");
    return g_strdup_printf("C%d", (int)state);
}
