#include "stages/store/model/memory.h"

Memory *source_memory(Source *source) {
    if (source->memory)
        return source->memory;
    Memory *memory = source->memory = g_new(Memory, 1);
    *memory = (Memory){.extent = INTERVAL_NONE,
                       .meminfo_time = INTERVAL_NONE,
                       .polls_ns = g_array_new(FALSE, FALSE, sizeof(gint64)),
                       .kills = g_array_new(FALSE, FALSE, sizeof(MemoryKill)),
                       .owners = g_array_new(FALSE, FALSE, sizeof(MemoryOwner))};
    spool_init(&memory->reports, source->store->scratch, sizeof(MemoryReport));
    spool_init(&memory->states, source->store->scratch, sizeof(MemoryState));
    return memory;
}

void memory_free(Memory *memory) {
    spool_clear(&memory->reports);
    spool_clear(&memory->states);
    g_array_unref(memory->polls_ns);
    g_array_unref(memory->kills);
    g_array_unref(memory->owners);
    g_free(memory);
}

const Task *memory_process_task(Source *source, gint64 ts_ns, gint64 pid) {
    Task *task = source_task(source, pid);
    task_guess_process(source, task, ts_ns, pid);
    return task;
}

void memory_add_report(Source *source, MemoryReport report) {
    Memory *memory = source_memory(source);
    *(MemoryReport *)spool_append(&memory->reports, report.ts_ns) = report;
    interval_include(&memory->extent, report.ts_ns);
}

void memory_add_kill(Source *source, MemoryKill kill) {
    Memory *memory = source_memory(source);
    g_array_append_val(memory->kills, kill);
    interval_include(&memory->extent, kill.ts_ns);
}

/* Polls run a little before and after the rest of a trace, and must not move its span. */
void memory_add_event(Source *source, const EventType *type, const void *record) {
    Interval extent = source->extent;
    source_add_event(source, type, record);
    source->extent = extent;
    interval_include(&source_memory(source)->extent, *(const gint64 *)record);
}

static void write_states(BtreeWriter *writer, gconstpointer data) {
    const Source *source = data;
    const Memory *memory = source->memory;
    Row row;
    g_auto(SpoolCursor) cursor = spool_cursor(memory ? &memory->states : NULL);
    for (const MemoryState *state; memory && (state = spool_next(&cursor));) {
        ProcessId process = g_array_index(memory->owners, MemoryOwner, state->owner).process;
        row_start(&row);
        row_put_int(&row, source->id);
        row_put_int(&row, state->ts_ns);
        if (process == PROCESS_NONE)
            row_put_null(&row);
        else
            row_put_int(&row, process);
        for (int kind = 0; kind < MEMORY_KINDS; kind++) {
            if (state->values[kind] == MEMORY_UNKNOWN)
                row_put_null(&row);
            else
                row_put_int(&row, state->values[kind]);
        }
        btree_writer_add(writer, &row);
    }
}

DECLARE_TABLE(process_memory,
              "source INT, ts INT, process INT, rss INT, anon INT, file INT, shared INT, swap INT,"
              " pss INT, swap_pss INT, gpu INT, oom_score INT",
              .write_rows = write_states);
