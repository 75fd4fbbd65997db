#include "stages/store/model/cpu_runs.h"

CpuRuns *cpu_runs_new(Source *source) {
    CpuRuns *runs = g_new(CpuRuns, 1);
    *runs = (CpuRuns){source, spools_new(), INTERVAL_NONE};
    return runs;
}

void cpu_runs_free(CpuRuns *runs) {
    if (!runs)
        return;
    g_ptr_array_unref(runs->cpus);
    g_free(runs);
}

static gint64 end_of(const CpuRun *run) {
    return run->ts_ns + run->dur_ns;
}

void cpu_runs_add(CpuRuns *runs, int cpu, CpuRun run) {
    Spool *spool = spools_get(runs->cpus, cpu, runs->source->store->scratch, sizeof run);
    *(CpuRun *)spool_append(spool, run.ts_ns) = run;
    runs->extent = interval_hull(runs->extent, (Interval){run.ts_ns, end_of(&run)});
}

static void switch_to(const Source *source, CpuTimeline *timeline, gint64 ts_ns,
                      const CpuRun *run) {
    if (run->task == SWITCH_TO_UNKNOWN)
        cpu_timeline_lose(timeline, (Interval){ts_ns, end_of(run)});
    else
        cpu_timeline_switch(timeline, ts_ns,
                            run->task == SWITCH_TO_IDLE ? NULL
                                                        : source->tasks->all->pdata[run->task],
                            run->priority, END_STATE_NONE);
}

static const CpuRun *newest(const GArray *open) {
    static const CpuRun idle = {.task = SWITCH_TO_IDLE};
    return open->len ? &g_array_index(open, CpuRun, open->len - 1) : &idle;
}

/* A run that ends just as the next starts needs no switch of its own. */
static void end_runs(const Source *source, CpuTimeline *timeline, GArray *open, gint64 until_ns) {
    while (open->len && end_of(newest(open)) <= until_ns) {
        gint64 end_ns = end_of(newest(open));
        while (open->len && end_of(newest(open)) <= end_ns)
            g_array_set_size(open, open->len - 1);
        if (end_ns < until_ns)
            switch_to(source, timeline, end_ns, newest(open));
    }
}

static void schedule_cpu(const CpuRuns *runs, int cpu, Spool *spool) {
    CpuTimeline *timeline = source_cpu(runs->source, cpu);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(CpuRun));
    spool_sort(spool);
    g_auto(SpoolCursor) cursor = spool_cursor(spool);
    const CpuRun *run = NULL;
    while ((run = spool_next(&cursor))) {
        if (!run->dur_ns)
            continue;
        end_runs(runs->source, timeline, open, run->ts_ns);
        switch_to(runs->source, timeline, run->ts_ns, run);
        g_array_append_vals(open, run, 1);
    }
    end_runs(runs->source, timeline, open, runs->extent.end_ns);
}

void cpu_runs_schedule(CpuRuns *runs) {
    if (!runs->cpus->len)
        return;
    for (guint cpu = 0; cpu < runs->cpus->len; cpu++)
        if (runs->cpus->pdata[cpu])
            schedule_cpu(runs, (int)cpu, runs->cpus->pdata[cpu]);
    runs->source->scheduling = interval_hull(runs->source->scheduling, runs->extent);
    runs->source->cpu_count = MAX(runs->source->cpu_count, (int)runs->cpus->len);
}
