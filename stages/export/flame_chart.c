#include "stages/export/flame_chart.h"

#include "base/order.h"

enum { MAX_GAPS = 1 << 14 };

typedef struct {
    GArray *gaps_ns; /* every so many of those between a thread's samples */
    gint64 seen;
    guint thread; /* from 1: the one that `last_ns` is of */
    gint64 last_ns;
} Gaps;

static void add_gaps(const Profile *profile, guint task, Gaps *by_event) {
    g_auto(SpoolCursor) cursor = spool_cursor(profile->samples->pdata[task]);
    for (const StackSample *sample; (sample = spool_next(&cursor));) {
        Gaps *gaps = &by_event[sample->event];
        gint64 stride = profile_event_at(profile, sample->event)->count / MAX_GAPS + 1;
        gint64 gap_ns = sample->ts_ns - gaps->last_ns;
        if (gaps->thread == task + 1 && gap_ns && gaps->seen++ % stride == 0)
            g_array_append_val(gaps->gaps_ns, gap_ns);
        gaps->thread = task + 1;
        gaps->last_ns = sample->ts_ns;
    }
}

gint64 *sampling_intervals_ns(const Profile *profile) {
    /* Threads that sleep between most samples would stretch the median; no profiler is slower. */
    const gint64 longest_ns = 100 * NS_PER_MS;
    guint events = profile->events->len;
    g_autofree Gaps *by_event = g_new0(Gaps, events);
    for (guint i = 0; i < events; i++)
        by_event[i].gaps_ns = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; !profile->untimed && i < profile->samples->len; i++)
        add_gaps(profile, i, by_event);
    gint64 *intervals_ns = g_new(gint64, events);
    for (guint i = 0; i < events; i++) {
        g_autoptr(GArray) gaps = by_event[i].gaps_ns;
        g_array_sort(gaps, order_leading_int64);
        intervals_ns[i] = gaps->len
                              ? MIN(g_array_index(gaps, gint64, (gaps->len - 1) / 2), longest_ns)
                              : NS_PER_MS;
    }
    return intervals_ns;
}

typedef struct {
    Call call;
    gint64 index; /* in the spool */
} OpenCall;

typedef struct {
    const Profile *profile;
    Spool *calls;
    GArray *open;  /* OpenCall, the outermost first */
    GArray *path;  /* StackId: the current sample's, the innermost first */
    gint64 end_ns; /* of the sample before */
} Builder;

static void close_from(Builder *builder, guint depth) {
    for (guint i = depth; i < builder->open->len; i++) {
        OpenCall *open = &g_array_index(builder->open, OpenCall, i);
        open->call.dur_ns = builder->end_ns - open->call.ts_ns;
        spool_replace(builder->calls, open->index, &open->call);
    }
    g_array_set_size(builder->open, depth);
}

static gboolean same_function(const Profile *profile, StackId a, StackId b) {
    if (a == b || a == STACK_EMPTY || b == STACK_EMPTY)
        return a == b;
    const StackFrame *first = profile_leaf(profile, a);
    const StackFrame *second = profile_leaf(profile, b);
    return first->function == second->function && first->library == second->library;
}

static void add_sample(Builder *builder, const StackSample *sample) {
    GArray *path = g_array_set_size(builder->path, 0);
    StackId stack = sample->stack;
    do
        g_array_append_val(path, stack);
    while ((stack = profile_caller(builder->profile, stack)) != STACK_EMPTY);

    for (guint depth = 0; depth < path->len; depth++) {
        stack = g_array_index(path, StackId, path->len - 1 - depth);
        if (depth < builder->open->len) {
            Call *call = &g_array_index(builder->open, OpenCall, depth).call;
            if (call->event == sample->event &&
                same_function(builder->profile, call->stack, stack)) {
                call->samples++;
                call->weight += MIN(sample->weight, G_MAXINT64 - call->weight);
                continue;
            }
            close_from(builder, depth);
        }
        OpenCall open = {{sample->ts_ns, 0, sample->weight, 1, stack, sample->event, sample->cpu},
                         builder->calls->count};
        *(Call *)spool_append(builder->calls, sample->ts_ns) = open.call;
        g_array_append_val(builder->open, open);
    }
    close_from(builder, path->len);
}

static const StackSample *peek_event(SpoolCursor *cursor, int event) {
    const StackSample *sample = NULL;
    while ((sample = spool_peek(cursor)) && event != EVERY_EVENT && sample->event != event)
        spool_next(cursor);
    return sample;
}

void flame_chart_make(const Profile *profile, const Task *task, int event,
                      const gint64 *intervals_ns, Spool *calls) {
    spool_init(calls, profile->source->store->scratch, sizeof(Call));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OpenCall));
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(StackId));
    Builder builder = {profile, calls, open, path};
    g_auto(SpoolCursor) cursor = spool_cursor(profile_samples(profile, task));
    while (peek_event(&cursor, event)) {
        StackSample sample = *(const StackSample *)spool_next(&cursor);
        add_sample(&builder, &sample);

        const ProfileEvent *kind = profile_event_at(profile, sample.event);
        /* A clock's period is a time, but text without periods gives each sample a weight of 1. */
        gboolean has_length = kind->off_cpu || (kind->in_ns && sample.weight > 1);
        gint64 length_ns = has_length && !profile->untimed ? MIN(sample.weight, TIME_LIMIT_NS / 2)
                                                           : intervals_ns[sample.event];
        const StackSample *next = peek_event(&cursor, event);
        gboolean runs_on =
            next && next->ts_ns - sample.ts_ns <= length_ns + (kind->off_cpu ? 0 : length_ns / 2);
        builder.end_ns = runs_on ? next->ts_ns : sample.ts_ns + length_ns;
        if (!runs_on || task_thread_at(task, next->ts_ns) != task_thread_at(task, sample.ts_ns))
            close_from(&builder, 0);
    }
}
