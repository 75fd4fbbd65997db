/* dumpsys SurfaceFlinger --latency LAYER: the refresh period, then a row for each slot of the
 * layer's ring with the desired present, the actual present and when the frame was ready. */
#include "stages/parse/dumpsys/fields.h"
#include "stages/parse/dumpsys/log.h"

enum { ACTUAL_PRESENT = 1, COLUMNS = 3 };

typedef struct {
    Ring *ring;
    guint rows;
    gboolean has_unused_slot;
} Latency;

/* From 500 Hz down to 10 Hz. */
static gboolean opens(Text line) {
    gint64 period_ns = 0;
    return text_to_int(line, &period_ns) && period_ns >= 2 * NS_PER_MS &&
           period_ns <= 100 * NS_PER_MS;
}

static void end(G_GNUC_UNUSED DumpLog *log, gpointer state) {
    Latency *latency = state;
    if (latency->ring)
        ring_end_dump(latency->ring, latency->rows, !latency->has_unused_slot);
    *latency = (Latency){0};
}

static gboolean read_line(DumpLog *log, gpointer state, Text line) {
    Latency *latency = state;
    if (opens(line)) {
        end(log, latency);
        latency->ring = rings_find(log->rings, FRAMES_LATENCY,
                                   log->subject ? log->subject : "SurfaceFlinger", "", 0, "");
        dump_log_poll_frames(log, 0);
        return FALSE;
    }
    if (!g_ascii_isdigit(*line.at))
        return FALSE;
    Text fields[COLUMNS];
    gint64 present_ns = 0;
    latency->rows++;
    if (fields_split(line, fields, COLUMNS) != COLUMNS ||
        !text_to_int(fields[ACTUAL_PRESENT], &present_ns)) {
        dump_log_damage(log, "rows that are not three whole numbers (a spreadsheet rounds them)");
        /* Its frame is lost, so the rows around it are not neighbours. */
        ring_end_dump(latency->ring, latency->rows, !latency->has_unused_slot);
        latency->rows = 0;
        latency->has_unused_slot = FALSE;
        return FALSE;
    }
    latency->has_unused_slot |= present_ns == 0;
    if (present_ns <= 0 || present_ns > MAX_DUMP_TIME_NS) /* unused, or its fence is pending */
        return FALSE;
    ring_add(latency->ring, present_ns, 0, (Frame){present_ns});
    dump_log_poll_frames(log, present_ns);
    return TRUE;
}

const DumpKind latency_dump = {
    .opens = opens,
    .read = read_line,
    .end = end,
    .state_size = sizeof(Latency),
    .why_empty = "SurfaceFlinger gave no frames: the layer's name is probably wrong, or it drew "
                 "nothing; take the name from `dumpsys SurfaceFlinger --list`, in quotes",
};
