/* Snapdragon Profiler's trace export. A row with one time is a counter's sample; one with two is a
 * slice, or on a "Sched CPU n" track what that CPU ran. */
#include "base/order.h"
#include "stages/parse/input/scan.h"
#include "stages/parse/snapdragon/readings.h"
#include "stages/store/model/cpu_runs.h"
#include "stages/store/model/slices.h"

/* Above Linux's highest tid: for tracks and threads that have only a name. */
#define FIRST_MADE_UP_TID (G_GINT64_CONSTANT(1) << 32)

enum { GROUP, PID, TID, TRACK, BLOCK, START, END, VALUE };

static const CsvColumn columns[] = {
    {"Group", .optional = TRUE, .text = TRUE},
    {"Process ID", .optional = TRUE},
    {"Thread ID", .optional = TRUE},
    {"Track", .text = TRUE},
    {"Block Name", .text = TRUE},
    {"TimestampStart"},
    {"TimestampEnd"},
    {"Value"},
    {0},
};

typedef struct {
    Task *task;
    Slice slice;
} Block;

typedef struct {
    Source *source;
    const CsvReader *csv;
    Readings *readings;
    CpuRuns *runs;
    GArray *blocks;
} Export;

static Probe probe(Text start) {
    g_autoptr(CsvReader) csv = csv_reader_probe(start, columns);
    return csv && csv_reader_is_table(csv, TRACK) ? PROBE_LIKELY : PROBE_NO;
}

/* -1 when the cell holds none. */
static gint64 read_id(Text cell) {
    guint64 hex = 0;
    gint64 id = 0;
    if (text_take(&cell, TEXT("0x")))
        return text_take_hex(&cell, &hex) && hex <= G_MAXINT32 ? (gint64)hex : -1;
    return text_to_int(cell, &id) && id >= 0 && id <= G_MAXINT32 ? id : -1;
}

static Task *find_task(const Export *export, gint64 tid, Text name, gint64 ts_ns) {
    Source *source = export->source;
    Task *task = source_task(
        source, tid > 0 ? tid : FIRST_MADE_UP_TID + names_intern(source->store->names, name));
    task_saw_name(source, task, ts_ns, name);
    gint64 pid = read_id(csv_reader_field(export->csv, PID));
    if (pid > 0)
        task_saw_process(source, task, ts_ns, pid);
    return task;
}

/* A thread's track is "name-tid". */
static Task *task_of_track(const Export *export, Text track, gint64 ts_ns) {
    const char *dash = text_find_last(track, '-');
    gint64 tid = dash ? read_id(text_between(dash + 1, text_end(track))) : -1;
    return find_task(export, tid, tid > 0 ? text_between(track.at, dash) : track, ts_ns);
}

static void add_block(const Export *export, Text track, Interval time) {
    Text name = csv_reader_field(export->csv, BLOCK);
    Text rest = track;
    gint64 cpu = text_take(&rest, TEXT("Sched CPU ")) ? read_id(rest) : -1;
    if (cpu >= MAX_CPUS) {
        damage_past_cpu_limit(export->source, "line", export->csv->line);
        return;
    }
    if (cpu >= 0) {
        gboolean idle = text_starts(name, TEXT("swapper")) || text_starts(name, TEXT("<idle>"));
        gint64 tid = read_id(csv_reader_field(export->csv, TID));
        gint32 task = idle ? SWITCH_TO_IDLE : find_task(export, tid, name, time.start_ns)->index;
        cpu_runs_add(export->runs, (int)cpu, (CpuRun){time.start_ns, interval_length(time), task});
        return;
    }
    Block block = {task_of_track(export, track, time.start_ns),
                   {time.start_ns, interval_length(time),
                    names_intern(export->source->store->names, name.size ? name : track)}};
    g_array_append_val(export->blocks, block);
}

static void add_sample(const Export *export, Text track, gint64 ts_ns) {
    const CsvReader *csv = export->csv;
    const char *suffix = text_find(track, TEXT(" - CounterValue"));
    Text pid = csv_reader_field(csv, PID);
    Reading *reading = readings_find(export->readings, read_id(pid) > 0 ? pid : TEXT(""),
                                     csv_reader_field(csv, GROUP),
                                     suffix ? text_between(track.at, suffix) : track);
    readings_add(export->readings, reading, ts_ns, csv, csv_reader_field(csv, VALUE));
}

static gboolean add_row(const Export *export) {
    const CsvReader *csv = export->csv;
    Text track = csv_reader_field(csv, TRACK);
    Text start = csv_reader_field(csv, START);
    Text end = csv_reader_field(csv, END);
    Interval time;
    if (csv->unclosed || !track.size ||
        !snapdragon_time(csv, start.size ? start : end, &time.start_ns) ||
        !snapdragon_time(csv, end.size ? end : start, &time.end_ns) || !interval_exists(time))
        return FALSE;
    if (start.size && end.size)
        add_block(export, track, time);
    else if (csv->cut && !csv_reader_field(csv, VALUE).size)
        return FALSE;
    else
        add_sample(export, track, time.start_ns);
    return TRUE;
}

static int parents_first(gconstpointer a, gconstpointer b) {
    const Block *first = a;
    const Block *second = b;
    if (first->task != second->task)
        return first->task->index - second->task->index;
    if (first->slice.ts_ns != second->slice.ts_ns)
        return ORDER(first->slice.ts_ns, second->slice.ts_ns);
    return ORDER(second->slice.dur_ns, first->slice.dur_ns);
}

/* The export gives no depths. A block that overlaps another without nesting stands apart. */
static void add_slices(Source *source, GArray *blocks) {
    g_array_sort(blocks, parents_first);
    g_autofree gint64 *ends_ns = g_new0(gint64, MAX_SLICE_DEPTH);
    int depth = 0;
    for (guint i = 0; i < blocks->len; i++) {
        Block *block = &g_array_index(blocks, Block, i);
        if (i && block[-1].task != block->task)
            depth = 0;
        while (depth && ends_ns[depth - 1] <= block->slice.ts_ns)
            depth--;
        if (depth == MAX_SLICE_DEPTH)
            source_count_damage(source, ISSUE_UNSUPPORTED,
                                "blocks past the limit of 4096 levels, which stand apart", "ns",
                                block->slice.ts_ns);
        gint64 end_ns = block->slice.ts_ns + block->slice.dur_ns;
        gboolean nests = depth < MAX_SLICE_DEPTH && (!depth || end_ns <= ends_ns[depth - 1]);
        block->slice.depth = nests ? depth : DEPTH_ASYNC;
        if (nests)
            ends_ns[depth++] = end_ns;
        task_add_slice(source, block->task, block->slice);
    }
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    g_autoptr(CsvReader) csv = csv_reader_open(input, columns, options->decimal_mark);
    if (!csv)
        return FAIL(error, ERROR_NOT_MINE, "no header of a trace export");
    source->clock = SOURCE_CLOCK_OWN;
    g_autoptr(Readings) readings = readings_new(source);
    g_autoptr(CpuRuns) runs = cpu_runs_new(source);
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(Block));
    Export export = {source, csv, readings, runs, blocks};
    while (csv_reader_next(csv))
        if (!csv_reader_at_header(csv) && !add_row(&export))
            damage_in_line(source, UNREADABLE_ROWS, csv->line, csv->cut);
    add_slices(source, blocks);
    cpu_runs_schedule(runs);
    if (!readings_finish(readings) && !blocks->len && !runs->cpus->len)
        source_add_issue(source, ISSUE_EMPTY,
                         "no event follows the header; was a metric selected?");
    return TRUE;
}

const Format snapdragon_trace_format = {
    .name = "snapdragon_trace",
    .description = "Snapdragon Profiler's trace capture, exported as CSV",
    .probe = probe,
    .parse = parse,
};
