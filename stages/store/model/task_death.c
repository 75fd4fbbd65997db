#include "stages/store/model/task_death.h"

#include "stages/store/model/sched.h"
#include "stages/store/model/task_facts.h"
#include "stages/store/model/tasks.h"

/* A trace need not have the events for exits. */
static gboolean leaves_dead(const CpuTimeline *timeline, const Task *task, gint64 ts_ns) {
    g_auto(SpoolCursor) cursor = spool_cursor(&timeline->switches);
    gboolean running = FALSE;
    const Switch *record = NULL;
    while ((record = spool_next(&cursor))) {
        if (running && record->ts_ns >= ts_ns && record->task != SWITCH_TO_UNKNOWN &&
            switch_previous_state(timeline, record) == TASK_DEAD)
            return TRUE;
        running = record->task == task->index;
    }
    return FALSE;
}

gboolean task_dies_after(const Source *source, const Task *task, gint64 ts_ns) {
    for (guint i = 0; i < task->facts->len; i++) {
        const TaskFact *fact = &g_array_index(task->facts, TaskFact, i);
        if (fact->kind == FACT_DEATH && fact->seen.end_ns >= ts_ns)
            return TRUE;
    }
    for (int cpu = 0; cpu < source->cpu_count; cpu++) {
        const CpuTimeline *timeline = source_find_cpu(source, cpu);
        if (timeline && leaves_dead(timeline, task, ts_ns))
            return TRUE;
    }
    return task_thread_at(task, ts_ns) != task_thread_at(task, TIME_LIMIT_NS);
}
