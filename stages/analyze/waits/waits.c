#include "stages/analyze/waits/waits.h"

#include "stages/analyze/cpu/groups.h"
#include "stages/analyze/time/steps.h"
#include "stages/analyze/waits/held.h"
#include "stages/analyze/waits/innermost.h"
#include "stages/store/model/binder.h"

G_STATIC_ASSERT(sizeof(StateChange) == HELD_RECORD_BYTES && sizeof(Switch) == HELD_RECORD_BYTES);
G_STATIC_ASSERT(sizeof(Innermost) == HELD_RECORD_BYTES && sizeof(TrackValue) == HELD_RECORD_BYTES);

/* Threads share these, as each can hold a chunk in memory. */
enum { THREAD_READERS = 251 };

typedef struct {
    Held states;
    Held slices;
} ThreadReader;

typedef struct {
    const Spool *frequencies;
    const char *cluster;
    Held switches;
    Held frequency;
} CpuReader;

struct Waits {
    Analysis *analysis;
    const Source *source;
    const StateLog *log;
    GStringChunk *texts;
    const char *none;
    const char **labels; /* by ThreadId; NULL until needed */
    InnermostSlices *slices;
    ThreadReader threads[THREAD_READERS];
    CpuReader *cpus;
    guint cpu_count;
    SpoolCursor binder;
};

const char *waits_text(Waits *waits, const char *text) {
    return *text ? g_string_chunk_insert_const(waits->texts, text) : waits->none;
}

static const Spool *frequencies_of(const Waits *waits, int cpu) {
    for (TrackKind kind = TRACK_CPU_FREQ; kind <= TRACK_CPU_FREQ_POLL; kind++) {
        const Source *source = waits->source;
        for (guint i = 0; source; source = analysis_source(waits->analysis, i++)) {
            const Track *track = source_find_cpu_track(source, kind, cpu);
            if (track && track->samples.count && sources_share_clock(source, waits->source))
                return &track->samples;
        }
    }
    return NULL;
}

/* The clusters are the whole run's, whichever phase asks first. */
static void name_clusters(Waits *waits) {
    Analysis *analysis = waits->analysis;
    Phase *asking = analysis->phase;
    analysis->phase = analysis->whole;
    g_autoptr(GPtrArray) groups =
        analysis_chosen_groups(analysis, (int)waits->cpu_count, NULL, NULL);
    analysis->phase = asking;
    for (guint i = 0; i < groups->len; i++) {
        const CpuGroup *group = groups->pdata[i];
        for (guint at = 0; at < group->cpus->len; at++)
            if ((guint)cpu_group_at(group, at) < waits->cpu_count)
                waits->cpus[cpu_group_at(group, at)].cluster = waits_text(waits, group->name);
    }
}

static Waits *waits_new(Analysis *analysis, const StateLog *log) {
    Waits *waits = g_new0(Waits, 1);
    waits->analysis = analysis;
    waits->source = log->source;
    waits->log = log;
    waits->texts = g_string_chunk_new(4096);
    waits->none = g_string_chunk_insert_const(waits->texts, "");
    waits->labels = g_new0(const char *, analysis->store->threads->len);
    waits->slices = innermost_slices_new(analysis, log->source, waits->texts);
    waits->cpu_count = MAX((guint)log->source->cpu_count, log->source->cpus->len);
    waits->cpus = g_new(CpuReader, waits->cpu_count);
    for (guint cpu = 0; cpu < waits->cpu_count; cpu++)
        waits->cpus[cpu] = (CpuReader){frequencies_of(waits, (int)cpu), waits->none};
    waits->binder = spool_cursor(source_events(log->source, &binder_message_events));
    name_clusters(waits);
    return waits;
}

static void waits_free(Waits *waits) {
    for (guint i = 0; i < THREAD_READERS; i++) {
        held_clear(&waits->threads[i].states);
        held_clear(&waits->threads[i].slices);
    }
    for (guint cpu = 0; cpu < waits->cpu_count; cpu++) {
        held_clear(&waits->cpus[cpu].switches);
        held_clear(&waits->cpus[cpu].frequency);
    }
    spool_cursor_clear(&waits->binder);
    innermost_slices_free(waits->slices);
    g_string_chunk_free(waits->texts);
    g_free(waits->labels);
    g_free(waits->cpus);
    g_free(waits);
}

DEFINE_CACHE(Waits, cached_waits, waits_free)

Waits *waits_get(Analysis *analysis, const Source *source) {
    Waits *waits = cached_waits_find(analysis->cache, (CacheKey){source});
    const StateLog *log = waits ? NULL : state_log_get(analysis, source);
    return log ? cached_waits_keep(analysis->cache, (CacheKey){source}, waits_new(analysis, log))
               : waits;
}

static void lower(gint64 *until_ns, gint64 end_ns) {
    *until_ns = MIN(*until_ns, end_ns);
}

StateSpell waits_state(Waits *waits, ThreadId thread, gint64 ts_ns, gint64 *until_ns) {
    StateSpell spell = {{-TIME_LIMIT_NS, .cpu = -1, .state = THREAD_STATE_UNKNOWN},
                        {TIME_LIMIT_NS, .cpu = -1, .state = THREAD_STATE_UNKNOWN}};
    Held *held = &waits->threads[(guint)thread % THREAD_READERS].states;
    lower(until_ns, held_at(held, state_log_of(waits->log, thread), ts_ns, &spell.change));
    const StateChange *next = held_next(held);
    if (next)
        spell.next = *next;
    return spell;
}

gboolean waits_suspended(const Waits *waits, gint64 ts_ns, gint64 *until_ns) {
    const GArray *suspends = waits->source->suspends;
    guint index = intervals_first_reaching(suspends, ts_ns + 1);
    if (index == suspends->len)
        return FALSE;
    Interval suspend = g_array_index(suspends, Interval, index);
    lower(until_ns, suspend.start_ns <= ts_ns ? suspend.end_ns : suspend.start_ns);
    return suspend.start_ns <= ts_ns;
}

gboolean waits_woken_by_reply(Waits *waits, ThreadId thread, const StateChange *wakeup) {
    /* The driver logs a reply, copies it, and wakes the caller. */
    gint64 from_ns = wakeup->ts_ns - NS_PER_MS;
    spool_seek(&waits->binder, from_ns);
    const BinderMessage *message = NULL;
    while ((message = spool_next(&waits->binder)) && message->ts_ns <= wakeup->ts_ns)
        if (message->kind == BINDER_REPLY && message->receiver && message->sender &&
            (double)(wakeup->ts_ns - message->ts_ns) <= message->dur_ns &&
            task_thread_at(message->receiver, message->ts_ns) == thread &&
            task_thread_at(message->sender, message->ts_ns) == wakeup->waker)
            return TRUE;
    return FALSE;
}

double waits_frequency(Waits *waits, int cpu, Interval time) {
    CpuReader *reader = &waits->cpus[cpu];
    Average average = AVERAGE_EMPTY;
    while (time.start_ns < time.end_ns) {
        TrackValue sample = {.value = NAN};
        gint64 until_ns = held_at(&reader->frequency, reader->frequencies, time.start_ns, &sample);
        lower(&until_ns, time.end_ns);
        average_add(&average, sample.value, until_ns - time.start_ns);
        time.start_ns = until_ns;
    }
    return average_mean(&average);
}

const char *waits_name(Waits *waits, NameId name) {
    return name == NAME_NONE ? waits->none
                             : waits_text(waits, names_text(waits->analysis->store->names, name));
}

char *thread_scope(const Analysis *analysis, ThreadId thread) {
    ProcessId process = store_thread(analysis->store, thread)->process;
    return g_strjoin("/", analysis_process_name(analysis, process),
                     store_thread_name(analysis->store, thread), NULL);
}

const char *waits_label(Waits *waits, ThreadId thread) {
    if (thread <= THREAD_IDLE)
        return waits->none;
    if (!waits->labels[thread]) {
        g_autofree char *label = thread_scope(waits->analysis, thread);
        waits->labels[thread] = waits_text(waits, label);
    }
    return waits->labels[thread];
}

const char *waits_cluster(Waits *waits, int cpu) {
    return cpu < 0 ? waits->none : waits->cpus[cpu].cluster;
}

const char *waits_slice(Waits *waits, ThreadId thread, gint64 ts_ns, gint64 *until_ns) {
    Innermost slice = {.name = waits->none};
    if (thread > THREAD_IDLE)
        lower(until_ns, held_at(&waits->threads[thread % THREAD_READERS].slices,
                                innermost_slices_of(waits->slices, thread), ts_ns, &slice));
    return slice.name;
}

const char *waits_holder(Waits *waits, int cpu, gint64 ts_ns, gint64 *until_ns) {
    Switch holder = {.task = SWITCH_TO_UNKNOWN};
    if (cpu >= 0)
        lower(until_ns, held_at(&waits->cpus[cpu].switches,
                                &source_find_cpu(waits->source, cpu)->switches, ts_ns, &holder));
    ThreadId thread = switch_thread(waits->source, &holder);
    return thread == THREAD_IDLE ? waits_text(waits, HOLDER_IDLE) : waits_label(waits, thread);
}
