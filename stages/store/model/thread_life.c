#include "stages/store/model/thread_life.h"

#include "stages/store/model/sched.h"
#include "stages/store/model/task_facts.h"

/* The times at which task_thread_at() gives that thread. */
static Interval time_of_thread(const Task *task, ThreadId thread) {
    const GArray *starts_ns = task->rebirths_ns;
    guint rebirths = starts_ns ? starts_ns->len : 0;
    guint number = thread - task->first_thread;
    if (number > rebirths)
        return INTERVAL_NONE;
    return (Interval){number ? g_array_index(starts_ns, gint64, number - 1) : G_MININT64,
                      number < rebirths ? g_array_index(starts_ns, gint64, number) - 1
                                        : G_MAXINT64};
}

ThreadLife thread_life(const Task *task, ThreadId thread) {
    ThreadLife life = {INTERVAL_ALL, -TIME_LIMIT_NS};
    Interval own = time_of_thread(task, thread);
    for (guint i = 0; i < task->facts->len; i++) {
        const TaskFact *fact = &g_array_index(task->facts, TaskFact, i);
        gint64 ts_ns = fact->seen.end_ns;
        if (ts_ns < own.start_ns || ts_ns > own.end_ns)
            continue;
        if (fact->kind == FACT_BIRTH)
            life.alive.start_ns = ts_ns;
        else if (fact->kind == FACT_DEATH)
            life.alive.end_ns = ts_ns;
        else if (fact->kind == FACT_NAME)
            life.last_ran_ns = MAX(life.last_ran_ns, ts_ns);
    }
    return life;
}

gint64 thread_exit_ns(const Source *source, ThreadId thread) {
    for (guint cpu = 0; cpu < source->cpus->len; cpu++) {
        const CpuTimeline *timeline = source->cpus->pdata[cpu];
        if (!timeline)
            continue;
        g_auto(SpoolCursor) cursor = spool_cursor(&timeline->switches);
        const Switch *record = NULL;
        for (gboolean was_running = FALSE; (record = spool_next(&cursor));) {
            if (was_running && switch_previous_state(timeline, record) == TASK_DEAD)
                return record->ts_ns;
            was_running = switch_thread(source, record) == thread;
        }
    }
    return TIME_LIMIT_NS;
}

gboolean source_lists_processes(const Source *source) {
    for (guint i = 0; i < source->tasks->all->len; i++)
        if (((const Task *)source->tasks->all->pdata[i])->newest_facts[FACT_COMMAND])
            return TRUE;
    return FALSE;
}
