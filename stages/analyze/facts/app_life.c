/* Whether a trace has the app, and for how long. */
#include <math.h>

#include "base/edit_distance.h"
#include "stages/analyze/facts/facts.h"
#include "stages/analyze/time/span.h"
#include "stages/store/model/memory.h"
#include "stages/store/model/thread_life.h"

typedef struct {
    ThreadId leader;  /* of the process that stands for the app, or THREAD_UNKNOWN */
    gboolean is_main; /* it is not one such as "APP:service" */
    Interval alive;
    gint64 last_ran_ns; /* of any thread of the app */
    const char *nearest;
    int nearest_edits;
} AppSearch;

static void weigh_name(AppSearch *search, const char *app, const char *name) {
    int edits = strstr(name, app) ? 0 : edit_distance(app, name);
    if (edits < search->nearest_edits) {
        search->nearest = name;
        search->nearest_edits = edits;
    }
}

static void weigh_thread(Analysis *analysis, const Span *span, const Task *task, ThreadId id,
                         AppSearch *search) {
    ProcessId process = store_thread(analysis->store, id)->process;
    if (process == PROCESS_NONE)
        return;
    const char *name = analysis_process_name(analysis, process);
    gboolean leads = g_array_index(analysis->store->processes, Process, process).pid == task->tid;
    if (!analysis_is_app(analysis, name)) {
        if (leads)
            weigh_name(search, analysis->options->app, name);
        return;
    }
    ThreadLife life = thread_life(task, id);
    search->last_ran_ns = MAX(search->last_ran_ns, life.last_ran_ns);
    gboolean is_main = g_str_equal(name, analysis->options->app);
    if (leads && (search->leader == THREAD_UNKNOWN || is_main > search->is_main ||
                  (is_main == search->is_main &&
                   span_kept_ns(span, interval_overlap(life.alive, span->whole)) >
                       span_kept_ns(span, interval_overlap(search->alive, span->whole))))) {
        search->leader = id;
        search->is_main = is_main;
        search->alive = life.alive;
    }
}

static double seconds_within(const Span *span, Interval interval) {
    return (double)span_kept_ns(span, interval_overlap(interval, span->whole)) / NS_PER_S;
}

/* Without sched_process_free, only the main thread's last switch tells of its death. */
static gint64 find_death(const Source *source, const Span *span, const AppSearch *search) {
    const Task *task =
        source_task((Source *)source, store_thread(source->store, search->leader)->tid);
    gint64 quiet_ns = span->whole.end_ns - thread_life(task, search->leader).last_ran_ns;
    if (search->alive.end_ns < TIME_LIMIT_NS || quiet_ns < span->duration_ns / 10)
        return search->alive.end_ns;
    return thread_exit_ns(source, search->leader);
}

/* The kill of the process that stands for the app, or of an earlier one in the span. */
static void add_kill(Analysis *analysis, const Source *source, const Span *span, AppSearch *search,
                     SourceFacts *facts) {
    for (guint i = 0; source->memory && i < source->memory->kills->len; i++) {
        const MemoryKill *kill = &g_array_index(source->memory->kills, MemoryKill, i);
        ProcessId victim =
            store_thread(source->store, task_thread_at(kill->victim, kill->ts_ns))->process;
        if (!g_str_equal(analysis_process_name(analysis, victim), analysis->options->app))
            continue;
        g_autofree char *how = g_strjoin(": ", kill->killer, kill->reason, NULL);
        facts->app_killed = g_intern_string(how);
        if (victim == store_thread(source->store, search->leader)->process ||
            span_keeps(span, kill->ts_ns)) {
            search->alive.end_ns = MIN(search->alive.end_ns, kill->ts_ns);
            return;
        }
    }
}

void facts_add_app(Analysis *analysis, const Source *source, SourceFacts *facts) {
    facts->app = facts->app_nearest = facts->app_killed = "";
    facts->app_lived = facts->app_died = facts->app_active = NAN;
    const Span *span = analysis_span(analysis, source);
    if (!analysis->options->app || !span->duration_ns)
        return;
    AppSearch search = {THREAD_UNKNOWN, FALSE, INTERVAL_NONE, -TIME_LIMIT_NS, "", G_MAXINT};
    for (guint i = 0; i < source->tasks->all->len; i++) {
        const Task *task = source->tasks->all->pdata[i];
        for (ThreadId id = task->first_thread; id <= task_thread_at(task, TIME_LIMIT_NS); id++)
            weigh_thread(analysis, span, task, id, &search);
    }
    if (search.leader == THREAD_UNKNOWN) {
        if (source_lists_processes(source)) {
            facts->app = analysis->options->app;
            facts->app_nearest = search.nearest;
        }
        return;
    }
    if (!interval_exists(source->scheduling) && !source_lists_processes(source))
        return;
    search.alive.end_ns = find_death(source, span, &search);
    add_kill(analysis, source, span, &search, facts);
    facts->app = analysis->options->app;
    facts->app_launched = search.alive.start_ns > -TIME_LIMIT_NS;
    facts->app_lived = seconds_within(span, search.alive);
    if (search.alive.end_ns < span->whole.end_ns)
        facts->app_died = (double)MAX(search.alive.end_ns - span->whole.start_ns, 0) / NS_PER_S;
    if (interval_exists(source->scheduling))
        facts->app_active = seconds_within(span, (Interval){-TIME_LIMIT_NS, search.last_ran_ns});
}
