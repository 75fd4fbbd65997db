/* The module table. When two modules give one metric, the earlier one's counts.
 * `queries` is last, as it reads the results of the others. */
#include "stages/analyze/module.h"

#include <string.h>

extern const Module frames_module, startup_module, waited_for_module, cpu_load_module,
    cpu_load2_module, cpu_load_summary_module, app_load_module, thread_load_module,
    thread_states_module, binder_module, cpu_cycles_module, cpu_freq_module, cpu_freq2_module,
    cpu_idle_module, cpu_freq_stat_module, cpu_freq_stat2_module, gpu_freq_module,
    gpu_freq_stat_module, ddr_freq_module, ddr_freq_stat_module, dsu_freq_module,
    thermal_zone_module, throttling_module, energy_module, memory_module, cpuinfo_module,
    time_in_state_module, hotspots_module, simpleperf_module, profiler_module, heap_module,
    ios_cpu_load_module, ios_app_load_module, ios_cpu_freq_module, ios_fps_module, hitches_module,
    benchmark_module, own_metrics_module, ir_module, timers_module, counters_module, events_module,
    queries_module;

const Module *const all_modules[] = {
    &frames_module,
    &startup_module,
    &cpu_load_module,
    &cpu_load2_module,
    &cpu_load_summary_module,
    &app_load_module,
    &thread_load_module,
    &thread_states_module,
    &binder_module,
    &waited_for_module,
    &cpu_cycles_module,
    &cpu_freq_module,
    &cpu_freq2_module,
    &cpu_idle_module,
    &cpu_freq_stat_module,
    &cpu_freq_stat2_module,
    &gpu_freq_module,
    &gpu_freq_stat_module,
    &ddr_freq_module,
    &ddr_freq_stat_module,
    &dsu_freq_module,
    &thermal_zone_module,
    &throttling_module,
    &energy_module,
    &memory_module,
    &cpuinfo_module,
    &time_in_state_module,
    &hotspots_module,
    &simpleperf_module,
    &profiler_module,
    &heap_module,
    &ios_cpu_load_module,
    &ios_app_load_module,
    &ios_cpu_freq_module,
    &ios_fps_module,
    &hitches_module,
    &benchmark_module,
    &own_metrics_module,
    &ir_module,
    &timers_module,
    &counters_module,
    &events_module,
    &queries_module,
    NULL,
};

const Module *module_find(const char *name) {
    const Module *const *module = all_modules;
    while (*module && strcmp((*module)->name, name) != 0)
        module++;
    return *module;
}

const MetricInfo *module_metric(const Module *module, const char *metric) {
    for (const MetricInfo *info = module->metrics; info && info->name; info++) {
        size_t fixed = strcspn(info->name, "*");
        if (strncmp(info->name, metric, fixed) == 0 && !info->name[fixed] == !metric[fixed])
            return info;
    }
    return NULL;
}

const Module *module_for_metric(const char *metric) {
    const Module *const *module = all_modules;
    while (*module && !module_metric(*module, metric))
        module++;
    return *module;
}
