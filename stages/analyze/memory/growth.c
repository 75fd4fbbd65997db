#include "stages/analyze/memory/growth.h"

#include <math.h>

#include "stages/analyze/time/span_records.h"

/* The value that sorting would put at that place. Sorting for each process would cost too much. */
static double select_place(double *values, int count, int place) {
    for (int low = 0, high = count - 1; low < high;) {
        double pivot = values[place];
        int up = low;
        int down = high;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (pivot < values[down])
                down--;
            if (up > down)
                break;
            double moved = values[up];
            values[up++] = values[down];
            values[down--] = moved;
        }
        low = down < place ? up : low;
        high = place < up ? down : high;
    }
    return values[place];
}

double growth_of_points(const GrowthPoint *points, guint count) {
    enum { FEWEST_POINTS = 5 }; /* with four, one of them is in half of the pairs */
    if (count < FEWEST_POINTS ||
        points[count - 1].ts_ns - points[0].ts_ns < GROWTH_LEAST_SECONDS * NS_PER_S)
        return NAN;
    double slopes[GROWTH_MOST_POINTS * (GROWTH_MOST_POINTS - 1) / 2] = {0};
    int pairs = 0;
    for (guint i = 0; i < count; i++)
        for (guint j = i + 1; j < count; j++)
            slopes[pairs++] = (points[j].kib - points[i].kib) * 60 * NS_PER_S /
                              (double)(points[j].ts_ns - points[i].ts_ns);
    double upper = select_place(slopes, pairs, pairs / 2);
    return (upper + select_place(slopes, pairs, (pairs - 1) / 2)) / 2;
}

double growth_of_track(const Span *span, const Track *track) {
    GrowthPoint points[GROWTH_MOST_POINTS];
    guint count = 0;
    gint64 readings = 0;
    g_auto(SpoolCursor) counting = span_records(span, &track->samples);
    while (spool_next(&counting))
        readings++;
    gint64 wanted = MIN(readings, GROWTH_MOST_POINTS);
    gint64 taken = 0;
    g_auto(SpoolCursor) cursor = span_records(span, &track->samples);
    const TrackValue *reading = NULL;
    for (gint64 i = 0; (reading = spool_next(&cursor)); i++) {
        if (i * (wanted - 1) < taken * (readings - 1))
            continue;
        taken++;
        if (!isnan(reading->value) && (!count || reading->ts_ns > points[count - 1].ts_ns))
            points[count++] = (GrowthPoint){reading->ts_ns, reading->value};
    }
    return growth_of_points(points, count);
}
