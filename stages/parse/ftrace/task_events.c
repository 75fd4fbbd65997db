/* The scheduler's events: switches, and the births, names and deaths of tasks. */
#include "stages/parse/ftrace/event_body.h"
#include "stages/store/model/counted_events.h"

typedef struct {
    Text name;
    gint64 tid;
    gint64 priority;
} NamedTask;

/* trace-cmd's NAME:TID [PRIORITY]. Names hold colons and brackets, so it is read from the right.
 * `after` is what follows it. */
static gboolean read_short_task(Text text, NamedTask *task, Text *after) {
    const char *bracket = memrchr(text.at, '[', text.size);
    if (!bracket)
        return FALSE;
    *after = text_between(bracket + 1, text_end(text));
    task->name = text_trim(text_between(text.at, bracket));
    if (!take_trailing_id(&task->name, &task->tid) || !text_ends(task->name, TEXT(":")))
        return FALSE;
    task->name.size--;
    return text_take_int(after, &task->priority) && text_take(after, TEXT("]"));
}

static gboolean read_short_switch(Text body, NamedTask *previous, Text *state, NamedTask *next) {
    const Text arrow = TEXT(" ==> ");
    const char *middle = text_find(body, arrow);
    Text after;
    if (!middle || !read_short_task(text_between(body.at, middle), previous, state))
        return FALSE;
    *state = text_trim(*state);
    return read_short_task(text_between(middle + arrow.size, text_end(body)), next, &after);
}

static gboolean read_long_switch(Text body, NamedTask *previous, Text *state, NamedTask *next) {
    Text skipped;
    if (!take_through(&body, TEXT("prev_comm="), &skipped) ||
        !take_name_and_int(&body, TEXT(" prev_pid="), &previous->name, &previous->tid) ||
        !take_through(&body, TEXT(" prev_state="), &skipped))
        return FALSE;
    *state = text_take_until(&body, ' ');
    text_take(&body, TEXT("==> "));
    return take_through(&body, TEXT("next_comm="), &skipped) &&
           take_name_and_int(&body, TEXT(" next_pid="), &next->name, &next->tid) &&
           text_take(&body, TEXT(" next_prio=")) && text_take_int(&body, &next->priority);
}

static EndState end_state_of(FtraceReader *reader, Text state) {
    if (state.size == 1 && g_ascii_isalpha(*state.at)) {
        EndState *known = &reader->letter_states[(guint8)*state.at];
        if (G_UNLIKELY(!*known))
            *known = end_state_from_letters(reader->source, state);
        return *known;
    }
    gint64 number = 0;
    return text_to_int(state, &number) ? end_state_from_number(reader->source, number)
                                       : end_state_from_letters(reader->source, state);
}

static gboolean on_switch(FtraceReader *reader, const EventLine *event) {
    NamedTask previous;
    NamedTask next;
    Text state;
    if (!read_long_switch(event->body, &previous, &state, &next) &&
        !read_short_switch(event->body, &previous, &state, &next))
        return FALSE;
    kernel_task_name(reader->kernel, event->ts_ns, previous.tid, previous.name);
    kernel_switch(reader->kernel, event->cpu, event->ts_ns, end_state_of(reader, state), next.tid,
                  next.name, next.priority);
    return TRUE;
}

/* comm=NAME pid=TID and more, or the short form. */
static gboolean read_subject(Text body, NamedTask *task) {
    Text rest = body;
    if (take_through(&rest, TEXT("comm="), &task->name) &&
        take_name_and_int(&rest, TEXT(" pid="), &task->name, &task->tid))
        return rest.size > 0; /* else the tid may be cut */
    return read_short_task(body, task, &rest);
}

static gboolean on_wakeup(FtraceReader *reader, const EventLine *event) {
    NamedTask task;
    if (!read_subject(event->body, &task))
        return FALSE;
    kernel_task_name(reader->kernel, event->ts_ns, task.tid, task.name);
    return TRUE;
}

/* The columns of a tid's next life must be noted even if they read the same. */
static void forget_columns(FtraceReader *reader, gint64 tid) {
    ftrace_task_columns(reader, tid)->tid = 0;
}

static gboolean on_process_free(FtraceReader *reader, const EventLine *event) {
    gint64 tid = 0;
    Text name;
    Text body = event->body;
    if (!take_name_and_int(&body, TEXT("pid="), &name, &tid) || !body.size)
        return FALSE;
    kernel_free_task(reader->kernel, event->ts_ns, tid);
    forget_columns(reader, tid);
    return TRUE;
}

static gboolean on_new_task(FtraceReader *reader, const EventLine *event) {
    gint64 tid = 0;
    guint64 clone_flags = 0;
    Text rest;
    Text name;
    if (!int_field(event->body, TEXT("pid="), &tid) ||
        !find_field(event->body, TEXT("comm="), &rest) ||
        !take_through(&rest, TEXT(" clone_flags="), &name))
        return FALSE;
    text_take(&rest, TEXT("0x"));
    if (!text_take_hex(&rest, &clone_flags))
        return FALSE;
    kernel_new_task(reader->kernel, event->ts_ns, event->tid, tid, name, clone_flags);
    forget_columns(reader, tid);
    return TRUE;
}

static gboolean on_rename(FtraceReader *reader, const EventLine *event) {
    Text rest = event->body;
    gint64 tid = event->tid; /* newer kernels leave the pid out */
    if (text_take(&rest, TEXT("pid=")) && !text_take_int(&rest, &tid))
        return FALSE;
    Text name;
    if (!take_through(&rest, TEXT(" newcomm="), &name) ||
        !take_through(&rest, TEXT(" oom_score_adj="), &name))
        return FALSE;
    kernel_task_name(reader->kernel, event->ts_ns, tid, name);
    return TRUE;
}

/* The kernel names a task after the file that it runs, cut to fit. */
static gboolean on_exec(FtraceReader *reader, const EventLine *event) {
    enum { MAX_NAME = 15 };
    Text rest;
    Text name;
    gint64 tid = 0;
    if (!find_field(event->body, TEXT("filename="), &rest) ||
        !take_name_and_int(&rest, TEXT(" pid="), &name, &tid) || !rest.size)
        return FALSE;
    source_add_exec(reader->source, event->ts_ns, tid, text_trim(event->task), name);
    name = text_take_last(&name, '/');
    name.size = MIN(name.size, MAX_NAME);
    kernel_task_name(reader->kernel, event->ts_ns, tid, name);
    return TRUE;
}

const BodyReader ftrace_task_readers[] = {
    {"sched_switch", on_switch},       {"sched_wakeup", on_wakeup},
    {"sched_wakeup_new", on_wakeup},   {"sched_waking", on_wakeup},
    {"sched_process_exit", on_wakeup}, {"sched_process_free", on_process_free},
    {"sched_process_exec", on_exec},   {"task_newtask", on_new_task},
    {"task_rename", on_rename},        {0},
};
