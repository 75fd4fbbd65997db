#include "stages/parse/xctrace/states.h"

#include "stages/store/model/instruments.h"

enum { RUN_OTHER, RUN_INTERRUPT, RUN_WAKE };

enum { MAX_TOTALS = 64 };

typedef struct {
    const char *subject;
    const char *state;
    gint64 rows;
    gint64 dur_ns;
} Total;

States states_start(const Actors *actors) {
    return (States){actors, cpu_runs_new(actors->source), cpu_runs_new(actors->source),
                    g_array_new(FALSE, FALSE, sizeof(Total))};
}

void states_clear(States *states) {
    cpu_runs_free(states->cores);
    cpu_runs_free(states->threads);
    g_array_unref(states->totals);
}

static void add_to_total(GArray *totals, const char *subject, const StateRow *row) {
    Total first = {subject, row->state, 1, interval_length(row->time)};
    for (guint i = 0; i < totals->len; i++) {
        Total *total = &g_array_index(totals, Total, i);
        if (total->state == row->state && g_str_equal(total->subject, subject)) {
            total->rows++;
            total->dur_ns = MIN(total->dur_ns + first.dur_ns, TIME_LIMIT_NS);
            return;
        }
    }
    if (totals->len < MAX_TOTALS)
        g_array_append_val(totals, first);
}

static CpuRun run_of(const StateRow *row, gint32 task) {
    return (CpuRun){row->time.start_ns, interval_length(row->time), task,
                    (gint16)CLAMP(row->priority, 0, G_MAXINT16)};
}

static gint32 running_task(const States *states, const StateRow *row, const char *stand_in) {
    if (!row->thread)
        return actors_stand_in(states->actors, stand_in)->index;
    return row->thread->idle ? SWITCH_TO_IDLE : row->thread->task->index;
}

/* The kernel ran for 4 to 14 ticks of the 24 MHz timer on an efficiency core, at idle priority. */
static gboolean is_wake(const StateRow *row) {
    static const gint64 durations_ns[] = {166, 167, 208, 209, 250, 291, 292, 333, 334, 375,
                                          416, 417, 458, 459, 500, 541, 542, 583, 584};
    enum { EFFICIENCY_CORES = 4 };
    if (!row->thread || row->thread->pid || row->priority || row->cpu >= EFFICIENCY_CORES)
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(durations_ns); i++)
        if (durations_ns[i] == interval_length(row->time))
            return TRUE;
    return FALSE;
}

void states_add_core(States *states, const StateRow *row) {
    add_to_total(states->totals, "cpu", row);
    CpuRun run = run_of(row, g_str_equal(row->state, "Idle") ? SWITCH_TO_IDLE : SWITCH_TO_UNKNOWN);
    if (g_str_equal(row->state, "Running")) {
        run.task = running_task(states, row, "unknown");
        run.tag = is_wake(row) ? RUN_WAKE : RUN_OTHER;
    } else if (g_str_equal(row->state, "Handling Interrupt")) {
        run.task = running_task(states, row, "interrupts");
        run.tag = RUN_INTERRUPT;
    }
    cpu_runs_add(states->cores, (int)row->cpu, run);
}

void states_add_thread(States *states, const StateRow *row) {
    add_to_total(states->totals, "thread", row);
    states->threads->extent = interval_hull(states->threads->extent, row->time);
    gboolean running = g_str_equal(row->state, "Running");
    if (row->cpu >= 0 && (running || g_str_equal(row->state, "Interrupted")))
        cpu_runs_add(states->threads, (int)row->cpu,
                     run_of(row, running_task(states, row, "unknown")));
    else if (running && !row->time.start_ns)
        states->placed_from_ns = MAX(states->placed_from_ns, row->time.end_ns);
    else if (running && !(row->thread && row->thread->idle))
        states->unplaced_ns = MIN(states->unplaced_ns + interval_length(row->time), TIME_LIMIT_NS);
}

/* An interrupt arms a core, and it stays armed for as long as wakes follow. */
static void save_wakes(const CpuRuns *cores) {
    for (guint cpu = 0; cpu < cores->cpus->len; cpu++) {
        g_auto(SpoolCursor) cursor = spool_cursor(cores->cpus->pdata[cpu]);
        gboolean armed = FALSE;
        const CpuRun *run = NULL;
        while ((run = spool_next(&cursor))) {
            if (run->tag != RUN_WAKE)
                armed = run->tag == RUN_INTERRUPT;
            else if (armed)
                source_add_idle_wake(cores->source, (int)cpu, run->ts_ns, run->dur_ns);
        }
    }
}

static gboolean already_scheduled(const Source *source) {
    const GPtrArray *sources = source->store->sources;
    for (guint i = 0; i < sources->len; i++) {
        const Source *other = sources->pdata[i];
        if (g_str_equal(other->format, source->format) && source_has_switches(other))
            return TRUE;
    }
    return FALSE;
}

static void schedule_threads(const States *states) {
    Source *source = states->actors->source;
    if (!states->threads->cpus->len) {
        source_add_issue(source, ISSUE_EMPTY,
                         "no row of thread-state has a thread running on a named core; export "
                         "cpu-state for the load");
        return;
    }
    cpu_runs_schedule(states->threads);
    if (states->placed_from_ns)
        source->complete_from_ns = states->placed_from_ns;
    if (states->unplaced_ns)
        source_add_issue(source, ISSUE_DATA_LOSS,
                         "threads ran for %g ms on no named core, which the load leaves out",
                         (double)states->unplaced_ns / NS_PER_MS);
}

void states_finish(States *states) {
    Source *source = states->actors->source;
    for (guint i = 0; i < states->totals->len; i++) {
        const Total *total = &g_array_index(states->totals, Total, i);
        source_add_state_total(source, total->subject, total->state, total->rows, total->dur_ns);
    }
    if (states->cores->cpus->len && source_has_switches(source)) {
        source_add_issue(source, ISSUE_UNSUPPORTED, "a second cpu-state table is left out");
    } else if (states->cores->cpus->len) {
        cpu_runs_schedule(states->cores);
        save_wakes(states->cores);
    } else if (interval_exists(states->threads->extent) && !already_scheduled(source)) {
        schedule_threads(states);
    }
}
