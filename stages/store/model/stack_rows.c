/* Writes the profiles of a closed store as the rows of the stack tables. */
#include "stages/store/model/stacks.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(stack_event, "id INTEGER PRIMARY KEY, source INT, name TEXT, unit TEXT, samples INT,"
                           " weight NUMERIC, main INT");
DECLARE_TABLE(stack_mapping, "id INTEGER PRIMARY KEY, source INT, path TEXT, build_id TEXT,"
                             " addresses TEXT, file_offset INT");
DECLARE_TABLE(stack_summary,
              "event INT, function TEXT, library TEXT, thread TEXT, self NUMERIC, total NUMERIC");

typedef struct {
    const Store *store;
    guint next_source;
    const Profile *profile;
    /* Ids run on from one source to the next. */
    gint64 events_before;
    gint64 mappings_before;
    gint64 frames_before;
    gint64 stacks_before;
} Rows;

static gboolean next_profile(Rows *rows) {
    if (rows->profile) {
        rows->events_before += rows->profile->events->len;
        rows->mappings_before += code_mappings_count(rows->profile->mappings);
        rows->frames_before += rows->profile->frames->len;
        rows->stacks_before += profile_stack_count(rows->profile) - 1;
    }
    const GPtrArray *sources = rows->store->sources;
    for (rows->profile = NULL; !rows->profile && rows->next_source < sources->len;)
        rows->profile = ((const Source *)sources->pdata[rows->next_source++])->profile;
    return rows->profile != NULL;
}

static const char *name_of(const Rows *rows, NameId id) {
    return names_text(rows->store->names, id);
}

static gint64 stack_number(const Rows *rows, StackId stack) {
    return stack == STACK_EMPTY ? 0 : rows->stacks_before + stack;
}

static void save_mappings(const Rows *rows) {
    static const char *const addresses[] = {"virtual", "file_offset", "runtime"};
    const Profile *profile = rows->profile;
    for (CodeMappingId id = 1; id <= code_mappings_count(profile->mappings); id++) {
        const CodeMapping *mapping = code_mappings_at(profile->mappings, id);
        table_insert(rows->store->database, &stack_mapping_table, rows->mappings_before + id,
                     profile->source->id, name_of(rows, mapping->path),
                     name_of(rows, mapping->build_id), addresses[mapping->addresses],
                     (gint64)mapping->file_offset);
    }
}

static void put_int_if(Row *row, gboolean is_known, gint64 value) {
    if (is_known)
        row_put_int(row, value);
    else
        row_put_null(row);
}

static void write_frames(BtreeWriter *writer, gconstpointer store) {
    static const char *const kinds[] = {"native", "kernel", "jit", "interpreted", "inlined"};
    Row row;
    for (Rows rows = {store}; next_profile(&rows);) {
        for (StackFrameId id = 0; id < rows.profile->frames->len; id++) {
            const StackFrame *frame = rows.profile->frames->pdata[id];
            row_start_numbered(&row);
            row_put_text(&row, name_of(&rows, frame->function));
            row_put_text(&row, name_of(&rows, frame->library));
            row_put_int(&row, (gint64)frame->address);
            row_put_text(&row, kinds[frame->kind]);
            put_int_if(&row, frame->mapping != CODE_MAPPING_NONE,
                       rows.mappings_before + frame->mapping);
            put_int_if(&row, frame->mapping != CODE_MAPPING_NONE, (gint64)frame->relative_address);
            btree_writer_add(writer, &row);
        }
    }
}

static void write_stacks(BtreeWriter *writer, gconstpointer store) {
    Row row;
    for (Rows rows = {store}; next_profile(&rows);) {
        for (StackId id = STACK_EMPTY + 1; id < profile_stack_count(rows.profile); id++) {
            row_start_numbered(&row);
            row_put_int_unless(&row, stack_number(&rows, profile_caller(rows.profile, id)), 0);
            row_put_int(&row, rows.frames_before + profile_leaf_id(rows.profile, id) + 1);
            btree_writer_add(writer, &row);
        }
    }
}

static void write_samples_of(BtreeWriter *writer, const Rows *rows, const Task *task) {
    Row row;
    g_auto(SpoolCursor) cursor = spool_cursor(profile_samples(rows->profile, task));
    for (const StackSample *sample; (sample = spool_next(&cursor));) {
        row_start(&row);
        put_int_if(&row, !rows->profile->untimed, sample->ts_ns);
        row_put_int(&row, task_thread_at(task, sample->ts_ns));
        row_put_int_unless(&row, sample->cpu, CPU_UNKNOWN);
        row_put_int(&row, rows->events_before + sample->event + 1);
        row_put_int(&row, sample->weight);
        row_put_int_unless(&row, stack_number(rows, sample->stack), 0);
        btree_writer_add(writer, &row);
    }
}

static void write_samples(BtreeWriter *writer, gconstpointer store) {
    for (Rows rows = {store}; next_profile(&rows);) {
        const GPtrArray *tasks = rows.profile->source->tasks->all;
        for (guint i = 0; i < tasks->len; i++)
            write_samples_of(writer, &rows, tasks->pdata[i]);
    }
}

DECLARE_TABLE(stack_frame,
              "id INTEGER PRIMARY KEY, function TEXT, library TEXT, address INT, kind TEXT,"
              " mapping INT, relative_address INT",
              .write_rows = write_frames, .of_store = TRUE);
DECLARE_TABLE(stack, "id INTEGER PRIMARY KEY, parent INT, frame INT", .write_rows = write_stacks,
              .of_store = TRUE);
DECLARE_TABLE(stack_sample, "ts INT, thread INT, cpu INT, event INT, weight INT, stack INT",
              .write_rows = write_samples, .of_store = TRUE);

static void save_totals(const Rows *rows, gboolean is_main) {
    const Profile *profile = rows->profile;
    int main_event = is_main ? profile_main_event(profile) : -1;
    for (int i = 0; i < (int)profile->events->len; i++) {
        const ProfileEvent *event = profile_event_at(profile, i);
        table_insert(rows->store->database, &stack_event_table, rows->events_before + i + 1,
                     profile->source->id, name_of(rows, event->name), event->in_ns ? "ns" : "",
                     event->count, event->weight, i == main_event);
    }
    for (guint i = 0; i < profile->summaries->len; i++) {
        const StackSummary *row = &g_array_index(profile->summaries, StackSummary, i);
        table_insert(rows->store->database, &stack_summary_table,
                     rows->events_before + row->event + 1, name_of(rows, row->function),
                     name_of(rows, row->library), name_of(rows, row->thread), row->self,
                     row->total);
    }
}

void profiles_save(const Store *store) {
    const Profile *main_profile = store_main_profile(store);
    for (Rows rows = {store}; next_profile(&rows);) {
        save_totals(&rows, rows.profile == main_profile);
        save_mappings(&rows);
    }
}
