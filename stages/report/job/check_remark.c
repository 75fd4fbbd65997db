#include "stages/report/job/check_remark.h"

RunResult *check_load_run(const JobResult *job, const Check *check) {
    for (guint i = 0; i < job->runs->len; i++) {
        const RunEntry *entry = job->runs->pdata[i];
        if (g_ptr_array_find_with_equal_func(check->runs, entry->name, g_str_equal, NULL))
            return run_entry_load(entry);
    }
    return NULL;
}

char *check_remark(const JobResult *job, const Check *check) {
    g_autoptr(RunResult) run = check_load_run(job, check);
    const RunPhase *phase = run ? run_phases_find(run->phases, check->phase) : NULL;
    const GArray *metrics = phase ? phase->metrics : run && !*check->phase ? run->metrics : NULL;
    for (guint i = 0; metrics && i < metrics->len; i++) {
        const Metric *metric = &g_array_index(metrics, Metric, i);
        if (g_str_equal(metric->name, check->metric) && g_str_equal(metric->scope, check->scope))
            return metric_remark(metric, NOTABLE_COVERAGE);
    }
    return g_strdup("");
}
