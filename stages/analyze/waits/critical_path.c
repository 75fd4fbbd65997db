#include "stages/analyze/waits/critical_path.h"

#include <math.h>

/* Ends a circle of wakers too, which only a damaged capture has. */
enum { MAX_CHAIN = 256 };

/* A thread on the chain, whose path stands for the sleep of the one before it. */
typedef struct {
    ThreadId thread;
    gint64 until_ns;
} Link;

typedef struct {
    Waits *waits;
    GArray *segments;
    const char *none;
    Link chain[MAX_CHAIN];
    int depth;
    const char *reason;
} Walk;

static ThreadId waker_of(const StateSpell *spell) {
    ThreadState state = spell->change.state;
    gboolean is_wait = state == THREAD_STATE_SLEEPING || state == THREAD_STATE_BLOCKED;
    return is_wait && spell->next.entry == ENTERED_BY_WAKEUP ? spell->next.waker : THREAD_UNKNOWN;
}

static gboolean can_follow(const Walk *walk, ThreadId waker) {
    if (waker == THREAD_UNKNOWN || walk->depth + 1 == MAX_CHAIN)
        return FALSE;
    for (int i = 0; i <= walk->depth; i++)
        if (walk->chain[i].thread == waker)
            return FALSE;
    return TRUE;
}

static const char *reason_for_wait(Walk *walk, const StateSpell *spell, gint64 ts_ns,
                                   gint64 *until_ns) {
    ThreadId thread = walk->chain[0].thread;
    if (spell->change.state == THREAD_STATE_BLOCKED && spell->change.function != NAME_NONE)
        return waits_name(walk->waits, spell->change.function);
    if (waits_woken_by_reply(walk->waits, thread, &spell->next))
        return waits_text(walk->waits, REASON_BINDER);
    return waits_slice(walk->waits, thread, ts_ns, until_ns);
}

static PathSegment segment_of_top(const Walk *walk, Interval time, ThreadState state) {
    ThreadId thread = walk->chain[walk->depth].thread;
    return (PathSegment){.time = time,
                         .thread = thread,
                         .label = waits_label(walk->waits, thread),
                         .state = state,
                         .detail = walk->none,
                         .slice = walk->none,
                         .depth = walk->depth,
                         .waiter = waits_label(walk->waits, walk->chain[0].thread),
                         .awaited = walk->depth ? waits_label(walk->waits, walk->chain[1].thread)
                                                : walk->none,
                         .reason = walk->depth ? walk->reason : walk->none,
                         .cpu = -1,
                         .cluster = walk->none,
                         .freq_khz = NAN};
}

/* Returns where it ends, which can be before the time does. */
static gint64 add_segment(Walk *walk, const StateSpell *spell, Interval time) {
    Waits *waits = walk->waits;
    PathSegment segment = segment_of_top(walk, time, spell->change.state);
    gint64 *until_ns = &segment.time.end_ns;
    if (segment.state != THREAD_STATE_UNKNOWN)
        segment.detail = segment.slice =
            waits_slice(waits, segment.thread, time.start_ns, until_ns);
    if (segment.state == THREAD_STATE_RUNNING) {
        segment.cpu = spell->change.cpu;
        segment.freq_khz = waits_frequency(waits, segment.cpu, segment.time);
    } else if (segment.state == THREAD_STATE_RUNNABLE) {
        /* A preempted thread stays in its CPU's queue. A woken one shows its CPU by running. */
        segment.cpu = spell->change.cpu >= 0 ? spell->change.cpu : spell->next.cpu;
        segment.detail = waits_holder(waits, segment.cpu, time.start_ns, until_ns);
    } else if (segment.state == THREAD_STATE_IO || segment.state == THREAD_STATE_BLOCKED) {
        segment.detail = waits_name(waits, spell->change.function);
    }
    segment.cluster = waits_cluster(waits, segment.cpu);
    g_array_append_val(walk->segments, segment);
    return *until_ns;
}

static GArray *walk_stretch(Waits *waits, ThreadId thread, Interval stretch, gboolean follows) {
    Walk walk = {waits, g_array_new(FALSE, FALSE, sizeof(PathSegment)), waits_text(waits, "")};
    walk.chain[0] = (Link){thread, stretch.end_ns};
    for (gint64 now_ns = stretch.start_ns; now_ns < stretch.end_ns;) {
        while (walk.chain[walk.depth].until_ns <= now_ns)
            walk.depth--;
        Link top = walk.chain[walk.depth];
        if (waits_suspended(waits, now_ns, &top.until_ns)) {
            PathSegment asleep =
                segment_of_top(&walk, (Interval){now_ns, top.until_ns}, THREAD_STATE_SLEEPING);
            asleep.detail = waits_text(waits, DETAIL_SUSPEND);
            g_array_append_val(walk.segments, asleep);
            now_ns = top.until_ns;
            continue;
        }
        StateSpell spell = waits_state(waits, top.thread, now_ns, &top.until_ns);
        ThreadId waker = waker_of(&spell);
        if (!follows || !can_follow(&walk, waker)) {
            now_ns = add_segment(&walk, &spell, (Interval){now_ns, top.until_ns});
            continue;
        }
        if (!walk.depth)
            walk.reason = reason_for_wait(&walk, &spell, now_ns, &top.until_ns);
        walk.chain[++walk.depth] = (Link){waker, top.until_ns};
    }
    return walk.segments;
}

GArray *critical_path(Waits *waits, ThreadId thread, Interval stretch) {
    return walk_stretch(waits, thread, stretch, TRUE);
}

GArray *thread_segments(Waits *waits, ThreadId thread, Interval stretch) {
    return walk_stretch(waits, thread, stretch, FALSE);
}

StateTimes thread_state_times(Waits *waits, ThreadId thread, Interval stretch) {
    StateTimes times = {{0}};
    while (stretch.start_ns < stretch.end_ns) {
        gint64 until_ns = stretch.end_ns;
        ThreadState state =
            waits_suspended(waits, stretch.start_ns, &until_ns)
                ? THREAD_STATE_SLEEPING
                : waits_state(waits, thread, stretch.start_ns, &until_ns).change.state;
        times.ns[state] += until_ns - stretch.start_ns;
        stretch.start_ns = until_ns;
    }
    return times;
}
