#include "stages/analyze/cpu/busiest.h"

#include "stages/store/results/who_ran.h"

/* An hour still has stretches of a second. Each larger size names more, as it has fewer. */
enum { MOST_SHORT_STRETCHES = 600, MOST_STRETCHES = 4000, MOST_SIZES = 6 };
enum { NAMED_IN_SMALLEST = 6, MORE_NAMED = 3, MOST_NAMED = 100 };

/* The current stretch of one size. */
typedef struct {
    gint64 length_ns;
    guint named;
    double *time_ns; /* by rank */
    guint *ranks;    /* of those who ran */
    guint runners;
} Stretch;

typedef struct {
    GArray *rows; /* WhoRan */
    const char *chart;
    RunnerKind kind;
    const GPtrArray *consumers;
    Stretch sizes[MOST_SIZES]; /* the smallest first */
    int size_count;
} Tally;

static gint64 smallest_length_ns(gint64 span_ns) {
    static const int steps[] = {1, 2, 5};
    for (gint64 decade_ns = NS_PER_MS;; decade_ns *= 10) {
        gint64 most = decade_ns < NS_PER_S ? MOST_SHORT_STRETCHES : MOST_STRETCHES;
        for (guint i = 0; i < G_N_ELEMENTS(steps); i++)
            if (span_ns / (decade_ns * steps[i]) <= most)
                return decade_ns * steps[i];
    }
}

static void add_size(Tally *tally, gint64 length_ns) {
    guint named = tally->size_count ? tally->sizes[tally->size_count - 1].named * MORE_NAMED
                                    : NAMED_IN_SMALLEST;
    tally->sizes[tally->size_count++] =
        (Stretch){length_ns, MIN(named, MOST_NAMED), g_new0(double, tally->consumers->len),
                  g_new(guint, tally->consumers->len + 1)};
}

/* The larger sizes are powers of ten. */
static void add_sizes(Tally *tally, gint64 span_ns) {
    add_size(tally, smallest_length_ns(span_ns));
    for (gint64 tenth_ns = NS_PER_MS; tenth_ns <= span_ns / 10 && tally->size_count < MOST_SIZES;
         tenth_ns *= 10)
        if (tenth_ns * 10 > tally->sizes[0].length_ns)
            add_size(tally, tenth_ns * 10);
}

static inline void charge(Stretch *stretch, guint rank, double time_ns) {
    stretch->ranks[stretch->runners] = rank;
    stretch->runners += stretch->time_ns[rank] == 0;
    stretch->time_ns[rank] += time_ns;
}

static gboolean is_busier(const Stretch *stretch, guint rank, guint other) {
    double time_ns = stretch->time_ns[rank];
    return time_ns > stretch->time_ns[other] ||
           (time_ns == stretch->time_ns[other] && rank < other);
}

/* Puts those who are named first, and in order. */
static void sort_named(Stretch *stretch) {
    guint *ranks = stretch->ranks;
    for (guint i = 1; i < stretch->runners; i++) {
        guint rank = ranks[i];
        guint at = MIN(i, stretch->named - 1);
        if (at < i && !is_busier(stretch, rank, ranks[at]))
            continue;
        ranks[i] = ranks[at];
        for (; at && is_busier(stretch, rank, ranks[at - 1]); at--)
            ranks[at] = ranks[at - 1];
        ranks[at] = rank;
    }
}

/* Lists the stretch that holds the instant, and hands its time to the next size. */
static void close_stretch(Tally *tally, int size, gint64 inside_ns) {
    Stretch *stretch = &tally->sizes[size];
    WhoRan row = {tally->chart, tally->kind, inside_ns - inside_ns % stretch->length_ns,
                  stretch->length_ns};
    WhoRan other = row;
    double other_ns = 0;
    sort_named(stretch);
    for (guint i = 0; i < stretch->runners; i++) {
        guint rank = stretch->ranks[i];
        if (i < stretch->named) {
            row.name = ((const Consumer *)tally->consumers->pdata[rank])->name;
            row.time_ms = stretch->time_ns[rank] / NS_PER_MS;
            g_array_append_val(tally->rows, row);
        } else {
            other_ns += stretch->time_ns[rank];
        }
        if (size + 1 < tally->size_count)
            charge(stretch + 1, rank, stretch->time_ns[rank]);
        stretch->time_ns[rank] = 0;
    }
    other.time_ms = other_ns / NS_PER_MS;
    if (stretch->runners)
        g_array_append_val(tally->rows, other);
    stretch->runners = 0;
}

static void close_stretches(Tally *tally, gint64 end_ns, gboolean is_last) {
    for (int size = 0; size < tally->size_count; size++)
        if (is_last || end_ns % tally->sizes[size].length_ns == 0)
            close_stretch(tally, size, end_ns - 1);
}

static void read_cpu(Tally *tallies, const Usage *usage, Steps *steps, Interval time) {
    do {
        gint64 time_ns = interval_length(interval_overlap(steps->time, time));
        if (time_ns && steps->value > THREAD_IDLE) {
            ThreadId thread = (ThreadId)steps->value;
            charge(tallies[RUNNER_PROCESS].sizes, usage->process_of[thread]->rank, (double)time_ns);
            charge(tallies[RUNNER_THREAD].sizes, usage->thread_of[thread]->rank, (double)time_ns);
        }
    } while (steps->time.end_ns < time.end_ns && steps_next(steps));
}

static void walk(Tally *tallies, const Usage *usage) {
    const Span *span = usage->span;
    int cpu_count = usage->source->cpu_count;
    g_autofree Steps *cpus = g_new(Steps, cpu_count);
    for (int cpu = 0; cpu < cpu_count; cpu++)
        cpus[cpu] = steps_of_switches(span, usage->source, cpu, READ_THREAD);
    gint64 length_ns = tallies->sizes[0].length_ns;
    gint64 first_ns = MAX(span->whole.start_ns - span->origin_ns, 0);
    gint64 last_ns = span->whole.end_ns - span->origin_ns;
    for (gint64 start_ns = first_ns - first_ns % length_ns; start_ns < last_ns;
         start_ns += length_ns) {
        Interval time = {span->origin_ns + start_ns, span->origin_ns + start_ns + length_ns};
        for (int cpu = 0; cpu < cpu_count; cpu++)
            read_cpu(tallies, usage, &cpus[cpu], time);
        for (int kind = 0; kind < RUNNER_KINDS; kind++)
            close_stretches(&tallies[kind], start_ns + length_ns, start_ns + length_ns >= last_ns);
    }
    for (int cpu = 0; cpu < cpu_count; cpu++)
        steps_clear(&cpus[cpu]);
}

GArray *busiest_find(const Usage *usage, const char *chart) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(WhoRan));
    Tally tallies[RUNNER_KINDS] = {{rows, chart, RUNNER_PROCESS, usage->processes},
                                   {rows, chart, RUNNER_THREAD, usage->threads}};
    for (int kind = 0; kind < RUNNER_KINDS; kind++)
        add_sizes(&tallies[kind], interval_length(usage->span->whole));
    walk(tallies, usage);
    for (int kind = 0; kind < RUNNER_KINDS; kind++) {
        for (int size = 0; size < tallies[kind].size_count; size++) {
            g_free(tallies[kind].sizes[size].time_ns);
            g_free(tallies[kind].sizes[size].ranks);
        }
    }
    return rows;
}
