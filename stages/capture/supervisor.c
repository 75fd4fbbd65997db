#include "stages/capture/supervisor.h"

#include "base/detached_child.h"
#include "base/program.h"
#include "stages/capture/process.h"

/* How long a stopped job has to hand over its recording, and a stopped workload to end. */
enum { HANDOVER_MS = 10 * 60 * 1000, WORKLOAD_EXIT_MS = 5000 };

/* Each is entered when the one before has nothing left to wait for. */
typedef enum {
    STATE_OPENING,   /* the jobs that surround the others are starting */
    STATE_STARTING,  /* the others are */
    STATE_RECORDING, /* the workload runs too */
    STATE_CLOSING,   /* the surrounding jobs and the workload are being stopped */
    STATE_DONE,
} SupervisorState;

typedef struct {
    Recording *recording;
    GPtrArray *outer, *inner; /* JobProcess * */
    SupervisorState state;
    gboolean stopping;
    DetachedChild *workload; /* NULL unless it runs */
    guint timer;
} Supervisor;

static gboolean all_are(const GPtrArray *processes, gboolean (*test)(const JobProcess *)) {
    for (guint i = 0; i < processes->len; i++)
        if (!test(processes->pdata[i]))
            return FALSE;
    return TRUE;
}

static void tell_all(const GPtrArray *processes, void (*action)(JobProcess *)) {
    for (guint i = 0; i < processes->len; i++)
        action(processes->pdata[i]);
}

static void stop_workload(const Supervisor *supervisor, gboolean by_force) {
    if (supervisor->workload)
        detached_child_stop(supervisor->workload, by_force);
}

static gboolean on_timer(gpointer data);

static void set_timer(Supervisor *supervisor, gint64 delay_ms) {
    g_clear_handle_id(&supervisor->timer, g_source_remove);
    supervisor->timer = g_timeout_add((guint)delay_ms, on_timer, supervisor);
}

/* Asks the first time, and insists after that. */
static void stop_everything(Supervisor *supervisor) {
    tell_all(supervisor->inner, supervisor->stopping ? process_kill : process_stop);
    tell_all(supervisor->outer, supervisor->stopping ? process_kill : process_stop);
    stop_workload(supervisor, supervisor->stopping);
    supervisor->stopping = TRUE;
    set_timer(supervisor, HANDOVER_MS);
}

static gboolean on_timer(gpointer data) {
    Supervisor *supervisor = data;
    supervisor->timer = 0;
    if (supervisor->state == STATE_CLOSING && supervisor->workload) {
        stop_workload(supervisor, TRUE);
        set_timer(supervisor, HANDOVER_MS);
    } else {
        stop_everything(supervisor);
    }
    return G_SOURCE_REMOVE;
}

static gboolean on_signal(gpointer data) {
    Supervisor *supervisor = data;
    if (!supervisor->stopping)
        recording_fail(supervisor->recording,
                       "interrupted; keeping what was recorded (Ctrl-C again gives that up)");
    supervisor->recording->interrupted = TRUE;
    stop_everything(supervisor);
    return G_SOURCE_CONTINUE;
}

static void advance(gpointer data);

static void on_workload_end(gpointer data, const GError *failure) {
    Supervisor *supervisor = data;
    if (failure && supervisor->state == STATE_RECORDING && !supervisor->stopping)
        recording_fail(supervisor->recording, "the workload failed: %s", failure->message);
    g_clear_pointer(&supervisor->workload, detached_child_free);
    advance(supervisor);
}

static void start_workload(Supervisor *supervisor) {
    Recording *recording = supervisor->recording;
    g_autofree const char **command = shell_arguments(recording->request->workload);
    g_auto(GStrv) variables = g_environ_setenv(g_get_environ(), "SPPIPE_RUN", recording->folder, 1);
    if (recording->target->kind == TARGET_ADB)
        variables = g_environ_setenv(variables, "ANDROID_SERIAL", recording->target->serial, 1);
    g_autoptr(GError) error = NULL;
    ChildRequest request = {command, (const char *const *)variables, .on_end = on_workload_end,
                            .data = supervisor};
    supervisor->workload = detached_child_start(&request, &error);
    if (!supervisor->workload)
        recording_fail(recording, "the workload failed: %s", error->message);
}

static void start_jobs(Supervisor *supervisor, gboolean surrounding) {
    const GPtrArray *jobs = supervisor->recording->jobs;
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        if (job->surrounds == surrounding)
            g_ptr_array_add(surrounding ? supervisor->outer : supervisor->inner,
                            process_start(supervisor->recording, job, advance, supervisor));
    }
}

static void advance(gpointer data) {
    Supervisor *supervisor = data;
    const CaptureRequest *request = supervisor->recording->request;
    if (supervisor->state == STATE_OPENING && all_are(supervisor->outer, process_is_under_way)) {
        supervisor->state = STATE_STARTING;
        start_jobs(supervisor, FALSE);
        if (supervisor->stopping)
            tell_all(supervisor->inner, process_stop);
    }
    if (supervisor->state == STATE_STARTING && all_are(supervisor->inner, process_is_under_way)) {
        supervisor->state = STATE_RECORDING;
        if (!supervisor->stopping && !all_are(supervisor->inner, process_has_ended)) {
            supervisor->recording->say("recording %s for %g s",
                                       supervisor->recording->target->device,
                                       (double)request->duration_ms / 1000);
            if (request->workload)
                start_workload(supervisor);
        }
    }
    if (supervisor->state == STATE_RECORDING && all_are(supervisor->inner, process_has_ended)) {
        supervisor->state = STATE_CLOSING;
        tell_all(supervisor->outer, process_stop);
        stop_workload(supervisor, FALSE);
        set_timer(supervisor, supervisor->workload ? WORKLOAD_EXIT_MS : OVERTIME_MS);
    }
    if (supervisor->state == STATE_CLOSING && !supervisor->workload &&
        all_are(supervisor->outer, process_has_ended))
        supervisor->state = STATE_DONE;
}

void supervise_jobs(Recording *recording) {
    g_autoptr(GPtrArray) outer = g_ptr_array_new_with_free_func((GDestroyNotify)process_free);
    g_autoptr(GPtrArray) inner = g_ptr_array_new_with_free_func((GDestroyNotify)process_free);
    Supervisor supervisor = {recording, outer, inner};
    G_GNUC_UNUSED g_autoptr(InterruptWatch) interrupts =
        interrupt_watch_new(on_signal, &supervisor);
    set_timer(&supervisor, recording->request->duration_ms + OVERTIME_MS);
    start_jobs(&supervisor, TRUE);
    advance(&supervisor);
    while (supervisor.state != STATE_DONE)
        g_main_context_iteration(NULL, TRUE);
    g_clear_handle_id(&supervisor.timer, g_source_remove);
}
