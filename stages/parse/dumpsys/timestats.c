/* dumpsys SurfaceFlinger --timestats -dump: KEY = VALUE lines and histograms, for the display and
 * then for each layer. The totals run from the last -clear. */
#include <math.h>

#include "stages/parse/damage.h"
#include "stages/parse/dumpsys/fields.h"
#include "stages/parse/dumpsys/log.h"
#include "stages/store/model/present_histograms.h"

enum { MAX_BUCKETS = 1024 };

typedef struct {
    int dump;
    gint64 since;
    gint64 refresh_hz; /* 0 before Android 12 */

    /* Of the layer being read. */
    char *layer;
    gint64 frames;
    gint64 judged;
    gint64 janky;
    gboolean histogram_is_next;
} Timestats;

static gboolean opens(Text line) {
    return text_has_key(line, TEXT("SurfaceFlinger TimeStats:"));
}

static void clear(gpointer state) {
    g_clear_pointer(&((Timestats *)state)->layer, g_free);
}

static void end_layer(DumpLog *log, gpointer state) {
    Timestats *stats = state;
    if (stats->layer && stats->frames)
        source_count_damage(log->source, ISSUE_TRUNCATED,
                            "layers that end before their present2present histogram", "line",
                            log->line.number);
    clear(stats);
    stats->histogram_is_next = FALSE;
}

/* SurfaceFlinger cuts a time to whole milliseconds, and rounds that up to a bucket, which makes
 * 60 fps read as 62.5. Presents fall on the display's ticks, so a tick in the bucket is its time.
 */
static double frame_time_ms(gint64 bucket_before, gint64 bucket, gint64 refresh_hz) {
    const double jitter_ms = 0.5;
    double middle_ms = (double)(bucket_before + bucket + 2) / 2;
    if (refresh_hz <= 0)
        return middle_ms;
    double ticks = round(middle_ms * (double)refresh_hz / 1000);
    double tick_ms = ticks * 1000 / (double)refresh_hz;
    return ticks > 0 &&
                   fabs(tick_ms - middle_ms) <= (double)(bucket - bucket_before) / 2 + jitter_ms
               ? tick_ms
               : middle_ms;
}

/* "0ms=0 1ms=12 ...". Returns the number of frames, or -1. */
static gint64 read_buckets(Text line, gint64 refresh_hz, GArray *buckets) {
    gint64 before = -1;
    gint64 total = 0;
    for (; line.size; line = text_strip(line, " \t,;\"")) {
        gint64 bucket = 0;
        gint64 frames = 0;
        if (!text_take_int(&line, &bucket) || !text_take_key(&line, TEXT("ms=")) ||
            !text_take_int(&line, &frames) || bucket <= before || bucket > G_MAXINT32 ||
            (guint64)frames > G_MAXINT32 || buckets->len == MAX_BUCKETS)
            return -1;
        /* Where empty buckets were left out, one of 34 ms or less is still 1 ms wide. */
        before = bucket <= 34 ? bucket - 1 : before;
        if (frames)
            g_array_append_vals(
                buckets, &(PresentBucket){frame_time_ms(before, bucket, refresh_hz), frames}, 1);
        before = bucket;
        total += frames;
    }
    return total;
}

static gboolean read_histogram(DumpLog *log, Timestats *stats, Text line) {
    g_autoptr(GArray) buckets = g_array_new(FALSE, FALSE, sizeof(PresentBucket));
    gint64 frames = read_buckets(line, stats->refresh_hz, buckets);
    /* The missing end of a histogram would hold its slowest frames. */
    gboolean is_whole = frames >= 0 && frames >= stats->frames;
    if (!is_whole)
        dump_log_damage(log, "histograms that cannot be read, or lack some of their frames");
    else if (frames)
        source_add_present_histogram(
            log->source, &(PresentHistogram){stats->dump, stats->since, text_of(stats->layer),
                                             stats->judged ? (double)stats->janky : NAN, buckets});
    clear(stats);
    stats->histogram_is_next = FALSE;
    return is_whole && frames;
}

static void read_value(DumpLog *log, Timestats *stats, Text key, Text value) {
    const struct {
        const char *key;
        gint64 *number;
    } numbers[] = {{"statsStart", &stats->since},
                   {"displayRefreshRate", &stats->refresh_hz},
                   {"totalFrames", &stats->frames},
                   {"totalTimelineFrames", &stats->judged},
                   {"jankyFrames", &stats->janky}};
    if (text_equal_any_case(key, TEXT("layerName"))) {
        end_layer(log, stats);
        stats->layer = text_to_utf8(value);
        stats->frames = stats->judged = stats->janky = 0;
    }
    for (guint i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (text_equal_any_case(key, text_of(numbers[i].key)) &&
            (!text_take_int(&value, numbers[i].number) || *numbers[i].number < 0)) {
            *numbers[i].number = 0;
            dump_log_damage(log, UNREADABLE_LINES);
        }
}

static gboolean read_line(DumpLog *log, gpointer state, Text line) {
    Timestats *stats = state;
    if (opens(line)) {
        end_layer(log, stats);
        *stats = (Timestats){.dump = stats->dump + 1};
    } else if (stats->histogram_is_next) {
        return read_histogram(log, stats, line);
    } else if (text_has_key(line, TEXT("present2present histogram"))) {
        stats->histogram_is_next = stats->layer != NULL;
    } else {
        Text key = text_strip(text_take_until(&line, '='), " \t,;\"");
        read_value(log, stats, key, text_strip(line, " \t,;\""));
    }
    return FALSE;
}

const DumpKind timestats_dump = {
    .opens = opens,
    .read = read_line,
    .end = end_layer,
    .state_size = sizeof(Timestats),
    .clear_state = clear,
    .why_empty = "timestats has no layer with frames: run `dumpsys SurfaceFlinger --timestats "
                 "-clear -enable` before the test, and `-dump` after it",
};
