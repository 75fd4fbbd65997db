/* The format table. */
#include "stages/parse/format.h"

#include "stages/parse/foreign.h"

extern const Format perfetto_format, chrome_json_format, ftrace_format, systrace_format,
    atrace_compressed_format, trace_dat_format, tracecat_format, tracecatd_format, gfxinfo_format,
    surfaceflinger_format, meminfo_format, cpuinfo_format, battery_format, thermalservice_format,
    time_in_state_format, dumpsys_format, timestats_format, bugreport_format, perf_data_format,
    simpleperf_trace_format, perf_script_format, simpleperf_samples_format,
    simpleperf_report_format, simpleperf_stat_format, perf_stat_format, snapdragon_realtime_format,
    snapdragon_info_format, snapdragon_trace_format, snapdragon_sdpcli_format, heap_dump_format,
    xctrace_cpu_state_format, xctrace_thread_state_format, xctrace_time_profile_format,
    xctrace_hitches_format, xctrace_frame_rate_format, xctrace_format, macrobenchmark_format,
    own_metrics_format, unreal_timing_csv_format, unreal_timing_json_format, unreal_threads_format,
    unreal_timers_format, unreal_timer_statistics_format, unreal_csv_profiler_format, utrace_format,
    ark_log_format;

const Format *const all_formats[] = {
    &perfetto_format,
    &chrome_json_format,
    &ftrace_format,
    &systrace_format,
    &atrace_compressed_format,
    &trace_dat_format,
    &tracecat_format,
    &tracecatd_format,
    &gfxinfo_format,
    &surfaceflinger_format,
    &meminfo_format,
    &cpuinfo_format,
    &battery_format,
    &thermalservice_format,
    &time_in_state_format,
    &dumpsys_format,
    &timestats_format,
    &bugreport_format,
    &perf_data_format,
    &simpleperf_trace_format,
    &perf_script_format,
    &simpleperf_samples_format,
    &simpleperf_report_format,
    &simpleperf_stat_format,
    &perf_stat_format,
    &snapdragon_realtime_format,
    &snapdragon_info_format,
    &snapdragon_trace_format,
    &snapdragon_sdpcli_format,
    &heap_dump_format,
    &xctrace_cpu_state_format,
    &xctrace_thread_state_format,
    &xctrace_time_profile_format,
    &xctrace_hitches_format,
    &xctrace_frame_rate_format,
    &xctrace_format,
    &macrobenchmark_format,
    &own_metrics_format,
    &unreal_timing_csv_format,
    &unreal_timing_json_format,
    &unreal_threads_format,
    &unreal_timers_format,
    &unreal_timer_statistics_format,
    &unreal_csv_profiler_format,
    &utrace_format,
    &ark_log_format,
    NULL,
};

const Format *format_named(const char *name) {
    for (const Format *const *format = all_formats; *format; format++)
        if ((*format)->parse && g_ascii_strcasecmp((*format)->name, name) == 0)
            return *format;
    return NULL;
}

const Format *format_identify(Text start) {
    start.size = MIN(start.size, PROBE_BYTES);
    const Format *best = NULL;
    Probe surest = PROBE_NO;
    for (const Format *const *format = all_formats; *format && surest < PROBE_CERTAIN; format++) {
        Probe answer = (*format)->probe(start);
        if (answer > surest) {
            surest = answer;
            best = *format;
        }
    }
    return best;
}

char *format_explain_refusal(Text start) {
    start.size = MIN(start.size, PROBE_BYTES);
    char *reason = NULL;
    for (const Format *const *format = all_formats; *format && !reason; format++)
        if ((*format)->explain_refusal)
            reason = (*format)->explain_refusal(start);
    return reason ? reason : g_strdup(foreign_format_explain(start));
}

const char *format_family(const Format *format) {
    return format->family ? format->family : format->name;
}
