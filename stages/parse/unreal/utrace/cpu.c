/* CPU timers: their names, their metadata, and the batches of begins and ends on each thread. */
#include "stages/parse/input/bytes.h"
#include "stages/parse/unreal/utrace/trace.h"

enum { BATCH_V1 = 1, BATCH_V2, BATCH_V3 };
enum { RECORD_BEGINS = 1, RECORD_OF_COROUTINE = 2 };
enum { MAX_COROUTINE_DEPTH = 64, PAGE_IDS = 128 };

/* What a begin stands for. There can be one for each scope, so they stay in the scratch file. */
typedef struct {
    gint64 name;
    gint64 metadata;
} Described;

static void read_spec(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    trace_define_with_fields(trace, SPEC_TIMER, event_number(event, "Id"), event, "Name");
}

/* Its place in the scratch file, or -1. */
static gint64 find_described(Trace *trace, guint64 id, gboolean adding) {
    gpointer page = (gpointer)(id / PAGE_IDS);
    gpointer offset = NULL;
    if (!g_hash_table_lookup_extended(trace->metadata_pages, page, NULL, &offset)) {
        static const Described blank[PAGE_IDS];
        if (!adding)
            return -1;
        offset = (gpointer)scratch_append(trace->source->store->scratch, blank, sizeof blank);
        g_hash_table_insert(trace->metadata_pages, page, offset);
    }
    return (gint64)offset + (gint64)(id % PAGE_IDS * sizeof(Described));
}

static void read_metadata(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    const Spec *spec = trace_spec(trace, SPEC_TIMER, event_number(event, "SpecId"), event);
    Described described = {spec->name, trace_add_metadata(trace, event, spec)};
    scratch_write(trace->source->store->scratch,
                  find_described(trace, event_number(event, "Id"), TRUE), &described,
                  sizeof described);
}

static Described describe(Trace *trace, const Event *event, int version, guint64 id) {
    if (version < BATCH_V3 || !(id & 1))
        return (Described){trace_spec(trace, SPEC_TIMER, id >> (version == BATCH_V3), event)->name};
    Store *store = trace->source->store;
    Described described = {0};
    gint64 offset = find_described(trace, id >> 1, FALSE);
    if (offset >= 0 && scratch_read(store->scratch, offset, &described, sizeof described) &&
        described.name)
        return described;
    source_count_damage(trace->source, ISSUE_DATA_LOSS, "scopes have lost their name and metadata",
                        "stream", event->stream);
    return (Described){names_intern(store->names, TEXT("unnamed"))};
}

static void begin_scope(Trace *trace, const Event *event, gint64 ts_ns, Described described) {
    task_begin_slice(trace->source, source_task(trace->source, event->stream), ts_ns,
                     (NameId)described.name, described.metadata);
    trace->open_scopes++;
}

static void end_scopes(Trace *trace, const Event *event, gint64 ts_ns, gint64 count) {
    for (; count && trace->open_scopes; count--, trace->open_scopes--)
        task_end_slice(trace->source, source_task(trace->source, event->stream), ts_ns);
}

/* The scopes that were open when it paused are not named again, so placeholders stand for them. */
static gboolean read_coroutine(Trace *trace, const Event *event, Text *data, gboolean resumes,
                               gint64 ts_ns) {
    guint64 id = 0;
    guint64 depth = 0;
    if ((resumes && !bytes_take_varint(data, &id)) || !bytes_take_varint(data, &depth) ||
        depth > MAX_COROUTINE_DEPTH)
        return FALSE;
    Names *names = trace->source->store->names;
    for (guint64 i = 0; resumes && i <= depth; i++)
        begin_scope(
            trace, event, ts_ns,
            (Described){names_intern(names, i ? TEXT("Coroutine scope") : TEXT("Coroutine"))});
    if (!resumes)
        end_scopes(trace, event, ts_ns, (gint64)depth + 1);
    return TRUE;
}

static guint64 next_cycle(Trace *trace, guint64 written) {
    guint64 cycle = written < trace->latest_cycle ? trace->latest_cycle + written : written;
    /* A trace that began in mid-run starts with a step from a time that it does not hold. */
    if (cycle < trace->start_cycle / 2)
        cycle += trace->start_cycle;
    return trace->latest_cycle = cycle;
}

static gboolean read_record(Trace *trace, const Event *event, int version, Text *data) {
    guint64 word = 0;
    guint64 id = 0;
    gint64 ts_ns = 0;
    if (!bytes_take_varint(data, &word) ||
        !trace_time(trace, event, next_cycle(trace, word >> (version == BATCH_V1 ? 1 : 2)), &ts_ns))
        return FALSE;
    interval_include(&trace->cpu_time, ts_ns);
    if (version != BATCH_V1 && word & RECORD_OF_COROUTINE)
        return read_coroutine(trace, event, data, (word & RECORD_BEGINS) != 0, ts_ns);
    if (!(word & RECORD_BEGINS))
        end_scopes(trace, event, ts_ns, 1);
    else if (bytes_take_varint(data, &id))
        begin_scope(trace, event, ts_ns, describe(trace, event, version, id));
    else
        return FALSE;
    return TRUE;
}

static void read_batch(Trace *trace, const Event *event, int version) {
    for (Text data = event_bytes(event, "Data"); data.size;) {
        if (!read_record(trace, event, version, &data)) {
            trace_damage(trace, event, "batches of timers could not be read to their end");
            return;
        }
    }
}

static void read_end(Trace *trace, const Event *event, G_GNUC_UNUSED int variant) {
    read_batch(trace, event, BATCH_V1);
    gint64 ts_ns = 0;
    if (trace->open_scopes &&
        trace_time(trace, event, MAX(event_number(event, "Cycle"), trace->latest_cycle), &ts_ns))
        end_scopes(trace, event, ts_ns, trace->open_scopes);
}

const EventHandler utrace_cpu_handlers[] = {
    {"CpuProfiler.EventSpec", read_spec, PASS_DEFINITIONS},
    {"CpuProfiler.MetadataSpec", read_spec, PASS_DEFINITIONS},
    {"CpuProfiler.Metadata", read_metadata, PASS_METADATA},
    {"CpuProfiler.EventBatch", read_batch, PASS_TIMES, BATCH_V1},
    {"CpuProfiler.EventBatchV2", read_batch, PASS_TIMES, BATCH_V2},
    {"CpuProfiler.EventBatchV3", read_batch, PASS_TIMES, BATCH_V3},
    {"CpuProfiler.EndCapture", read_end, PASS_TIMES},
    {"CpuProfiler.EndThread", read_end, PASS_TIMES},
    {0},
};
