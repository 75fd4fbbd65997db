#include "stages/parse/xctrace/actors.h"

#include "stages/parse/input/scan.h"

/* Until the input ends, a process's task has a number that no tid can have. */
#define PROCESS_TID(pid) (VALUE_LIMIT + (pid))

Actors actors_start(Source *source) {
    return (Actors){source, g_array_new(FALSE, FALSE, sizeof(Actor))};
}

void actors_finish(Actors *actors) {
    Tasks *tasks = actors->source->tasks;
    for (guint i = 0; i < tasks->all->len; i++) {
        Task *task = tasks->all->pdata[i];
        if (task->tid < PROCESS_TID(0))
            continue;
        g_hash_table_remove(tasks->by_tid, &task->tid);
        tasks->cache[task->tid % TASK_CACHE_SIZE] = NULL;
        task->tid -= PROCESS_TID(0);
    }
    g_array_unref(actors->all);
}

static Value add(Actors *actors, ValueKind kind, Actor actor) {
    g_array_append_val(actors->all, actor);
    return value_of(kind, actors->all->len - 1);
}

const Actor *actors_get(const Actors *actors, Value value, ValueKind kind) {
    return value.kind == kind ? &g_array_index(actors->all, Actor, value_as(value, kind)) : NULL;
}

Value actors_add_process(Actors *actors, gint64 pid, Text label) {
    if (pid < 0)
        return (Value){VALUE_NONE};
    g_autofree char *suffix = g_strdup_printf("(%" G_GINT64_FORMAT ")", pid);
    text_drop_suffix(&label, text_of(suffix));
    label = text_trim(label);
    Source *source = actors->source;
    task_saw_command(source, source_task(source, PROCESS_TID(pid)), 0, label);
    return add(actors, VALUE_PROCESS, (Actor){pid, names_intern(source->store->names, label)});
}

static Text thread_name(Text label, gint64 tid) {
    g_autofree char *hex = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", tid);
    const char *end = text_find(label, text_of(hex));
    if (end && end > label.at && end[-1] == '(')
        end--;
    return text_trim(end ? text_between(label.at, end) : label);
}

Value actors_add_thread(Actors *actors, gint64 tid, Text label, Value process) {
    if (tid < 0)
        return (Value){VALUE_NONE};
    const Actor *owner = actors_get(actors, process, VALUE_PROCESS);
    Text name = thread_name(label, tid);
    Actor thread = {.pid = owner ? owner->pid : -1, .task = source_task(actors->source, tid)};
    thread.idle =
        thread.pid <= 0 && (text_equal(name, TEXT("idle")) || text_starts(name, TEXT("idle ")));
    task_saw_name(actors->source, thread.task, 0, name);
    if (owner)
        task_saw_process(actors->source, thread.task, 0, PROCESS_TID(thread.pid));
    return add(actors, VALUE_THREAD, thread);
}

Task *actors_stand_in(const Actors *actors, const char *name) {
    Source *source = actors->source;
    Task *task = source_task(source, -(gint64)names_intern(source->store->names, text_of(name)));
    task_saw_name(source, task, 0, text_of(name));
    return task;
}
