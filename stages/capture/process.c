#include "stages/capture/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/error.h"

enum { LONGEST_LINE = 1 << 20, LONGEST_COMPLAINT = 600 };

typedef struct {
    Process *process;
    GString *pending; /* what follows the last line end */
    void (*read_line)(gpointer reader, Text line);
    gpointer reader;
} Pipe;

struct Process {
    Recording *recording;
    const Job *job;
    GHookFunc changed;
    gpointer data;
    GPid pid;
    int lifeline; /* its standard input; -1 once closed */
    Pipe output, errors;
    int awaited; /* its exit, and the end of each pipe */
    gboolean started;
    gint64 status;      /* as supervise.sh reports it; -1 until then */
    GString *complaint; /* the first things that it said */
};

static void read_error_line(gpointer data, Text line) {
    Process *process = data;
    GString *complaint = process->complaint;
    line = text_trim(line);
    if (text_ends(line, TEXT("sppipe-started"))) {
        process->started = TRUE;
        process->changed(process->data);
        return;
    }
    const Text ending = TEXT("sppipe-ended ");
    const char *mark = text_find(line, ending);
    if (mark) {
        Text status = text_between(mark + ending.size, text_end(line));
        text_take_int(&status, &process->status);
    } else if (line.size && complaint->len < LONGEST_COMPLAINT &&
               !text_find(text_of(complaint->str), line)) {
        g_string_append_printf(complaint, "%s%.*s", complaint->len ? " / " : "",
                               (int)MIN(line.size, LONGEST_COMPLAINT), line.at);
    }
}

/* Returns whether there was one. A source's folder goes too, unless it holds more. */
static gboolean remove_empty_output(const char *path) {
    GStatBuf file;
    if (!path || (g_stat(path, &file) == 0 && file.st_size))
        return FALSE;
    g_autofree char *folder = g_path_get_dirname(path);
    g_unlink(path);
    g_rmdir(folder);
    return TRUE;
}

/* For the user to paste, so the run's name must stay one word. */
static void append_pull_command(GString *problem, const Target *target, const Job *job) {
    g_string_append(problem, "; its recording stays on the device: adb -s");
    append_quoted(problem, target->serial);
    g_string_append(problem, " pull");
    append_quoted(problem, job->kept);
    append_quoted(problem, job->output);
}

static void report(Process *process) {
    const Job *job = process->job;
    const Target *target = process->recording->target;
    gboolean empty = remove_empty_output(job->output);
    if (process->status == 0 && (!empty || job->may_be_empty))
        return;
    gboolean lost = process->status < 0;
    g_autoptr(GString) problem = g_string_new(lost              ? "was cut off"
                                              : process->status ? "failed"
                                                                : "recorded nothing");
    if (process->complaint->len)
        g_string_append_printf(problem, ": %s", process->complaint->str);
    if (lost && process->started && job->kept && target->kind == TARGET_ADB)
        append_pull_command(problem, target, job);
    else if (!lost && job->hint)
        g_string_append_printf(problem, "; %s", job->hint);
    recording_fail(process->recording, "%s %s", job->name, problem->str);
}

static void count_down(Process *process) {
    if (--process->awaited)
        return;
    process_stop(process);
    report(process);
    process->changed(process->data);
}

static gboolean on_readable(int descriptor, G_GNUC_UNUSED GIOCondition condition, gpointer data) {
    Pipe *pipe = data;
    char bytes[16384];
    ssize_t size = read(descriptor, bytes, sizeof bytes);
    if (size < 0 && errno == EINTR)
        return G_SOURCE_CONTINUE;
    if (size <= 0) {
        close(descriptor);
        count_down(pipe->process);
        return G_SOURCE_REMOVE;
    }
    g_string_append_len(pipe->pending, bytes, size);
    Text rest = {pipe->pending->str, pipe->pending->len};
    while (memchr(rest.at, '\n', rest.size) || rest.size > LONGEST_LINE)
        pipe->read_line(pipe->reader, text_take_until(&rest, '\n'));
    g_string_erase(pipe->pending, 0, rest.at - pipe->pending->str);
    return G_SOURCE_CONTINUE;
}

static void on_exit_of_child(G_GNUC_UNUSED GPid pid, G_GNUC_UNUSED int status, gpointer process) {
    count_down(process);
}

static void watch(Pipe *pipe, int descriptor) {
    pipe->process->awaited++;
    g_unix_fd_add(descriptor, G_IO_IN | G_IO_HUP, on_readable, pipe);
}

void process_detach(G_GNUC_UNUSED gpointer unused) {
    setsid();
}

static gboolean spawn(Process *process, GError **error) {
    const Job *job = process->job;
    int file = job->output ? open(job->output, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
    if (job->output && file < 0)
        return fail_errno(error, "create", job->output);
    g_autofree char *script = g_strconcat(job->script->str, "supervise", NULL);
    g_auto(GStrv) command = target_command(process->recording->target, script);
    int output = -1, errors = -1;
    gboolean spawned = g_spawn_async_with_pipes_and_fds(
        NULL, (const char *const *)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
        process_detach, NULL, -1, file, -1, NULL, NULL, 0, &process->pid, &process->lifeline,
        job->output ? NULL : &output, &errors, error);
    if (job->output)
        close(file);
    if (!spawned)
        return FALSE;
    process->awaited = 1;
    g_child_watch_add(process->pid, on_exit_of_child, process);
    watch(&process->errors, errors);
    if (!job->output)
        watch(&process->output, output);
    return TRUE;
}

Process *process_start(Recording *recording, const Job *job, GHookFunc changed, gpointer data) {
    Process *process = g_new(Process, 1);
    *process = (Process){recording, job, changed, data, .lifeline = -1, .status = -1};
    process->complaint = g_string_new(NULL);
    process->errors = (Pipe){process, g_string_new(NULL), read_error_line, process};
    process->output = (Pipe){process, g_string_new(NULL), job->read_line, job->reader};
    if (!job->read_line) {
        process->output.read_line = read_error_line;
        process->output.reader = process;
    }
    g_autoptr(GError) error = NULL;
    if (!spawn(process, &error)) {
        remove_empty_output(job->output);
        recording_fail(recording, "%s failed: %s", job->name, error->message);
    }
    return process;
}

void process_free(Process *process) {
    if (!process)
        return;
    g_string_free(process->output.pending, TRUE);
    g_string_free(process->errors.pending, TRUE);
    g_string_free(process->complaint, TRUE);
    g_free(process);
}

gboolean process_is_under_way(const Process *process) {
    return process->started || process_has_ended(process);
}

gboolean process_has_ended(const Process *process) {
    return !process->awaited;
}

void process_stop(Process *process) {
    if (process->lifeline >= 0)
        close(process->lifeline);
    process->lifeline = -1;
}

void process_kill(Process *process) {
    if (!process_has_ended(process))
        kill(-process->pid, SIGKILL);
}
