#include "base/interval.h"

#include "base/order.h"

void intervals_normalise(GArray *intervals) {
    g_array_sort(intervals, order_leading_int64);
    Interval *all = (Interval *)intervals->data;
    guint kept = 0;
    for (guint i = 0; i < intervals->len; i++) {
        if (kept && all[i].start_ns <= all[kept - 1].end_ns)
            all[kept - 1] = interval_hull(all[kept - 1], all[i]);
        else
            all[kept++] = all[i];
    }
    g_array_set_size(intervals, kept);
}

guint intervals_first_reaching(const GArray *intervals, gint64 ts_ns) {
    guint low = 0;
    guint high = intervals->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(intervals, Interval, middle).end_ns < ts_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
