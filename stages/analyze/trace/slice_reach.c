#include "stages/analyze/trace/slice_reach.h"

GArray *slice_reach_starts(const GArray *reaches, const Span *span) {
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(Interval));
    for (guint i = 0; i < reaches->len; i++) {
        const SliceReach *reach = &g_array_index(reaches, SliceReach, i);
        guint next = intervals_first_reaching(span->kept, reach->starts.start_ns);
        if (next < span->kept->len &&
            g_array_index(span->kept, Interval, next).start_ns <= reach->end_ns)
            g_array_append_vals(starts, &reach->starts, 1);
    }
    intervals_normalise(starts);
    return starts;
}
