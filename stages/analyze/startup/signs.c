#include "stages/analyze/startup/signs.h"

#include "base/order.h"

/* Frames are too many to keep, so they are looked up in their tracks. */
enum { ROLE_DO_FRAME = SIGN_KINDS, ROLE_DO_FRAME_WITH_ID, ROLE_DRAW_FRAME, ROLES };

static const struct {
    const char *text;
    gboolean is_prefix;
} known[ROLES] = {
    [SIGN_LAUNCHING] = {"launching: ", TRUE},
    [SIGN_INTENT] = {"MetricsLogger:launchObserverNotifyIntentStarted"},
    [SIGN_LAUNCH_FINISHED] = {"MetricsLogger:launchObserverNotifyActivityLaunchFinished"},
    [SIGN_NUMBERED] = {"launchingActivity#", TRUE},
    [SIGN_OUTCOME] = {"launchingActivity#", TRUE},
    [SIGN_START_PROCESS] = {"Start proc: ", TRUE},
    [SIGN_BIND] = {"bindApplication"},
    [SIGN_START] = {"activityStart"},
    [SIGN_RESTART] = {"activityRestart"},
    [SIGN_RESUME] = {"activityResume"},
    [SIGN_FULLY_DRAWN] = {"reportFullyDrawn", TRUE},
    [ROLE_DO_FRAME] = {"Choreographer#doFrame"},
    [ROLE_DO_FRAME_WITH_ID] = {"Choreographer#doFrame ", TRUE},
    [ROLE_DRAW_FRAME] = {"DrawFrame", TRUE},
};

static guint8 role_of(const char *name) {
    for (int role = SIGN_NONE + 1; role < ROLES; role++) {
        const char *text = known[role].text;
        if (*name == *text &&
            (known[role].is_prefix ? g_str_has_prefix(name, text) : g_str_equal(name, text)))
            return role == SIGN_NUMBERED && strchr(name, ':') ? SIGN_OUTCOME : (guint8)role;
    }
    return SIGN_NONE;
}

/* NULL when no name speaks of a launch. */
static guint8 *find_roles(const Names *names) {
    g_autofree guint8 *roles = g_new0(guint8, names_bound(names));
    gboolean any = FALSE;
    for (NameId id = NAME_NONE + 1; id < names_bound(names); id++) {
        roles[id] = role_of(names_text(names, id));
        any |= roles[id] == SIGN_LAUNCHING || roles[id] == SIGN_OUTCOME || roles[id] == SIGN_RESUME;
    }
    return any ? g_steal_pointer(&roles) : NULL;
}

static gboolean is_main_thread(const Store *store, ThreadId id) {
    if (id == THREAD_UNKNOWN)
        return FALSE;
    const Thread *thread = store_thread(store, id);
    return thread->process != PROCESS_NONE &&
           g_array_index(store->processes, Process, thread->process).pid == thread->tid;
}

/* An app can name a section of its own "launching: level 3". A text trace can lack the name of the
 * system's process. */
static gboolean may_be_system(const Store *store, ThreadId id) {
    if (id == THREAD_UNKNOWN)
        return TRUE;
    const char *name = store_process_name(store, store_thread(store, id)->process);
    return g_str_equal(name, "system_server") || g_str_has_prefix(name, "pid ") ||
           g_str_has_prefix(name, "tid ");
}

static void add_sign(Signs *signs, SignKind kind, const SliceTrack *track, const Slice *slice) {
    const Store *store = signs->source->store;
    Sign sign = {{slice->ts_ns, slice->ts_ns + MAX(slice->dur_ns, 0)},
                 slice->dur_ns != SLICE_UNFINISHED,
                 names_text(store->names, slice->name) + strlen(known[kind].text),
                 track,
                 slice_track_thread(track, slice->ts_ns)};
    if (kind == SIGN_LAUNCHING && (slice->depth >= 0 || !may_be_system(store, sign.thread)))
        return;
    if (kind < SIGN_BIND || is_main_thread(store, sign.thread))
        g_array_append_val(signs->of_kind[kind], sign);
}

static void read_track(Signs *signs, const SliceTrack *track) {
    gboolean renders = FALSE;
    g_auto(SpoolCursor) slices = spool_cursor(&track->slices);
    for (const Slice *slice; (slice = spool_next(&slices));) {
        guint8 role = signs->roles[slice->name];
        if (role == SIGN_NONE)
            continue;
        renders |= role == ROLE_DRAW_FRAME;
        signs->frames_have_ids |= role == ROLE_DO_FRAME_WITH_ID;
        if (role < SIGN_KINDS)
            add_sign(signs, role, track, slice);
    }
    if (renders && track->task)
        g_ptr_array_add(signs->render_tracks, (gpointer)track);
}

static int by_start(gconstpointer a, gconstpointer b) {
    return ORDER(((const Sign *)a)->time.start_ns, ((const Sign *)b)->time.start_ns);
}

Signs *signs_new(const Source *source) {
    guint8 *roles = source->slice_tracks->len ? find_roles(source->store->names) : NULL;
    if (!roles)
        return NULL;
    Signs *signs = g_new(Signs, 1);
    *signs = (Signs){source, .roles = roles, .render_tracks = g_ptr_array_new()};
    for (int kind = 0; kind < SIGN_KINDS; kind++)
        signs->of_kind[kind] = g_array_sized_new(FALSE, FALSE, sizeof(Sign), 1);
    for (guint i = 0; i < source->slice_tracks->len; i++)
        read_track(signs, source->slice_tracks->pdata[i]);
    for (int kind = 0; kind < SIGN_KINDS; kind++)
        g_array_sort(signs->of_kind[kind], by_start);
    return signs;
}

void signs_free(Signs *signs) {
    for (int kind = 0; kind < SIGN_KINDS; kind++)
        g_array_unref(signs->of_kind[kind]);
    g_ptr_array_unref(signs->render_tracks);
    g_free(signs->roles);
    g_free(signs);
}

static const Sign *first_from(const GArray *signs, gint64 ts_ns) {
    const Sign *low = (const Sign *)signs->data;
    for (const Sign *high = low + signs->len; low < high;) {
        const Sign *middle = low + (high - low) / 2;
        if (middle->time.start_ns < ts_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

SignRange signs_within(const Signs *signs, SignKind kind, Interval interval) {
    const GArray *all = signs->of_kind[kind];
    return (SignRange){first_from(all, interval.start_ns),
                       first_from(all, MAX(interval.start_ns, interval.end_ns))};
}

/* The main thread waits for the render thread to take the frame, so DrawFrame starts inside its
 * doFrame. That holds for every version, with frame ids or without. */
static Interval draw_in(const Signs *signs, ProcessId process, Interval do_frame) {
    const Store *store = signs->source->store;
    for (guint i = 0; i < signs->render_tracks->len; i++) {
        const SliceTrack *track = signs->render_tracks->pdata[i];
        if (store_thread(store, slice_track_thread(track, do_frame.end_ns))->process != process)
            continue;
        g_auto(SpoolCursor) slices = spool_cursor(&track->slices);
        spool_seek(&slices, do_frame.start_ns);
        for (const Slice *slice; (slice = spool_next(&slices)) && slice->ts_ns <= do_frame.end_ns;)
            if (signs->roles[slice->name] == ROLE_DRAW_FRAME && slice->dur_ns >= 0 &&
                slice->ts_ns >= do_frame.start_ns)
                return (Interval){do_frame.start_ns, slice->ts_ns + slice->dur_ns};
    }
    return INTERVAL_NONE;
}

Interval signs_first_frame(const Signs *signs, const Sign *sign, Interval begun, gint64 after_ns) {
    ProcessId process = store_thread(signs->source->store, sign->thread)->process;
    g_auto(SpoolCursor) slices = spool_cursor(&sign->track->slices);
    spool_seek(&slices, begun.start_ns);
    for (const Slice *slice; (slice = spool_next(&slices)) && slice->ts_ns <= begun.end_ns;) {
        guint8 role = signs->roles[slice->name];
        Interval time = {slice->ts_ns, slice->ts_ns + slice->dur_ns};
        if ((role != ROLE_DO_FRAME && role != ROLE_DO_FRAME_WITH_ID) || slice->dur_ns < 0 ||
            time.start_ns < begun.start_ns || time.end_ns <= after_ns)
            continue;
        Interval frame = draw_in(signs, process, time);
        if (interval_exists(frame))
            return frame;
    }
    return INTERVAL_NONE;
}
