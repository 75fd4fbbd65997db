#include "stages/analyze/trace/timer_tally.h"

#include <math.h>

#include "base/pile.h"
#include "stages/analyze/time/span.h"
#include "stages/analyze/trace/open_slices.h"
#include "stages/analyze/trace/running_clock.h"
#include "stages/analyze/trace/slice_reach.h"
#include "stages/store/model/timer_summaries.h"

typedef struct {
    Slice slice;
    Timer *timer;         /* NULL when another source has the name */
    gint64 ran_before_ns; /* the running clock at its start */
} Enclosing;

typedef struct {
    Analysis *analysis;
    TimerTally *tally;
    const TimerNames *names; /* every NameId here is one of these */
    Timer **totals;          /* by NameId */
    GHashTable *by_thread;   /* thread label and NameId -> Timer * */
    GPtrArray *holders;      /* Timer *: those that were met since all were spilled */
    size_t held_bytes;       /* at most, in those */

    /* The thread that is being walked. */
    const Source *source;
    double coverage;
    const StateLog *states; /* can be NULL */
    RunningClock clock;
    ThreadId thread;
    NameId label;    /* NAME_NONE between threads */
    Timer **current; /* by NameId */
    GArray *met;     /* NameId: those that are set in `current` */
    Pile stack;      /* Enclosing: the finished slices around the current one */
} Walk;

static void timer_free(gpointer data) {
    durations_clear(&((Timer *)data)->durations);
    g_free(data);
}

static Timer *add_timer(Walk *walk, GPtrArray *timers, NameId name, const char *thread) {
    Timer *timer = g_new(Timer, 1);
    *timer = (Timer){names_text(walk->names->names, name), thread, walk->source, walk->coverage};
    g_ptr_array_add(timers, timer);
    return timer;
}

/* NULL when another source has the name, or it is not wanted. */
static Timer *total_named(Walk *walk, NameId name) {
    if (name == NAME_NONE)
        return NULL;
    if (!walk->totals[name])
        walk->totals[name] = add_timer(walk, walk->tally->by_name, name, NULL);
    return walk->totals[name]->source == walk->source ? walk->totals[name] : NULL;
}

static Timer *current_named(Walk *walk, NameId name) {
    if (walk->current[name] || !total_named(walk, name))
        return walk->current[name];
    gint64 key = (gint64)walk->label << 32 | name;
    Timer *timer = g_hash_table_lookup(walk->by_thread, &key);
    if (!timer) {
        timer = add_timer(walk, walk->tally->by_thread, name,
                          names_text(walk->tally->threads, walk->label));
        g_hash_table_insert(walk->by_thread, g_memdup2(&key, sizeof key), timer);
    }
    g_array_append_val(walk->met, name);
    return walk->current[name] = timer;
}

static guint hash_key(gconstpointer key) {
    guint64 both = *(const guint64 *)key;
    return (guint)(both >> 32) * 2654435761U + (guint)both;
}

static void add_running(Walk *walk, const Enclosing *ended, Timer *parent) {
    gint64 end_ns = ended->slice.ts_ns + ended->slice.dur_ns;
    double ran_ns = (double)(running_clock_read(&walk->clock, end_ns) - ended->ran_before_ns);
    if (parent)
        parent->self_running_ns -= ran_ns;
    if (!ended->timer)
        return;
    ended->timer->self_running_ns += ran_ns;
    ended->timer->running_ns += ended->timer->open ? 0 : ran_ns;
}

/* Returns the slice's parent, or NULL. */
static const Enclosing *unwind(Walk *walk, const Slice *slice) {
    Pile *stack = &walk->stack;
    for (; stack->count; stack->count--) {
        const Enclosing *top = pile_top(stack, Enclosing);
        if (slice && slice_holds(&top->slice, slice))
            return top;
        if (top->timer)
            top->timer->open--;
        if (walk->states)
            add_running(walk, top, stack->count > 1 ? top[-1].timer : NULL);
    }
    return NULL;
}

/* A thread that lives briefly has few slices of a name, and a write for each would cost the most.
 */
enum { MOST_HELD_BYTES = 4 << 20, HOLDER_BYTES = 32 };

static void spill_holders(Walk *walk) {
    for (guint i = 0; i < walk->holders->len; i++)
        durations_spill(&((Timer *)walk->holders->pdata[i])->durations,
                        walk->analysis->store->scratch);
    g_ptr_array_set_size(walk->holders, 0);
    walk->held_bytes = 0;
}

static void leave_thread(Walk *walk) {
    unwind(walk, NULL);
    running_clock_clear(&walk->clock);
    for (guint i = 0; i < walk->met->len; i++) {
        Timer *timer = g_steal_pointer(&walk->current[g_array_index(walk->met, NameId, i)]);
        g_ptr_array_add(walk->holders, timer);
        walk->held_bytes += HOLDER_BYTES;
    }
    if (walk->held_bytes > MOST_HELD_BYTES)
        spill_holders(walk);
    g_array_set_size(walk->met, 0);
    walk->label = NAME_NONE;
}

/* A track with a name of its own goes by that, after its process's. */
static char *label_of(const Analysis *analysis, ThreadId thread, NameId track) {
    if (track == NAME_NONE)
        return analysis_thread_label(analysis, thread);
    const char *name = names_text(analysis->store->names, track);
    ProcessId process =
        thread == THREAD_UNKNOWN ? PROCESS_NONE : store_thread(analysis->store, thread)->process;
    return process == PROCESS_NONE
               ? g_strdup(name)
               : g_strconcat(analysis_process_name(analysis, process), "/", name, NULL);
}

static void enter_thread(Walk *walk, ThreadId thread, NameId track) {
    leave_thread(walk);
    g_autofree char *label = label_of(walk->analysis, thread, track);
    walk->thread = thread;
    walk->label = names_intern(walk->tally->threads, text_of(label));
}

/* A slice is not its parent's own time, whichever source its name counts in. */
static void nest(Walk *walk, const Slice *slice, Timer *timer, gint64 kept_ns) {
    const Enclosing *parent = unwind(walk, slice);
    gint64 ran_before_ns = walk->states ? running_clock_read(&walk->clock, slice->ts_ns) : 0;
    if (parent && parent->timer)
        parent->timer->self_ns -= (double)kept_ns;
    if (timer && !timer->open++)
        timer->total_ns += (double)kept_ns;
    Enclosing *inner = pile_add(&walk->stack, Enclosing);
    inner->slice = *slice;
    inner->timer = timer;
    inner->ran_before_ns = ran_before_ns;
}

static void add_slice(Walk *walk, const Span *span, const Slice *slice) {
    gint64 kept_ns = span_kept_ns(span, (Interval){slice->ts_ns, slice->ts_ns + slice->dur_ns});
    if (!kept_ns && (slice->dur_ns || !span_keeps(span, slice->ts_ns)))
        return;
    Timer *timer = current_named(walk, walk->names->of_slice[slice->name]);
    if (timer) {
        timer->count++;
        walk->held_bytes += 2 * sizeof kept_ns;
        timer->self_ns += (double)kept_ns;
        durations_add(&timer->durations, walk->analysis->store->scratch, kept_ns);
    }
    if (slice->depth != DEPTH_ASYNC)
        nest(walk, slice, timer, kept_ns);
    else if (timer)
        timer->total_ns += (double)kept_ns;
}

static void add_hangs(Walk *walk, const Span *span, const GArray *hangs) {
    for (guint i = 0; i < hangs->len; i++) {
        const OpenSlice *hang = &g_array_index(hangs, OpenSlice, i);
        double kept_ns = (double)span_kept_ns(span, hang->time);
        enter_thread(walk, hang->thread, NAME_NONE);
        Timer *timer = kept_ns > 0 ? current_named(walk, hang->timer) : NULL;
        if (timer)
            timer->hang_ns = MAX(timer->hang_ns, kept_ns);
    }
    leave_thread(walk);
}

/* What the first walk of a source learns from all its slices, and later phases need not read. */
typedef struct {
    GPtrArray *reaches; /* for each track, an array of SliceReach */
    GArray *hangs;      /* OpenSlice */
} Survey;

static void survey_free(Survey *survey) {
    g_ptr_array_unref(survey->reaches);
    g_array_unref(survey->hangs);
    g_free(survey);
}

DEFINE_CACHE(Survey, cached_survey, survey_free)

static inline void visit(Walk *walk, const Span *span, const SliceTrack *track,
                         const Slice *slice) {
    if (slice->dur_ns == SLICE_UNFINISHED || slice->depth == DEPTH_INSTANT)
        return;
    ThreadId thread = slice_track_thread(track, slice->ts_ns);
    if (walk->label == NAME_NONE || thread != walk->thread) {
        enter_thread(walk, thread, track->name);
        gboolean is_own =
            walk->states && track->kind == SLICE_TRACK_THREAD && track->name == NAME_NONE;
        walk->clock = running_clock_start(span, is_own ? state_log_of(walk->states, thread) : NULL);
    }
    add_slice(walk, span, slice);
}

static Survey *walk_all(Walk *walk, const Span *span) {
    Survey *survey = g_new(Survey, 1);
    survey->reaches = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(OpenSlices) open = open_slices_new(walk->source, names_bound(walk->names->names));
    for (guint i = 0; i < walk->source->slice_tracks->len; i++) {
        const SliceTrack *track = walk->source->slice_tracks->pdata[i];
        GArray *reaches = g_array_new(FALSE, FALSE, sizeof(SliceReach));
        g_ptr_array_add(survey->reaches, reaches);
        g_auto(SpoolCursor) cursor = spool_cursor(&track->slices);
        for (const Slice *slice; (slice = spool_next(&cursor));) {
            if (slice->depth >= 0 && track->name == NAME_NONE)
                open_slices_see(open, track, slice, walk->names->of_slice[slice->name]);
            slice_reach_see(reaches, slice);
            visit(walk, span, track, slice);
        }
        leave_thread(walk);
    }
    survey->hangs = open_slices_hangs(walk->analysis, open);
    return survey;
}

static void walk_near_span(Walk *walk, const Span *span, const Survey *survey) {
    for (guint i = 0; i < walk->source->slice_tracks->len; i++) {
        const SliceTrack *track = walk->source->slice_tracks->pdata[i];
        g_autoptr(GArray) starts = slice_reach_starts(survey->reaches->pdata[i], span);
        g_auto(SpoolCursor) cursor = spool_cursor_within(&track->slices, starts);
        for (const Slice *slice; (slice = spool_next(&cursor));)
            visit(walk, span, track, slice);
        leave_thread(walk);
    }
}

static void add_slices(Walk *walk) {
    const Span *span = analysis_span(walk->analysis, walk->source);
    walk->coverage = analysis_recorded_share(walk->analysis, walk->source);
    if (walk->source->slice_tracks->len) {
        walk->states =
            walk->tally->knows_running ? state_log_get(walk->analysis, walk->source) : NULL;
        walk->tally->knows_running = walk->states != NULL;
    }
    Cache *cache = walk->analysis->cache;
    CacheKey key = {walk->names, walk->source->id};
    const Survey *survey = cached_survey_find(cache, key);
    if (survey)
        walk_near_span(walk, span, survey);
    else
        survey = cached_survey_keep(cache, key, walk_all(walk, span));
    add_hangs(walk, span, survey->hangs);
}

static void finish_timer(Timer *timer, Scratch *scratch) {
    gint64 percentiles_ns[DURATION_PERCENTILES] = {0};
    if (timer->count)
        durations_percentiles(&timer->durations, scratch, percentiles_ns);
    for (int i = 0; i < DURATION_PERCENTILES; i++)
        timer->percentiles_ns[i] = timer->count ? (double)percentiles_ns[i] : NAN;
    timer->longest_ns = MAX((double)timer->durations.longest_ns, timer->hang_ns);
    if (!timer->count)
        timer->total_ns = timer->self_ns = NAN;
    durations_clear(&timer->durations);
}

static void add_up_threads(Walk *walk) {
    Store *store = walk->analysis->store;
    for (guint i = 0; i < walk->tally->by_thread->len; i++) {
        Timer *timer = walk->tally->by_thread->pdata[i];
        Timer *total = walk->totals[names_find(walk->names->names, text_of(timer->name))];
        timer->self_ns = MAX(timer->self_ns, 0);
        if (timer->count)
            total->only_thread = total->count ? NULL : timer->thread;
        total->count += timer->count;
        total->total_ns += timer->total_ns;
        total->self_ns += timer->self_ns;
        total->running_ns += timer->running_ns;
        total->self_running_ns += MAX(timer->self_running_ns, 0);
        if (timer->count)
            durations_include(&total->durations, store->scratch, &timer->durations);
        if (timer->hang_ns > total->hang_ns) {
            total->hang_ns = timer->hang_ns;
            total->hung_thread = timer->thread;
        }
        finish_timer(timer, store->scratch);
    }
    g_ptr_array_foreach(walk->tally->by_name, (GFunc)finish_timer, store->scratch);
}

static void add_summaries(Walk *walk) {
    g_autoptr(GArray) summaries = source_timer_summaries(walk->source);
    walk->tally->knows_running &= !summaries->len;
    if (summaries->len)
        analysis_report_untrimmed(walk->analysis, walk->source, "a table of timer statistics");
    for (guint i = 0; i < summaries->len; i++) {
        const TimerSummary *given = &g_array_index(summaries, TimerSummary, i);
        Timer *timer = total_named(walk, walk->names->of_slice[given->name]);
        if (timer)
            *timer = (Timer){.name = timer->name,
                             .source = timer->source,
                             .coverage = 1,
                             .count = given->count,
                             .total_ns = given->total_ns,
                             .self_ns = given->self_ns,
                             .percentiles_ns = {given->median_ns, NAN, NAN},
                             .longest_ns = given->longest_ns};
    }
}

TimerTally *timer_tally_new(Analysis *analysis, const TimerNames *names) {
    TimerTally *tally = g_new(TimerTally, 1);
    *tally = (TimerTally){g_ptr_array_new_with_free_func(timer_free),
                          g_ptr_array_new_with_free_func(timer_free), names_new(),
                          !analysis->phase->name};
    g_autofree Timer **totals = g_new0(Timer *, names_bound(names->names));
    g_autofree Timer **current = g_new0(Timer *, names_bound(names->names));
    g_autoptr(GHashTable) by_thread = g_hash_table_new_full(hash_key, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) met = g_array_new(FALSE, FALSE, sizeof(NameId));
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    Walk walk = {
        analysis,           tally,     names, totals, by_thread, holders, .thread = THREAD_UNKNOWN,
        .current = current, .met = met};
    for (guint i = 0; (walk.source = analysis_source(analysis, i)); i++)
        add_slices(&walk);
    pile_clear(&walk.stack);
    add_up_threads(&walk);
    for (guint i = 0; (walk.source = analysis_source(analysis, i)); i++)
        add_summaries(&walk);
    return tally;
}

void timer_tally_free(TimerTally *tally) {
    if (!tally)
        return;
    g_ptr_array_unref(tally->by_name);
    g_ptr_array_unref(tally->by_thread);
    names_free(tally->threads);
    g_free(tally);
}
