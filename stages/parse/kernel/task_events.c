/* The births, names and deaths of tasks. */
#include "stages/parse/input/scan.h"
#include "stages/parse/kernel/event_table.h"
#include "stages/store/model/counted_events.h"
#include "stages/store/model/wakeups.h"

static gboolean on_new_task(const KernelEvent *event) {
    enum { PID, COMM, CLONE_FLAGS };
    enum { CLONE_AS_THREAD = 0x10000 };
    Source *source = event->trace->source;
    gint64 tid = event->values[PID].number;
    if (!tid)
        return TRUE;
    const Task *maker = source_task(source, event->tid);
    Task *task = source_task(source, tid);
    if (event->values[CLONE_FLAGS].number & CLONE_AS_THREAD)
        task_saw_birth(task, event->ts_ns, maker);
    else
        task_saw_fork(task, event->ts_ns, maker);
    task_saw_name(source, task, event->ts_ns, event->values[COMM].text);
    event->trace->renewed_tid = tid;
    cpu_timeline_wake(kernel_timeline(event->trace, event->cpu), event->ts_ns, WAKEUP_FORK, task,
                      event->tid ? maker->index : SWITCH_TO_IDLE, event->context);
    return TRUE;
}

static gboolean on_rename(const KernelEvent *event) {
    enum { PID, OLD_COMM, NEW_COMM };
    /* Newer kernels leave the pid out. */
    gint64 tid = event->values[PID].number ? event->values[PID].number : event->tid;
    kernel_task_name(event->trace, event->ts_ns, tid, event->values[NEW_COMM].text);
    return TRUE;
}

/* The kernel names a task after the file that it runs, cut to fit. */
static gboolean on_exec(const KernelEvent *event) {
    enum { FILENAME, PID };
    enum { TASK_NAME_BYTES = 15 };
    gint64 tid = event->values[PID].number;
    Text name = event->values[FILENAME].text;
    source_add_exec(event->trace->source, event->ts_ns, tid, text_trim(event->task), name);
    name = text_take_last(&name, '/');
    name.size = MIN(name.size, TASK_NAME_BYTES);
    kernel_task_name(event->trace, event->ts_ns, tid, name);
    return TRUE;
}

static gboolean on_process_exit(const KernelEvent *event) {
    enum { TGID = SUBJECT_PID + 1 };
    const KernelValue *values = event->values;
    Task *task = kernel_task_name(event->trace, event->ts_ns, values[SUBJECT_PID].number,
                                  values[SUBJECT_COMM].text);
    if (task && task->tid > 0 && values[TGID].number > 0)
        task_saw_process(event->trace->source, task, event->ts_ns, values[TGID].number);
    return TRUE;
}

/* From here on the tid can be used again. */
static gboolean on_process_free(const KernelEvent *event) {
    gint64 tid = event->values[SUBJECT_PID].number;
    if (tid)
        task_saw_death(source_task(event->trace->source, tid), event->ts_ns);
    event->trace->renewed_tid = tid;
    return TRUE;
}

const KernelEventType kernel_task_events[] = {
    {"task_newtask",
     on_new_task,
     {NEEDED(INT32, 1, "pid"), NEEDED(TEXT, 2, "comm"), NEEDED(HEX, 3, "clone_flags")}},
    {"task_rename",
     on_rename,
     {OPTIONAL(INT32, 1, "pid"), OPTIONAL(TEXT, 2, "oldcomm"), NEEDED(TEXT, 3, "newcomm"),
      OPTIONAL(INT, 4, "oom_score_adj")}},
    {"sched_process_exec",
     on_exec,
     {NEEDED(TEXT, 1, "filename"), NEEDED(INT32, 2, "pid"), OPTIONAL(INT32, 3, "old_pid")}},
    {"sched_process_exit",
     on_process_exit,
     {OPTIONAL(TEXT, 1, "comm"), NEEDED(INT32, 2, "pid"), OPTIONAL(INT32, 3, "tgid")}},
    {"sched_process_free",
     on_process_free,
     {OPTIONAL(TEXT, 1, "comm"), NEEDED(INT32, 2, "pid"), OPTIONAL(INT32, 3, "prio")}},
    {0},
};
