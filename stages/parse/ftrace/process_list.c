#include "stages/parse/ftrace/process_list.h"

#include "stages/parse/input/scan.h"
#include "stages/store/model/tasks.h"

typedef struct {
    gint64 pid, tid, parent, size;
    Text name; /* to the end of the line */
} Row;

gboolean process_list_read_header(ProcessList *list, Text line) {
    if (!text_equal(text_take_word(&line), TEXT("USER")))
        return FALSE;
    ProcessList found = {0};
    for (int place = 1; line.size && !found.name; place++) {
        Text word = text_take_word(&line);
        if (text_equal(word, TEXT("PID")))
            found.pid = place;
        else if (text_equal(word, TEXT("TID")))
            found.tid = place;
        else if (text_equal(word, TEXT("PPID")))
            found.parent = place;
        else if (text_equal(word, TEXT("VSIZE")))
            found.size = place;
        else if (text_equal(word, TEXT("S")) || text_equal(word, TEXT("PC")))
            found.has_state = TRUE; /* old Android has no heading over it */
        else if (text_equal(word, TEXT("NAME")) || text_equal(word, TEXT("CMD")) ||
                 text_equal(word, TEXT("COMMAND")))
            found.name = place;
    }
    if (!found.pid || !found.name)
        return FALSE;
    *list = found;
    return TRUE;
}

static gboolean split_row(const ProcessList *list, Text line, Row *row) {
    text_take_word(&line);
    for (int place = 1; list->has_state || place < list->name; place++) {
        Text word = text_take_word(&line);
        gint64 *number = place == list->pid      ? &row->pid
                         : place == list->tid    ? &row->tid
                         : place == list->parent ? &row->parent
                         : place == list->size   ? &row->size
                                                 : NULL;
        if (!word.size || (number && !text_to_int(word, number)))
            return FALSE;
        if (list->has_state && word.size == 1 && g_ascii_isalpha(*word.at))
            break;
    }
    row->name = text_trim(line);
    return row->pid > 0 && (!list->tid || row->tid > 0);
}

/* A kernel thread has no command line, and ps prints its name in brackets. */
static Text command_of(Text name) {
    if (!text_take(&name, TEXT("[")))
        return text_take_word(&name);
    const char *end = text_find(name, TEXT("] "));
    if (end)
        return text_between(name.at, end);
    text_drop_suffix(&name, TEXT("]"));
    return name;
}

static void add_thread(Source *source, gint64 ts_ns, gint64 pid, gint64 tid, Text name) {
    Task *task = source_task(source, tid);
    task_saw_process(source, task, ts_ns, pid);
    task_list_name(source, task, ts_ns, name);
}

gboolean process_list_read_row(ProcessList *list, Source *source, gint64 ts_ns, Text line) {
    Row row = {0};
    if (!split_row(list, line, &row))
        return FALSE;
    if (list->tid) {
        add_thread(source, ts_ns, row.pid, row.tid, row.name);
    } else if (row.size && row.size == list->leader_size && row.parent == list->leader_pid) {
        /* Old Android's `ps -t` lists threads as children; only the shared memory tells. */
        add_thread(source, ts_ns, row.parent, row.pid, row.name);
    } else {
        task_saw_command(source, source_task(source, row.pid), ts_ns, command_of(row.name));
        list->leader_pid = row.pid;
        list->leader_size = row.size;
    }
    return TRUE;
}
