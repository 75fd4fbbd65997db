#include "stages/analyze/trace/open_slices.h"

#include "stages/store/model/sched.h"
#include "stages/store/model/task_death.h"

enum { ENOUGH_FINISHED = 20, TIMES_THE_LONGEST = 10 };

typedef struct {
    gint64 finished;
    gint64 longest_ns;
    guint newest_open; /* from 1, in OpenSlices.open */
} Precedent;

struct OpenSlices {
    const Source *source;
    Precedent *precedents; /* by timer */
    GArray *open;          /* OpenSlice; its timer is NAME_NONE once it is known to be no hang */
};

OpenSlices *open_slices_new(const Source *source, guint timers) {
    OpenSlices *slices = g_new(OpenSlices, 1);
    *slices = (OpenSlices){source, g_new0(Precedent, timers),
                           g_array_new(FALSE, FALSE, sizeof(OpenSlice))};
    return slices;
}

void open_slices_free(OpenSlices *slices) {
    g_free(slices->precedents);
    g_array_unref(slices->open);
    g_free(slices);
}

void open_slices_see(OpenSlices *slices, const SliceTrack *track, const Slice *slice,
                     NameId timer) {
    Precedent *precedent = &slices->precedents[timer];
    if (precedent->newest_open) {
        /* The thread went on to the next of that name, so only the end is missing. */
        OpenSlice *earlier = &g_array_index(slices->open, OpenSlice, precedent->newest_open - 1);
        if (earlier->track == track)
            earlier->timer = NAME_NONE;
        precedent->newest_open = 0;
    }
    if (slice->dur_ns != SLICE_UNFINISHED) {
        precedent->finished++;
        precedent->longest_ns = MAX(precedent->longest_ns, slice->dur_ns);
        return;
    }
    OpenSlice open = {timer,
                      track,
                      slice_track_thread(track, slice->ts_ns),
                      {slice->ts_ns, source_span(slices->source).end_ns}};
    g_array_append_val(slices->open, open);
    precedent->newest_open = slices->open->len;
}

static gint64 last_loss_ns(const Source *source) {
    gint64 last_ns = -TIME_LIMIT_NS;
    for (guint cpu = 0; cpu < source->cpus->len; cpu++) {
        const CpuTimeline *timeline = source->cpus->pdata[cpu];
        for (guint i = 0; timeline && i < timeline->losses->len; i++)
            last_ns = MAX(last_ns, g_array_index(timeline->losses, Interval, i).end_ns);
    }
    return last_ns;
}

/* Its end can be among the lost events of its own track. A missing last end is the innermost's. */
static gboolean may_have_ended(const OpenSlices *slices, guint index) {
    const OpenSlice *open = &g_array_index(slices->open, OpenSlice, index);
    const SliceTrack *track = open->track;
    gboolean is_innermost = index + 1 == slices->open->len || open[1].track != track;
    return (track->has_loss && open->time.start_ns <= track->last_loss_ns) ||
           (track->may_lack_last_end && is_innermost);
}

GArray *open_slices_hangs(const Analysis *analysis, const OpenSlices *slices) {
    GArray *hangs = g_array_new(FALSE, FALSE, sizeof(OpenSlice));
    const Source *source = slices->source;
    /* Its end can be among lost events, or among those of a CPU that was not yet recorded. */
    gint64 sure_from_ns = MAX(last_loss_ns(source), source->complete_from_ns);
    for (guint i = 0; i < slices->open->len; i++) {
        const OpenSlice *open = &g_array_index(slices->open, OpenSlice, i);
        const Precedent *precedent = &slices->precedents[open->timer];
        if (open->timer == NAME_NONE || precedent->finished < ENOUGH_FINISHED ||
            open->time.start_ns < sure_from_ns || may_have_ended(slices, i))
            continue;
        gint64 awake_ns = analysis_awake_ns(analysis, source, open->time);
        if (awake_ns > NS_PER_S &&
            (double)awake_ns > TIMES_THE_LONGEST * (double)precedent->longest_ns &&
            !task_dies_after(source, open->track->task, open->time.start_ns))
            g_array_append_vals(hangs, open, 1);
    }
    return hangs;
}
