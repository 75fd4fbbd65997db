#include "stages/analyze/time/span.h"

#include "stages/analyze/time/markers.h"
#include "stages/store/model/sched.h"

DEFINE_CACHE(GArray, cached_kept, g_array_unref)
DEFINE_CACHE(Span, cached_span, span_free)

static GArray *new_intervals(void) {
    return g_array_new(FALSE, FALSE, sizeof(Interval));
}

static void add_if_exists(GArray *intervals, Interval interval) {
    if (interval_exists(interval))
        g_array_append_val(intervals, interval);
}

static gboolean recorded_together(const Source *a, const Source *b) {
    return a == b ||
           (sources_share_clock(a, b) && interval_exists(interval_overlap(a->extent, b->extent)));
}

static gint64 origin_of(const Analysis *analysis, const Source *source) {
    gint64 origin_ns = TIME_LIMIT_NS;
    const Source *other = NULL;
    for (guint i = 0; (other = analysis_source(analysis, i)); i++)
        if (recorded_together(source, other))
            origin_ns = MIN(origin_ns, source_span(other).start_ns);
    return origin_ns;
}

/* `from` and `to` count from `origin_ns`. */
static Interval cut_ends(const Trim *trim, Interval interval, gint64 origin_ns) {
    if (interval_length(interval) < trim->start_ns + trim->end_ns)
        return INTERVAL_NONE;
    return interval_overlap(
        (Interval){interval.start_ns + trim->start_ns, interval.end_ns - trim->end_ns},
        (Interval){origin_ns + trim->from_ns,
                   trim->to_ns ? origin_ns + trim->to_ns : TIME_LIMIT_NS});
}

/* Such as a single dump, taken after the run: there is nothing in it to trim. */
static gboolean is_snapshot(const Source *source) {
    return interval_exists(source->extent) && !interval_length(source->extent) &&
           !source->events->len;
}

static GArray *find_kept(Analysis *analysis, const Source *source) {
    const Trim *trim = &analysis->phase->trim;
    GArray *kept = new_intervals();
    if (!trim_is_set(trim) || (is_snapshot(source) && !analysis->phase->name)) {
        add_if_exists(kept, INTERVAL_ALL);
        return kept;
    }
    if (!trim->marker) {
        if (!is_snapshot(source))
            add_if_exists(kept, cut_ends(trim, source_span(source), origin_of(analysis, source)));
        return kept;
    }
    const GArray *marked = analysis_marked_time(analysis, source);
    for (guint i = 0; marked && i < marked->len; i++) {
        Interval stretch = g_array_index(marked, Interval, i);
        add_if_exists(kept, cut_ends(trim, stretch, stretch.start_ns));
    }
    return kept;
}

static GArray *kept_by_trim(Analysis *analysis, const Source *source) {
    Cache *cache = analysis->phase->cache;
    CacheKey key = {source};
    GArray *kept = cached_kept_find(cache, key);
    return g_array_ref(kept ? kept : cached_kept_keep(cache, key, find_kept(analysis, source)));
}

static void add_part(Span *span, Interval part) {
    if (interval_length(part) > 0) {
        g_array_append_val(span->parts, part);
        span->counted_ns += interval_length(part);
    }
}

static void add_awake_parts(Span *span, Interval rest, const GArray *suspends) {
    for (guint i = intervals_first_reaching(suspends, rest.start_ns); i < suspends->len; i++) {
        Interval suspend = g_array_index(suspends, Interval, i);
        if (suspend.start_ns >= rest.end_ns)
            break;
        add_part(span, (Interval){rest.start_ns, suspend.start_ns});
        rest.start_ns = suspend.end_ns;
    }
    add_part(span, rest);
}

/* A sampler sees no suspend events, so it borrows those of a trace beside it. */
static const GArray *suspends_of(const Analysis *analysis, const Source *source) {
    const Source *other = NULL;
    for (guint i = 0; !source->suspends->len && (other = analysis_source(analysis, i)); i++)
        if (other->suspends->len && recorded_together(source, other))
            return other->suspends;
    return source->suspends;
}

Span *analysis_span_over(Analysis *analysis, const Source *source, Interval extent) {
    Span *span = g_new(Span, 1);
    *span = (Span){.source = source,
                   .whole = INTERVAL_NONE,
                   .kept = kept_by_trim(analysis, source),
                   .parts = new_intervals(),
                   .origin_ns = origin_of(analysis, source)};
    const GArray *suspends = suspends_of(analysis, source);
    for (guint i = intervals_first_reaching(span->kept, extent.start_ns); i < span->kept->len;
         i++) {
        Interval piece = interval_overlap(extent, g_array_index(span->kept, Interval, i));
        if (!interval_exists(piece))
            break;
        span->whole = interval_hull(span->whole, piece);
        span->duration_ns += interval_length(piece);
        span->stretches += interval_length(piece) > 0;
        add_awake_parts(span, piece, suspends);
    }
    return span;
}

const Span *analysis_span(Analysis *analysis, const Source *source) {
    Cache *cache = analysis->phase->cache;
    CacheKey key = {source};
    const Span *span = cached_span_find(cache, key);
    return span ? span
                : cached_span_keep(cache, key,
                                   analysis_span_over(analysis, source, source_span(source)));
}

const Source *analysis_timing_source(Analysis *analysis) {
    const Source *best = NULL;
    gint64 best_ns = 0;
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++) {
        gint64 duration_ns = analysis_span(analysis, source)->duration_ns;
        int advantage =
            best ? interval_exists(source->scheduling) - interval_exists(best->scheduling) : 0;
        if (duration_ns && (advantage > 0 || (advantage == 0 && duration_ns > best_ns))) {
            best = source;
            best_ns = duration_ns;
        }
    }
    return best;
}

void span_free(Span *span) {
    if (!span)
        return;
    g_array_unref(span->kept);
    g_array_unref(span->parts);
    g_free(span);
}

gboolean span_keeps(const Span *span, gint64 ts_ns) {
    guint i = intervals_first_reaching(span->kept, ts_ns);
    return i < span->kept->len && g_array_index(span->kept, Interval, i).start_ns <= ts_ns;
}

static gint64 overlap_ns(const GArray *intervals, Interval interval) {
    if (intervals->len == 1)
        return interval_length(interval_overlap(g_array_index(intervals, Interval, 0), interval));
    gint64 sum_ns = 0;
    for (guint i = intervals_first_reaching(intervals, interval.start_ns); i < intervals->len;
         i++) {
        Interval next = g_array_index(intervals, Interval, i);
        if (next.start_ns > interval.end_ns)
            break;
        sum_ns += interval_length(interval_overlap(next, interval));
    }
    return sum_ns;
}

gint64 span_kept_ns(const Span *span, Interval interval) {
    return overlap_ns(span->kept, interval);
}

gint64 span_counted_ns(const Span *span, Interval interval) {
    return overlap_ns(span->parts, interval);
}

gint64 analysis_awake_ns(const Analysis *analysis, const Source *source, Interval interval) {
    return interval_length(interval) - overlap_ns(suspends_of(analysis, source), interval);
}

double analysis_recorded_share(Analysis *analysis, const Source *source) {
    const Span *span = analysis_span(analysis, source);
    double lost_ns = 0;
    for (guint cpu = 0; cpu < source->cpus->len; cpu++) {
        const CpuTimeline *timeline = source->cpus->pdata[cpu];
        for (guint i = 0; timeline && i < timeline->losses->len; i++)
            lost_ns += (double)span_counted_ns(span, g_array_index(timeline->losses, Interval, i));
    }
    double all_ns = (double)span->counted_ns * MAX(source->cpu_count, (int)source->cpus->len);
    return lost_ns > 0 ? 1 - lost_ns / all_ns : 1;
}

void analysis_report_trim(Analysis *analysis) {
    const Trim *trim = &analysis->phase->trim;
    g_autofree char *described = trim_describe(trim);
    const Source *source = NULL;
    for (guint i = 0; trim_is_set(trim) && (source = analysis_source(analysis, i)); i++) {
        if (!interval_exists(source->extent) || is_snapshot(source) ||
            analysis_span(analysis, source)->duration_ns)
            continue;
        if (trim->marker && !analysis_marked_time(analysis, source))
            source_add_issue(source, ISSUE_EMPTY,
                             "the trim (%s) matches no finished slice on this capture's clock, so "
                             "it has no data",
                             described);
        else
            source_add_issue(source, ISSUE_EMPTY,
                             "the trim (%s) leaves nothing of the %g s captured", described,
                             (double)interval_length(source_span(source)) / NS_PER_S);
    }
}
