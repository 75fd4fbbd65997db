/* dumpsys SurfaceFlinger --latency LAYER: the refresh period, then a row for each frame with the
 * desired present, the actual present and when the frame was ready.
 *
 * The rows are the 127 slots of the layer's own ring, with zeros in the unused. With
 * deprecate_frame_tracker they are its frames among the display's last 64, so however few they are,
 * older ones may be lost; there a present of 0 is a dropped buffer. */
#include "stages/parse/dumpsys/fields.h"
#include "stages/parse/dumpsys/log.h"

enum { ACTUAL_PRESENT = 1, COLUMNS = 3, OWN_RING_SLOTS = 127 };

typedef struct {
    Ring *ring;
    guint rows;
    gboolean starts_with_zeros;
} Latency;

/* From 500 Hz down to 10 Hz. */
static gboolean opens(Text line) {
    gint64 period_ns = 0;
    return text_to_int(line, &period_ns) && period_ns >= 2 * NS_PER_MS &&
           period_ns <= 100 * NS_PER_MS;
}

/* Digits and two tabs, as Android prints it. */
static gboolean is_row(Text line) {
    guint tabs = 0;
    for (size_t i = 0; i < line.size; i++) {
        if (line.at[i] == '\t' && i && line.at[i - 1] != '\t')
            tabs++;
        else if (!g_ascii_isdigit(line.at[i]))
            return FALSE;
    }
    return tabs == COLUMNS - 1;
}

static void end_rows(Latency *latency) {
    gboolean has_unused_slot = latency->starts_with_zeros && latency->rows >= OWN_RING_SLOTS;
    ring_end_dump(latency->ring, latency->rows, !has_unused_slot);
    *latency = (Latency){latency->ring};
}

static gboolean is_zeros(const Text *fields) {
    for (guint i = 0; i < COLUMNS; i++)
        if (!text_equal(fields[i], TEXT("0")))
            return FALSE;
    return TRUE;
}

static void end(G_GNUC_UNUSED DumpLog *log, gpointer state) {
    Latency *latency = state;
    if (latency->ring)
        end_rows(latency);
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
        end_rows(latency);
        return FALSE;
    }
    latency->starts_with_zeros |= latency->rows == 1 && is_zeros(fields);
    if (present_ns <= 0 || present_ns > MAX_DUMP_TIME_NS) /* unused, or its fence is pending */
        return FALSE;
    dump_log_poll_frames(log, present_ns);
    if (dump_log_is_before_recording(log))
        ring_start_after(latency->ring, present_ns);
    return ring_add(latency->ring, present_ns, 0, (Frame){present_ns});
}

const DumpKind latency_dump = {
    .opens = opens,
    .read = read_line,
    .is_row = is_row,
    .end = end,
    .state_size = sizeof(Latency),
    .why_empty = "SurfaceFlinger gave no frames: the layer's name is probably wrong, or it drew "
                 "nothing; take the name from `dumpsys SurfaceFlinger --list`, in quotes",
};
