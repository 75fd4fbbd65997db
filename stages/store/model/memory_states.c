#include "stages/store/model/memory_states.h"

#include "base/order.h"
#include "stages/store/model/memory.h"
#include "stages/store/model/spool_sort.h"
#include "stages/store/model/thread_life.h"
#include "stages/store/model/unread.h"

enum { MAX_GPUS = 8 };

typedef struct {
    MemoryState state;
    gint32 gpus_kib[MAX_GPUS];
    guint32 map;      /* the id of its address space, or 0 */
    gint64 polled_ns; /* the last time, or -TIME_LIMIT_NS */
    gint64 seen_ns;
    guint kill;       /* its place in the kills, from 1 */
    gboolean changed; /* since its last state was stored */
} Tracker;

typedef struct {
    Source *source;
    Memory *memory;
    Tracker **trackers; /* by ProcessId */
    GHashTable *maps;   /* the id of an address space -> Tracker * */
    Pile changed;       /* Tracker *, all at one instant */
    guint kills_read;
    guint kills_kept;
} Settling;

static MemoryOwner *owner_of(const Settling *settling, const Tracker *tracker) {
    return &g_array_index(settling->memory->owners, MemoryOwner, tracker->state.owner);
}

static Interval life_of(Source *source, ProcessId process, gint64 ts_ns) {
    if (process == PROCESS_NONE)
        return INTERVAL_ALL;
    const Task *leader =
        source_task(source, g_array_index(source->store->processes, Process, process).pid);
    return thread_life(leader, task_thread_at(leader, ts_ns)).alive;
}

/* NULL for a thread whose process is not known. */
static Tracker *tracker_of(Settling *settling, const Task *task, gint64 ts_ns) {
    const Store *store = settling->source->store;
    ProcessId process =
        task ? store_thread(store, task_thread_at(task, ts_ns))->process : PROCESS_NONE;
    if (task && process == PROCESS_NONE)
        return NULL;
    Tracker *tracker = settling->trackers[process];
    if (tracker)
        return tracker;
    tracker = g_new(Tracker, 1);
    *tracker = (Tracker){.state.owner = settling->memory->owners->len, .polled_ns = -TIME_LIMIT_NS};
    MemoryOwner owner = {process, life_of(settling->source, process, ts_ns)};
    for (int kind = 0; kind < MEMORY_KINDS; kind++) {
        tracker->state.values[kind] = owner.first_values[kind] = MEMORY_UNKNOWN;
        owner.first_ns[kind] = TIME_LIMIT_NS;
    }
    g_array_append_val(settling->memory->owners, owner);
    return settling->trackers[process] = tracker;
}

static void store_changes(Settling *settling) {
    for (guint i = 0; i < settling->changed.count; i++) {
        Tracker *tracker = *pile_at(&settling->changed, Tracker *, i);
        *(MemoryState *)spool_append(&settling->memory->states, tracker->state.ts_ns) =
            tracker->state;
        tracker->changed = FALSE;
    }
    settling->changed.count = 0;
}

static void set_value(Settling *settling, Tracker *tracker, gint64 ts_ns, MemoryKind kind,
                      gint64 value) {
    gint32 *held = &tracker->state.values[kind];
    value = MIN(value, G_MAXINT32);
    if (*held == value)
        return;
    if (*held == MEMORY_UNKNOWN) {
        owner_of(settling, tracker)->first_ns[kind] = ts_ns;
        owner_of(settling, tracker)->first_values[kind] = (gint32)value;
    }
    *held = (gint32)value;
    tracker->state.ts_ns = ts_ns;
    if (!tracker->changed)
        *pile_add(&settling->changed, Tracker *) = tracker;
    tracker->changed = TRUE;
}

/* One task can change another's address space, as kswapd does. Ids are used again once a process
 * has gone, and after an exec the old space is no longer its own. */
static Tracker *tracker_of_map(Settling *settling, const MemoryReport *report) {
    Tracker *tracker = g_hash_table_lookup(settling->maps, GUINT_TO_POINTER(report->detail));
    if (!tracker || tracker->map != report->detail)
        return NULL;
    gboolean is_torn_down = report->kind == MEMORY_ANON && !report->value;
    if (is_torn_down)
        tracker->map = 0;
    return tracker;
}

static void apply_size_event(Settling *settling, Tracker *tracker, const MemoryReport *report) {
    if (report->origin == MEMORY_LOGGED && report->detail && tracker->map != report->detail) {
        tracker->map = report->detail;
        g_hash_table_insert(settling->maps, GUINT_TO_POINTER(report->detail), tracker);
    }
    owner_of(settling, tracker)->logged = TRUE;
    const gint32 *values = tracker->state.values;
    /* Most processes never log shared memory. */
    if (values[MEMORY_ANON] != MEMORY_UNKNOWN && values[MEMORY_FILE] != MEMORY_UNKNOWN)
        set_value(settling, tracker, report->ts_ns, MEMORY_RSS,
                  (gint64)values[MEMORY_ANON] + values[MEMORY_FILE] +
                      MAX(values[MEMORY_SHARED], 0));
}

static void apply_report(Settling *settling, const MemoryReport *report) {
    Tracker *tracker = report->origin == MEMORY_LOGGED_FOR_MAP
                           ? tracker_of_map(settling, report)
                           : tracker_of(settling, report->task, report->ts_ns);
    settling->memory->ownerless += !tracker;
    if (!tracker || report->ts_ns > owner_of(settling, tracker)->alive.end_ns)
        return;
    gint64 value = report->value;
    if (report->kind == MEMORY_GPU) {
        tracker->gpus_kib[MIN(report->detail, MAX_GPUS - 1)] = report->value;
        value = 0;
        for (int gpu = 0; gpu < MAX_GPUS; gpu++)
            value += tracker->gpus_kib[gpu];
    }
    set_value(settling, tracker, report->ts_ns, report->kind, value);
    if (report->kind > MEMORY_SWAP)
        return;
    if (report->origin != MEMORY_LOGGED_FOR_MAP)
        tracker->seen_ns = report->ts_ns;
    if (report->origin == MEMORY_POLLED)
        tracker->polled_ns = report->ts_ns;
    else
        apply_size_event(settling, tracker, report);
}

/* A trace can tell of one kill in several ways, and then the first gains what the others know. */
static void apply_kill(Settling *settling, MemoryKill kill) {
    const gint64 same_kill_ns = 5 * NS_PER_S;
    MemoryKill *kills = (MemoryKill *)settling->memory->kills->data;
    Tracker *tracker = tracker_of(settling, kill.victim, kill.ts_ns);
    MemoryKill *earlier = tracker && tracker->kill ? &kills[tracker->kill - 1] : NULL;
    if (earlier && kill.ts_ns - earlier->ts_ns < same_kill_ns) {
        earlier->reason = earlier->reason ? earlier->reason : kill.reason;
        if (kill.oom_score != MEMORY_UNKNOWN)
            earlier->oom_score = kill.oom_score;
        return;
    }
    kill.rss_kib = tracker ? tracker->state.values[MEMORY_RSS] : MEMORY_UNKNOWN;
    if (tracker) {
        if (kill.oom_score == MEMORY_UNKNOWN)
            kill.oom_score = tracker->state.values[MEMORY_OOM_SCORE];
        Interval *alive = &owner_of(settling, tracker)->alive;
        alive->end_ns = MIN(alive->end_ns, kill.ts_ns);
        tracker->kill = settling->kills_kept + 1;
    }
    kills[settling->kills_kept++] = kill;
}

static void apply_kills_before(Settling *settling, gint64 ts_ns) {
    const GArray *kills = settling->memory->kills;
    while (settling->kills_read < kills->len &&
           g_array_index(kills, MemoryKill, settling->kills_read).ts_ns < ts_ns)
        apply_kill(settling, g_array_index(kills, MemoryKill, settling->kills_read++));
}

/* Where each poll lists every process, one that the last poll lacks has gone. */
static void end_unlisted(const Settling *settling) {
    const GArray *polls = settling->memory->polls_ns;
    if (settling->memory->polls_are_sparse || !polls->len)
        return;
    const GArray *owners = settling->memory->owners;
    for (guint i = 0; i < owners->len; i++) {
        const Tracker *tracker = settling->trackers[g_array_index(owners, MemoryOwner, i).process];
        Interval *alive = &owner_of(settling, tracker)->alive;
        if (tracker->polled_ns > -TIME_LIMIT_NS && alive->end_ns == TIME_LIMIT_NS &&
            tracker->seen_ns < g_array_index(polls, gint64, polls->len - 1))
            alive->end_ns = tracker->seen_ns;
    }
}

void memory_follow_reports(Source *source) {
    Memory *memory = source->memory;
    if (!memory)
        return;
    guint processes = source->store->processes->len;
    g_autofree Tracker **trackers = g_new0(Tracker *, processes);
    g_autoptr(GHashTable) maps = g_hash_table_new(NULL, NULL);
    Settling settling = {source, memory, trackers, maps};
    g_array_sort(memory->polls_ns, order_leading_int64);
    g_array_sort(memory->kills, order_leading_int64);
    SortedCursor reports = sorted_cursor(&memory->reports);
    gint64 now_ns = -TIME_LIMIT_NS;
    for (const MemoryReport *report; (report = sorted_next(&reports));) {
        if (report->ts_ns != now_ns)
            store_changes(&settling);
        now_ns = report->ts_ns;
        apply_kills_before(&settling, now_ns);
        apply_report(&settling, report);
    }
    sorted_cursor_clear(&reports);
    store_changes(&settling);
    apply_kills_before(&settling, G_MAXINT64);
    g_array_set_size(memory->kills, settling.kills_kept);
    end_unlisted(&settling);
    pile_clear(&settling.changed);
    for (guint i = 0; i < processes; i++)
        g_free(trackers[i]);
}

void memory_settle(Source *source) {
    const Memory *memory = source->memory;
    if (!memory)
        return;
    if (memory->ownerless) {
        source_count_unread(source, TEXT("memory_events_of_no_known_process"), memory->ownerless);
        source_save_unread(source);
    }
    if (!interval_length(source->extent))
        source->extent = interval_hull(source->extent, memory->extent);
}
