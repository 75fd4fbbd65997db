#include "stages/analyze/startup/launch_app.h"

/* "PACKAGE", "PACKAGE:service", or the last 15 bytes of the package, which the kernel keeps. */
static gboolean is_of_package(const char *process, const char *package) {
    enum { COMM_BYTES = 15 };
    if (g_str_has_prefix(process, package))
        return !process[strlen(package)] || process[strlen(package)] == ':';
    return strlen(process) == COMM_BYTES && g_str_has_suffix(package, process);
}

/* The last resume in the package's process, which can have died and been started again. A process
 * can also have a name of its own, or still the zygote's: it counts if no other resumed. */
static const Sign *find_resume(const Launch *launch, const Signs *signs) {
    const Store *store = launch->source->store;
    SignRange resumes = signs_within(signs, SIGN_RESUME, launch->time);
    const Sign *found = NULL;
    gboolean one_thread = resumes.first < resumes.end;
    for (const Sign *sign = resumes.first; sign < resumes.end; sign++) {
        const char *process = store_process_name(store, store_thread(store, sign->thread)->process);
        found = is_of_package(process, launch->package) ? sign : found;
        one_thread &= sign->thread == resumes.first->thread;
    }
    return found || !one_thread ? found : resumes.first;
}

static const Sign *first_on(SignRange range, ThreadId thread) {
    while (range.first < range.end && range.first->thread != thread)
        range.first++;
    return range.first < range.end ? range.first : NULL;
}

static gboolean app_did(const Launch *launch, const Signs *signs, SignKind kind) {
    return first_on(signs_within(signs, kind, launch->time), launch->main_thread) != NULL;
}

static LaunchType infer_type(const Launch *launch, const Signs *signs) {
    if (!app_did(launch, signs, SIGN_START))
        return LAUNCH_HOT;
    return app_did(launch, signs, SIGN_BIND) ? LAUNCH_COLD : LAUNCH_WARM;
}

/* A game that draws on a surface of its own may give its window no frame after the report. */
static void find_full_display(Launch *launch, const Signs *signs, gint64 next_ns) {
    gint64 start_ns = launch->time.start_ns;
    const Sign *report = first_on(
        signs_within(signs, SIGN_FULLY_DRAWN, (Interval){start_ns, next_ns}), launch->main_thread);
    if (!report)
        return;
    gint64 reported_ns = report->time.start_ns;
    /* A report that is made early, as in onCreate, is answered by the launch's first frame. */
    gint64 asked_ns = MAX(reported_ns, launch->time.end_ns);
    Interval begun = {start_ns, MIN(asked_ns + PROMPT_FRAME_NS, next_ns)};
    Interval frame = signs_first_frame(signs, report, begun, reported_ns);
    launch->full_display_ns =
        (double)((interval_exists(frame) ? frame.end_ns : asked_ns) - start_ns);
}

typedef struct {
    Launch *launch;
    GArray *taken; /* Interval: the time that has a stage */
} Staging;

static gint64 taken_ns(const Staging *staging) {
    gint64 sum_ns = 0;
    for (guint i = 0; i < staging->taken->len; i++)
        sum_ns += interval_length(g_array_index(staging->taken, Interval, i));
    return sum_ns;
}

/* Gives the stage as much of the time as no other has yet. */
static void take(Staging *staging, LaunchStage stage, Interval time) {
    time = interval_overlap(time, staging->launch->time);
    if (!interval_length(time))
        return;
    gint64 before_ns = taken_ns(staging);
    g_array_append_val(staging->taken, time);
    intervals_normalise(staging->taken);
    staging->launch->stages_ns[stage] += taken_ns(staging) - before_ns;
}

static void take_signs(Staging *staging, LaunchStage stage, const Signs *signs, SignKind kind) {
    enum { MOST_ACTIVITIES = 64 };
    SignRange range = signs_within(signs, kind, staging->launch->time);
    const Sign *sign = NULL;
    for (int i = 0; i < MOST_ACTIVITIES && (sign = first_on(range, staging->launch->main_thread));
         i++) {
        take(staging, stage, sign->time);
        range.first = sign + 1;
    }
}

static void take_process_start(Staging *staging, const Signs *signs) {
    Launch *launch = staging->launch;
    const Sign *bind = first_on(signs_within(signs, SIGN_BIND, launch->time), launch->main_thread);
    if (!bind)
        return;
    SignRange starts = signs_within(signs, SIGN_START_PROCESS,
                                    (Interval){launch->time.start_ns, bind->time.start_ns});
    while (starts.first < starts.end && !is_of_package(starts.first->rest, launch->package))
        starts.first++;
    if (starts.first == starts.end)
        return;
    launch->starter = starts.first->thread;
    take(staging, STAGE_PROCESS, (Interval){starts.first->time.start_ns, bind->time.start_ns});
}

static void find_stages(Launch *launch, const Signs *signs, Interval first_frame) {
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Interval));
    Staging staging = {launch, taken};
    take_process_start(&staging, signs);
    take_signs(&staging, STAGE_BIND, signs, SIGN_BIND);
    take_signs(&staging, STAGE_START, signs, SIGN_START);
    take_signs(&staging, STAGE_START, signs, SIGN_RESTART);
    take_signs(&staging, STAGE_RESUME, signs, SIGN_RESUME);
    take(&staging, STAGE_FIRST_FRAME, first_frame);
    if (taken->len)
        take(&staging, STAGE_SYSTEM,
             (Interval){launch->time.start_ns, g_array_index(taken, Interval, 0).start_ns});
    take(&staging, STAGE_OTHER, launch->time);
}

void launch_read_app(Launch *launch, const Signs *signs, gint64 next_ns) {
    const Sign *resume = find_resume(launch, signs);
    if (!resume)
        return;
    launch->main_thread = resume->thread;
    if (launch->type == LAUNCH_UNKNOWN)
        launch->type = infer_type(launch, signs);
    Interval frame = signs_first_frame(signs, resume, launch->time, launch->time.start_ns);
    if (interval_exists(frame))
        launch->first_display_ns = (double)(frame.end_ns - launch->time.start_ns);
    find_full_display(launch, signs, next_ns);
    find_stages(launch, signs, frame);
}
