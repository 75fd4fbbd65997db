#include "stages/parse/dumpsys/framestats.h"

#include "stages/parse/dumpsys/fields.h"

enum { FLAGS, INTENDED, COMPLETED, SYNC_START, DEADLINE, GPU_COMPLETED };
enum { MAX_COLUMNS = 64, RING_FRAMES = 120, FLAG_SKIPPED = 8, LONGEST_FRAME_S = 60 };

static const char *const names[FRAMESTATS_USED_COLUMNS] = {
    [FLAGS] = "Flags",          [INTENDED] = "IntendedVsync", [COMPLETED] = "FrameCompleted",
    [SYNC_START] = "SyncStart", [DEADLINE] = "FrameDeadline", [GPU_COMPLETED] = "GpuCompleted",
};

static Framestats table_of(Text header) {
    Text fields[MAX_COLUMNS];
    Framestats table = {.column_count = fields_split(header, fields, MAX_COLUMNS)};
    for (int used = 0; used < FRAMESTATS_USED_COLUMNS; used++) {
        int at = (int)MIN(table.column_count, MAX_COLUMNS) - 1;
        while (at >= 0 && !text_equal_any_case(fields[at], text_of(names[used])))
            at--;
        table.columns[used] = at;
    }
    return table;
}

gboolean framestats_is_header(Text line) {
    if (!text_has_key(line, TEXT("Flags")))
        return FALSE;
    Framestats table = table_of(line);
    return table.columns[INTENDED] >= 0 && table.columns[COMPLETED] >= 0;
}

void framestats_begin(DumpLog *log, Framestats *table, Text header, Ring *ring) {
    framestats_end(table);
    *table = table_of(header);
    table->ring = ring;
    dump_log_poll_frames(log, 0);
}

static gboolean read_values(const Framestats *table, Text line, gint64 *values) {
    Text fields[MAX_COLUMNS];
    if (fields_split(line, fields, MAX_COLUMNS) != table->column_count)
        return FALSE;
    for (int used = 0; used < FRAMESTATS_USED_COLUMNS; used++)
        if (table->columns[used] >= 0 && !text_to_int(fields[table->columns[used]], &values[used]))
            return FALSE;
    return TRUE;
}

/* A completion time can be 0, left over from an older frame, or absurdly late. */
static gboolean completes(gint64 intended_ns, gint64 completed_ns) {
    return completed_ns > intended_ns && completed_ns <= MAX_DUMP_TIME_NS &&
           completed_ns - intended_ns <= LONGEST_FRAME_S * NS_PER_S;
}

static FrameVerdict verdict_of(const gint64 *values) {
    if (values[DEADLINE] <= 0)
        return FRAME_UNJUDGED;
    int done = completes(values[INTENDED], values[GPU_COMPLETED]) ? GPU_COMPLETED : COMPLETED;
    return values[done] >= values[DEADLINE] ? FRAME_MISSED : FRAME_ON_TIME;
}

gboolean framestats_read_row(DumpLog *log, Framestats *table, Text line) {
    gint64 values[FRAMESTATS_USED_COLUMNS] = {0};
    table->rows++;
    if (!read_values(table, line, values)) {
        dump_log_damage(log,
                        "rows without a whole number in each column (a spreadsheet rounds them)");
        table->after_damage = TRUE;
        return FALSE;
    }
    if (values[FLAGS] & FLAG_SKIPPED || values[INTENDED] <= 0)
        return FALSE;
    if (!completes(values[INTENDED], values[COMPLETED])) {
        ring_add_unfinished(table->ring, values[INTENDED]);
        return FALSE;
    }
    ring_add(table->ring, values[INTENDED], values[SYNC_START],
             (Frame){values[COMPLETED], values[INTENDED], TRUE, verdict_of(values),
                     table->after_damage});
    table->after_damage = FALSE;
    dump_log_poll_frames(log, values[COMPLETED]);
    return TRUE;
}

void framestats_end(Framestats *table) {
    if (table->ring)
        ring_end_dump(table->ring, table->rows, table->rows >= RING_FRAMES);
    table->ring = NULL;
}
