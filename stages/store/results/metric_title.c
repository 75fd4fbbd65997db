#include "stages/store/results/metric_title.h"

#include <math.h>
#include <string.h>

#include "stages/store/results/shown_unit.h"

/* The thing, and after a comma which figure of it. */
static const struct {
    const char *metric;
    const char *title;
} titles[] = {
    {"frames.count", "Frames"},
    {"frames.fps", "Frame rate"},
    {"frames.p50", "Frame time, median"},
    {"frames.p90", "Frame time, p90"},
    {"frames.p95", "Frame time, p95"},
    {"frames.p99", "Frame time, p99"},
    {"frames.max", "Frame time, longest"},
    {"frames.low1", "Frame rate, slowest 1%"},
    {"frames.jank", "Janks"},
    {"frames.big_jank", "Big janks"},
    {"frames.jank_per_10min", "Janks in ten minutes"},
    {"frames.stutter", "Time in janks"},
    {"frames.missed", "Missed frames"},
    {"frames.missed_per_10min", "Missed frames in ten minutes"},
    {"frames.missed_by", "Missed frames by cause"},
    {"frames.overrun_p50", "Time past the deadline, median"},
    {"frames.overrun_p90", "Time past the deadline, p90"},
    {"frames.overrun_p95", "Time past the deadline, p95"},
    {"frames.overrun_p99", "Time past the deadline, p99"},
    {"frames.overrun_max", "Time past the deadline, longest"},
    {"frames.cpu_p50", "CPU time of a frame, median"},
    {"frames.cpu_p90", "CPU time of a frame, p90"},
    {"frames.cpu_p95", "CPU time of a frame, p95"},
    {"frames.cpu_p99", "CPU time of a frame, p99"},
    {"frames.render_p50", "Render time, median"},
    {"frames.render_p90", "Render time, p90"},
    {"frames.render_p95", "Render time, p95"},
    {"frames.render_p99", "Render time, p99"},
    {"startup.count", "Launches"},
    {"startup.time", "Start-up time"},
    {"startup.ttid", "Time to first frame"},
    {"startup.ttfd", "Time to full display"},
    {"startup.running", "Start-up time on a CPU"},
    {"startup.runnable", "Start-up wait for a CPU"},
    {"startup.io", "Start-up wait for I/O"},
    {"startup.blocked", "Start-up time blocked"},
    {"startup.sleeping", "Start-up time asleep"},
    {"startup.stage", "Start-up stage"},
    {"startup.wait", "Start-up wait"},
    {"cpu_load.avg", "CPU load, mean"},
    {"cpu_load.min", "CPU load, lowest"},
    {"cpu_load.p50", "CPU load, median"},
    {"cpu_load.p95", "CPU load, p95"},
    {"cpu_load.max", "CPU load, peak"},
    {"app_load.time", "Process CPU time"},
    {"app_load.avg", "Process CPU load"},
    {"thread_load.time", "Thread CPU time"},
    {"thread_state.runnable", "Wait for a CPU"},
    {"thread_state.io", "Wait for I/O"},
    {"thread_state.blocked", "Time blocked"},
    {"thread_state.sleeping", "Time asleep"},
    {"wakeup.count", "Wake-ups"},
    {"wakeup.p50", "Wake-up latency, median"},
    {"wakeup.p95", "Wake-up latency, p95"},
    {"wakeup.p99", "Wake-up latency, p99"},
    {"wakeup.max", "Wake-up latency, longest"},
    {"binder.count", "Binder calls"},
    {"binder.time", "Time in binder calls"},
    {"binder.max", "Binder call, longest"},
    {"wait.time", "Wait"},
    {"cpu_cycles.total", "CPU cycles"},
    {"cpu_cycles.per_frame", "CPU cycles a frame"},
    {"cpu_cycles.per_second", "CPU cycles a second"},
    {"cpu_freq.avg", "CPU frequency, mean"},
    {"cpu_freq.min", "CPU frequency, lowest"},
    {"cpu_freq.max", "CPU frequency, highest"},
    {"cpu_freq.residency", "Time at a CPU frequency"},
    {"cpu_freq.active_residency", "Busy time at a CPU frequency"},
    {"cpu_freq.capped", "Time throttled"},
    {"cpu_idle.residency", "Time in an idle state"},
    {"gpu_freq.avg", "GPU frequency, mean"},
    {"gpu_freq.min", "GPU frequency, lowest"},
    {"gpu_freq.max", "GPU frequency, highest"},
    {"gpu_freq.residency", "Time at a GPU frequency"},
    {"ddr_freq.avg", "DDR frequency, mean"},
    {"ddr_freq.min", "DDR frequency, lowest"},
    {"ddr_freq.max", "DDR frequency, highest"},
    {"ddr_freq.residency", "Time at a DDR frequency"},
    {"dsu_freq.avg", "DSU frequency, mean"},
    {"dsu_freq.min", "DSU frequency, lowest"},
    {"dsu_freq.max", "DSU frequency, highest"},
    {"dsu_freq.residency", "Time at a DSU frequency"},
    {"thermal.avg", "Temperature, mean"},
    {"thermal.min", "Temperature, lowest"},
    {"thermal.max", "Temperature, peak"},
    {"energy.total", "Energy"},
    {"energy.subsystem", "Subsystem energy"},
    {"energy.per_frame", "Energy a frame"},
    {"energy.estimate", "CPU energy, estimated"},
    {"power.avg", "Power, mean"},
    {"power.subsystem", "Subsystem power"},
    {"power.on_usb", "On outside power"},
    {"memory.pss", "Memory (PSS), peak"},
    {"memory.rss", "Memory (RSS), peak"},
    {"memory.anon", "Anonymous memory, peak"},
    {"memory.swap", "Swapped memory, peak"},
    {"memory.gpu", "GPU memory, peak"},
    {"memory.growth", "Memory growth"},
    {"memory.available", "Available memory, lowest"},
    {"memory.pressure", "Memory pressure"},
    {"memory.kills", "Low-memory kills"},
    {"cpuinfo.avg", "CPU use by dumpsys"},
    {"time_in_state.avg", "CPU frequency by cpufreq, mean"},
    {"time_in_state.residency", "Time at a frequency by cpufreq"},
    {"time_in_state.boot_avg", "CPU frequency since boot, mean"},
    {"time_in_state.boot_residency", "Time at a frequency since boot"},
    {"samples.count", "Stack samples"},
    {"samples.weight", "Weight of the samples"},
    {"samples.self", "Share of samples, self"},
    {"samples.total", "Share of samples, total"},
    {"pmu.total", "Event count"},
    {"pmu.estimate", "Event count, scaled"},
    {"pmu.ipc", "Instructions a cycle"},
    {"pmu.cpi", "Cycles an instruction"},
    {"pmu.ghz", "Clock rate while running"},
    {"pmu.mips", "Instruction rate"},
    {"pmu.cpus_utilized", "CPUs kept busy"},
    {"pmu.cache_miss_rate", "Cache miss rate"},
    {"pmu.branch_miss_rate", "Branch miss rate"},
    {"pmu.mpki", "Misses in 1,000 instructions"},
    {"pmu.stalled", "Stalled cycles"},
    {"pmu.topdown", "Share of pipeline slots"},
    {"heap.bytes", "Native heap"},
    {"heap.allocations", "Live allocations"},
    {"heap.growth", "Native heap growth"},
    {"ios_cpu_freq.estimate", "CPU frequency, estimated"},
    {"ios_fps.avg", "Frame rate, mean"},
    {"ios_fps.min", "Frame rate, lowest"},
    {"hitches.count", "Hitches"},
    {"hitches.time", "Time in hitches"},
    {"hitches.max", "Hitch, longest"},
    {"ir.graphs", "IR dumps"},
    {"ir.nodes", "IR gates"},
    {"ir.edges", "IR edges"},
    {"ir.blocks", "IR blocks"},
    {"ir.final_nodes", "IR gates after the last pass"},
    {"timer.count", "Calls"},
    {"timer.total", "Total time"},
    {"timer.self", "Self time"},
    {"timer.p50", "Time of a call, median"},
    {"timer.p95", "Time of a call, p95"},
    {"timer.p99", "Time of a call, p99"},
    {"timer.max", "Time of a call, longest"},
    {"counter.avg", "Counter, mean"},
    {"counter.min", "Counter, lowest"},
    {"counter.max", "Counter, highest"},
    {"trace.duration", "Length"},
    {"event.count", "Kernel events"},
};

static const char *const named_by_users[] = {"user.", "query.", "benchmark."};

static const char *find_title(const char *metric) {
    for (guint i = 0; i < G_N_ELEMENTS(titles); i++)
        if (g_str_equal(titles[i].metric, metric))
            return titles[i].title;
    for (guint i = 0; i < G_N_ELEMENTS(named_by_users); i++)
        if (g_str_has_prefix(metric, named_by_users[i]))
            return metric + strlen(named_by_users[i]);
    return NULL;
}

gboolean metric_has_title(const char *metric) {
    return find_title(metric) != NULL;
}

/* A residency's scope ends in kHz: "big@1555000" is "big at 1,555 MHz". */
static char *scope_for_people(const char *metric, const char *scope) {
    const char *at = strrchr(scope, '@');
    guint64 khz = 0;
    if (!g_str_has_suffix(metric, "residency") ||
        !g_ascii_string_to_unsigned(at ? at + 1 : scope, 10, 1, G_MAXUINT32, &khz, NULL))
        return g_strdup(scope);
    g_autofree char *frequency = value_for_people((double)khz / 1000, "MHz");
    int lead = at ? (int)(at - scope) : 0;
    return g_strdup_printf("%.*s%s%s", lead, scope, lead ? " at " : "", frequency);
}

char *metric_title(const char *metric, const char *scope) {
    const char *found = find_title(metric);
    const char *title = found ? found : metric;
    if (!scope || !*scope || g_str_equal(scope, "all"))
        return g_strdup(title);
    g_autofree char *whose = scope_for_people(metric, scope);
    return g_strconcat(title, ": ", whose, NULL);
}

char *metric_config_name(const char *metric, const char *scope) {
    return scope && *scope ? g_strdup_printf("%s[%s]", metric, scope) : g_strdup(metric);
}

static ShownUnit unit_for_size(double size, const char *unit) {
    if (g_str_equal(unit, "B") && size >= 1024)
        return size < 1 << 20 ? (ShownUnit){"KiB", 1.0 / 1024}
                              : (ShownUnit){"MiB", 1.0 / (1 << 20)};
    return size && size < 1024 ? (ShownUnit){unit, 1} : larger_unit(unit);
}

static void append_number(GString *text, double value, int digits) {
    double size = fabs(value);
    gboolean everyday = size == 0 || (size >= 1e-4 && size < 1e15);
    int decimals = size && everyday ? MAX(digits - 1 - (int)floor(log10(size)), 0) : 0;
    char format[16];
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, everyday ? "%%.%df" : "%%.%dg", everyday ? decimals : digits);
    g_ascii_formatd(number, sizeof number, format, size);
    size_t length = strlen(number);
    while (decimals && number[length - 1] == '0')
        length--;
    length -= number[length - 1] == '.';
    size_t whole = strspn(number, "0123456789");
    if (value < 0)
        g_string_append_c(text, '-');
    for (size_t i = 0; i < length; i++) {
        if (i && i < whole && (whole - i) % 3 == 0)
            g_string_append_c(text, ',');
        g_string_append_c(text, number[i]);
    }
}

static char *value_in_digits(double value, const char *unit, int digits) {
    GString *text = g_string_new(NULL);
    ShownUnit shown = unit_for_size(fabs(value), unit ? unit : "");
    if (!isnan(value)) {
        append_number(text, value * shown.scale, digits);
        g_string_append_printf(text, "%s%s", *shown.unit && *shown.unit != '%' ? " " : "",
                               shown.unit);
    }
    return g_string_free(text, FALSE);
}

enum { USUAL_DIGITS = 3, MOST_DIGITS = 9 };

char *value_for_people(double value, const char *unit) {
    return value_in_digits(value, unit, USUAL_DIGITS);
}

char *value_beside(double value, double other, const char *unit) {
    for (int digits = USUAL_DIGITS; value != other && digits <= MOST_DIGITS; digits++) {
        g_autofree char *text = value_in_digits(value, unit, digits);
        g_autofree char *other_text = value_in_digits(other, unit, digits);
        if (!g_str_equal(text, other_text))
            return g_steal_pointer(&text);
    }
    return value_for_people(value, unit);
}
