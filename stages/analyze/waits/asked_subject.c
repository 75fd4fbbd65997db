#include "stages/analyze/waits/asked_subject.h"

#include "stages/analyze/cpu/load_grid.h"
#include "stages/analyze/time/span.h"
#include "stages/analyze/trace/timer_names.h"
#include "stages/analyze/waits/subject.h"
#include "stages/store/model/slices.h"

typedef struct {
    Analysis *analysis;
    const AskedSubject *asked;
    const Source *source;
    Waits *waits;
    Interval window;

    /* The best so far. */
    ThreadId thread;
    Interval stretch;
    char *subject;
} Search;

static gboolean find_window(Search *search, GError **error) {
    const AskedSubject *asked = search->asked;
    Interval span = source_span(search->source);
    gint64 origin_ns = analysis_span(search->analysis, search->source)->origin_ns;
    gint64 length_ns = span.end_ns - origin_ns;
    gint64 zero_ns = asked->from_ns > length_ns && asked->from_ns >= origin_ns ? 0 : origin_ns;
    search->window = asked->slice ? INTERVAL_ALL : span;
    if (asked->from_ns != ASKED_NO_TIME)
        search->window.start_ns = zero_ns + asked->from_ns;
    if (asked->to_ns != ASKED_NO_TIME)
        search->window.end_ns = zero_ns + asked->to_ns;
    return interval_length(interval_overlap(search->window, span)) > 0 ||
           FAIL(error, ERROR_USAGE,
                "that time is outside the capture, which lasts %.3f s from %.6f s on its clock",
                (double)length_ns / NS_PER_S, (double)origin_ns / NS_PER_S);
}

static gboolean is_named(const Analysis *analysis, ThreadId id, const char *pattern) {
    const Thread *thread = store_thread(analysis->store, id);
    gint64 pid = g_array_index(analysis->store->processes, Process, thread->process).pid;
    g_autofree char *scope = thread_scope(analysis, id);
    g_autofree char *tid = g_strdup_printf("%" G_GINT64_FORMAT, thread->tid);
    return g_str_equal(pattern, tid) || g_pattern_match_simple(pattern, scope) ||
           g_pattern_match_simple(pattern, store_thread_name(analysis->store, id)) ||
           (thread->tid == pid &&
            g_pattern_match_simple(pattern, analysis_process_name(analysis, thread->process)));
}

static gboolean allows_thread(const Search *search, ThreadId id) {
    const Analysis *analysis = search->analysis;
    const char *process =
        analysis_process_name(analysis, store_thread(analysis->store, id)->process);
    return (!analysis->options->app || analysis_is_app(analysis, process)) &&
           (!search->asked->thread || is_named(analysis, id, search->asked->thread));
}

/* Of several threads of that name, the one that ran the most. */
static void find_thread(Search *search) {
    gint64 most_ns = -1;
    guint matches = 0;
    for (guint i = 0; i < search->source->tasks->all->len; i++) {
        const Task *task = search->source->tasks->all->pdata[i];
        ThreadId last = task_thread_at(task, TIME_LIMIT_NS);
        for (ThreadId id = task->first_thread; id <= last; id++) {
            if (id <= THREAD_IDLE || !allows_thread(search, id))
                continue;
            matches++;
            gint64 ns =
                thread_state_times(search->waits, id, search->window).ns[THREAD_STATE_RUNNING];
            search->thread = ns > most_ns ? id : search->thread;
            most_ns = MAX(most_ns, ns);
        }
    }
    search->stretch = search->window;
    const char *label = waits_label(search->waits, search->thread);
    if (matches)
        search->subject =
            matches == 1 ? g_strdup(label)
                         : g_strdup_printf("%s (the busiest of %u that match)", label, matches);
}

/* By NameId: whether the pattern matches that name, with or without its ids. */
static gboolean *match_slice_names(Analysis *analysis, const char *pattern) {
    const Names *names = analysis->store->names;
    const TimerNames *timers = timer_names_get(analysis);
    gboolean *matches = g_new0(gboolean, names_bound(names));
    for (NameId id = 1; id < names_bound(names); id++)
        matches[id] =
            g_pattern_match_simple(pattern, names_text(names, id)) ||
            g_pattern_match_simple(pattern, timer_names_text(timers, timers->of_slice[id]));
    return matches;
}

/* A process's asynchronous slice stands for that time of its main thread. */
static void find_slice(Search *search) {
    g_autofree gboolean *matches = match_slice_names(search->analysis, search->asked->slice);
    NameId name = NAME_NONE;
    for (guint i = 0; i < search->source->slice_tracks->len; i++) {
        const SliceTrack *track = search->source->slice_tracks->pdata[i];
        g_auto(SpoolCursor) cursor = spool_cursor(track->task ? &track->slices : NULL);
        for (const Slice *slice; (slice = spool_next(&cursor));) {
            Interval time = {slice->ts_ns, slice->ts_ns + slice->dur_ns};
            ThreadId thread = slice_track_thread(track, slice->ts_ns);
            if (!matches[slice->name] || slice->dur_ns <= interval_length(search->stretch) ||
                !interval_length(interval_overlap(time, search->window)) ||
                !allows_thread(search, thread))
                continue;
            search->thread = thread;
            search->stretch = time;
            name = slice->name;
        }
    }
    if (name != NAME_NONE)
        search->subject = g_strdup_printf("%s on %s", waits_name(search->waits, name),
                                          waits_label(search->waits, search->thread));
}

gboolean analysis_add_asked_subject(Analysis *analysis, const AskedSubject *asked, GError **error) {
    const Source *source = scheduler_source(analysis, NULL);
    Search search = {analysis, asked, source, waits_get(analysis, source),
                     .stretch = INTERVAL_NONE};
    if (!search.waits)
        return FAIL(error, ERROR_EMPTY, "the capture has no thread states; " WAITS_ADVICE);
    if (!find_window(&search, error))
        return FALSE;
    (asked->slice ? find_slice : find_thread)(&search);
    g_autofree char *subject = search.subject;
    const char *app = analysis->options->app;
    if (!subject)
        return FAIL(error, ERROR_USAGE,
                    "no %s%s%s matches \"%s\"%s; `sppipe query` lists them in %s",
                    asked->slice ? "finished slice" : "thread", app ? " of " : "", app ? app : "",
                    asked->slice ? asked->slice : asked->thread,
                    asked->slice && (asked->thread || asked->from_ns != ASKED_NO_TIME ||
                                     asked->to_ns != ASKED_NO_TIME)
                        ? " there"
                        : "",
                    asked->slice ? "timers" : "thread_load");
    g_autoptr(GArray) path = critical_path(search.waits, search.thread, search.stretch);
    analysis_add_subject(analysis, source, subject, path, NULL);
    return TRUE;
}
