/* waited_for: what, or whom, the app's threads waited for. */
#include "stages/analyze/cpu/usage.h"
#include "stages/analyze/waits/wait_tally.h"

enum { MOST_THREADS = 10 };

static const MetricInfo metrics[] = {
    {"wait.time", "ms", BETTER_LOWER, OVERALL_NONE, "process/thread for what in slice",
     "Time off the CPU, by what ended the wait",
     .role = {.growth = GROWTH_TOTAL, .absence = ABSENCE_ZERO, .cause = CAUSE_WAIT}},
    {0},
};

static void add_thread(Analysis *analysis, Waits *waits, const Usage *usage,
                       const Consumer *thread) {
    g_autoptr(WaitTally) tally = wait_tally_new(analysis, waits);
    const GArray *parts = usage->span->parts;
    for (ThreadId id = THREAD_IDLE + 1; id < (ThreadId)analysis->store->threads->len; id++)
        for (guint i = 0; usage->thread_of[id] == thread && i < parts->len; i++)
            wait_tally_add(tally, id, g_array_index(parts, Interval, i));
    wait_tally_report(tally, thread->name, 1,
                      (Measure){usage->source, metrics->name, .coverage = usage->coverage});
}

static gboolean measure(Analysis *analysis, G_GNUC_UNUSED const Module *module, GError **error) {
    const Usage *usage = usage_get(analysis, NULL);
    Waits *waits = usage ? waits_get(analysis, usage->source) : NULL;
    guint taken = 0;
    for (guint rank = 0; waits && rank < usage->threads->len && taken < MOST_THREADS; rank++) {
        const Consumer *thread = usage->threads->pdata[rank];
        if (thread_name_is_binder(thread->thread) ||
            (analysis->options->app && !analysis_is_app(analysis, thread->name)))
            continue;
        add_thread(analysis, waits, usage, thread);
        taken++;
    }
    return scratch_check(analysis->store->scratch, error);
}

const Module waited_for_module = {
    .name = "waited_for",
    .summary = "What, or whom, the app's ten busiest threads waited for",
    .needs = "sched_switch and sched_waking events",
    .metrics = metrics,
    .measure = measure,
};
