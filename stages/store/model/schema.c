#include "stages/store/model/schema.h"

#include "base/error.h"

static const char events[] =
    "CREATE TABLE sched (source INT, cpu INT, ts INT, dur INT, thread INT, priority INT,"
    " end_state);"
    "CREATE TABLE counter (track INT, ts INT, value NUMERIC);"
    "CREATE TABLE slice (thread INT, ts INT, dur INT, depth INT, name INT, metadata INT);"
    "CREATE VIEW sched_view AS SELECT ts, dur, cpu, tid, thread.name AS thread, pid,"
    " process.name AS process, priority, end_state FROM sched"
    " JOIN thread ON thread.id = sched.thread LEFT JOIN process ON process.id = thread.process;"
    "CREATE VIEW counter_view AS SELECT ts, kind, name, cpu, value, unit FROM counter"
    " JOIN track ON track.id = counter.track;"
    "CREATE VIEW slice_view AS SELECT ts, dur, depth, name.text AS name, tid,"
    " thread.name AS thread, pid, process.name AS process, slice_metadata.text AS metadata"
    " FROM slice JOIN name ON name.id = slice.name JOIN thread ON thread.id = slice.thread"
    " LEFT JOIN process ON process.id = thread.process"
    " LEFT JOIN slice_metadata ON slice_metadata.id = slice.metadata;";

static const char run[] =
    "CREATE TABLE property (key TEXT PRIMARY KEY, value TEXT);"
    "CREATE TABLE label (key TEXT PRIMARY KEY, value TEXT);"
    "CREATE TABLE output (kind TEXT, path TEXT);"
    "CREATE TABLE issue (kind TEXT, source TEXT, message TEXT, fatal INT);"
    "CREATE TABLE source (id INTEGER PRIMARY KEY, format TEXT, clock TEXT, start_ts INT,"
    " end_ts INT, cpus INT);"
    "CREATE TABLE source_file (source INT, path TEXT, format TEXT);"
    "CREATE TABLE source_info (source INT, key TEXT, value TEXT, PRIMARY KEY (source, key));";

static const char model[] =
    "CREATE TABLE name (id INTEGER PRIMARY KEY, text TEXT);"
    "CREATE TABLE process (id INTEGER PRIMARY KEY, source INT, pid INT, name TEXT);"
    "CREATE TABLE thread (id INTEGER PRIMARY KEY, source INT, tid INT, name TEXT, process INT);"
    "CREATE TABLE track (id INTEGER PRIMARY KEY, source INT, kind TEXT, name TEXT, cpu INT,"
    " unit TEXT, number INT);"
    "CREATE TABLE frequency_step (track INT, khz INT);"
    "CREATE TABLE suspend (source INT, ts INT, dur INT);"
    "CREATE TABLE slice_metadata (id INTEGER PRIMARY KEY, text TEXT);";

static const char frames_and_dumps[] =
    "CREATE TABLE frame_stream (id INTEGER PRIMARY KEY, source INT, kind TEXT, name TEXT,"
    " process TEXT, pid INT, UNIQUE (source, kind, name, process, pid));"
    "CREATE TABLE frame (stream INT, ts INT, intended_ts INT, missed INT, after_gap INT,"
    " dropped INT);"
    "CREATE TABLE clock_reading (source INT, monotonic_ts INT, boot_ts INT);"
    "CREATE TABLE render_summary (source INT, process TEXT, window TEXT, since INT, frames INT,"
    " janky INT, p50 REAL, p90 REAL, p95 REAL, p99 REAL, UNIQUE (source, process, window, since));"
    "CREATE TABLE render_stages (source INT, process TEXT, window TEXT, draw_ms REAL,"
    " prepare_ms REAL, process_ms REAL, execute_ms REAL);"
    "CREATE TABLE cpu_report (source INT, report INT, dur INT, process TEXT, total REAL, user REAL,"
    " kernel REAL);"
    "CREATE TABLE frequency_time (source INT, domain TEXT, since_boot INT, khz INT, ticks INT);";

static const char stacks[] =
    "CREATE TABLE stack_event (id INTEGER PRIMARY KEY, source INT, name TEXT, unit TEXT,"
    " samples INT, weight NUMERIC, main INT);"
    "CREATE TABLE stack_frame (id INTEGER PRIMARY KEY, function TEXT, library TEXT, address INT,"
    " kind TEXT);"
    "CREATE TABLE stack (id INTEGER PRIMARY KEY, parent INT, frame INT);"
    "CREATE TABLE stack_sample (ts INT, thread INT, cpu INT, event INT, weight INT, stack INT);"
    "CREATE TABLE stack_summary (event INT, function TEXT, library TEXT, thread TEXT, self NUMERIC,"
    " total NUMERIC);";

static const char counted_events[] =
    "CREATE TABLE counted_event (source INT, ts INT, dur INT, event TEXT, cpu INT, thread TEXT,"
    " count NUMERIC, estimate NUMERIC, unit TEXT, running REAL);"
    "CREATE TABLE task_exec (source INT, ts INT, tid INT, task TEXT, filename TEXT);";

static const char vendor_tools[] =
    "CREATE TABLE heap_dump (id INTEGER PRIMARY KEY, source INT, path TEXT, all_records INT,"
    " all_maps INT);"
    "CREATE TABLE heap_record (dump INT, library TEXT, frames TEXT, bytes INT, allocations INT);"
    "CREATE TABLE hitch (source INT, ts INT, dur INT, process TEXT, cause TEXT);"
    "CREATE TABLE frame_rate (source INT, ts INT, dur INT, fps REAL, gpu_percent REAL);"
    "CREATE TABLE idle_wake (source INT, cpu INT, ts INT, dur INT);"
    "CREATE TABLE state_total (source INT, subject TEXT, state TEXT, rows INT, dur INT);";

static const char timers_and_own_values[] =
    "CREATE TABLE own_value (source INT, name TEXT, scope TEXT, value REAL, unit TEXT, better INT,"
    " UNIQUE (name, scope));"
    "CREATE TABLE timer_summary (source INT, name INT, count INT, total_ns REAL, self_ns REAL,"
    " median_ns REAL, max_ns REAL);";

static const char circuits[] =
    "CREATE TABLE circuit_function (id INTEGER PRIMARY KEY, source INT, file TEXT, name TEXT);"
    "CREATE TABLE circuit_pass (id INTEGER PRIMARY KEY, function INT, number INT, name TEXT,"
    " line INT, notes TEXT, gates INT, edges INT, blocks INT, block_edges INT);"
    "CREATE TABLE circuit_gate (pass INT, id INT, position INT, block INT, op TEXT, bytecode TEXT,"
    " typedop TEXT, comment TEXT, machine_type TEXT, bitfield TEXT, type TEXT, stamp INT, mark INT,"
    " PRIMARY KEY (pass, id)) WITHOUT ROWID;"
    "CREATE TABLE circuit_edge (pass INT, position INT, gate INT, kind TEXT, slot INT, input INT,"
    " PRIMARY KEY (pass, position)) WITHOUT ROWID;"
    "CREATE TABLE circuit_block (pass INT, position INT, id INT, op TEXT, idom INT, depth INT,"
    " loop_header INT, dead INT, pc TEXT, catches TEXT, code TEXT,"
    " PRIMARY KEY (pass, position)) WITHOUT ROWID;"
    "CREATE TABLE circuit_block_list (pass INT, position INT, block INT, list TEXT, value INT,"
    " PRIMARY KEY (pass, position)) WITHOUT ROWID;";

static const char results[] =
    "CREATE TABLE metric (name TEXT, scope TEXT, value REAL, unit TEXT, better TEXT,"
    " coverage REAL, module TEXT, fingerprint TEXT, overall INT, headline INT);"
    "CREATE TABLE view_table (name TEXT PRIMARY KEY, module TEXT, title TEXT, kind INT, rows INT);"
    "CREATE TABLE view_column (table_name TEXT, name TEXT, type INT, unit TEXT);"
    "CREATE TABLE view_chart (id INTEGER PRIMARY KEY, name TEXT, module TEXT, title TEXT,"
    " note TEXT, kind INT, horizontal INT, ordinal INT, overview_rank INT, boxes BLOB);"
    "CREATE TABLE view_axis (chart INT, axis INT, label TEXT, unit TEXT, min REAL, max REAL);"
    "CREATE TABLE view_category (chart INT, name TEXT);"
    "CREATE TABLE view_series (chart INT, name TEXT, style INT, axis INT, thinned INT,"
    " points BLOB, alarming INT);";

/* A change to the tables above needs a step here, which gives an older file the same. */
static const char *const upgrades[] = {NULL};

const FileFormat capture_format = {"capture.db", 0x53505043 /* "SPPC" */, upgrades};

void schema_create_events(Database *database) {
    file_format_stamp(&capture_format, database, file_format_version(&capture_format));
    database_exec(database, "%s", events);
}

void schema_create_results(Database *database) {
    const char *const parts[] = {run,
                                 model,
                                 frames_and_dumps,
                                 stacks,
                                 counted_events,
                                 vendor_tools,
                                 timers_and_own_values,
                                 circuits,
                                 results};
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        database_exec(database, "%s", parts[i]);
}

Database *capture_database_open(const char *path, GError **error) {
    return file_format_read(&capture_format, path, error);
}

gboolean capture_database_replaceable(const char *path, GError **error) {
    g_autoptr(GError) refusal = NULL;
    database_close(capture_database_open(path, &refusal));
    return !g_error_matches(refusal, SPPIPE_ERROR, ERROR_UNSUPPORTED) ||
           FAIL(error, ERROR_UNSUPPORTED, "%s", refusal->message);
}
