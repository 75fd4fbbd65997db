/* Writes the profiles of a closed store as the rows of the stack tables. */
#include "stages/store/model/stacks.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(stack_event, "id INTEGER PRIMARY KEY, source INT, name TEXT, unit TEXT, samples INT,"
                           " weight NUMERIC, main INT");
DECLARE_TABLE(stack_frame,
              "id INTEGER PRIMARY KEY, function TEXT, library TEXT, address INT, kind TEXT,"
              " mapping INT, relative_address INT");
DECLARE_TABLE(stack_mapping, "id INTEGER PRIMARY KEY, source INT, path TEXT, build_id TEXT,"
                             " addresses TEXT, file_offset INT");
DECLARE_TABLE(stack, "id INTEGER PRIMARY KEY, parent INT, frame INT");
DECLARE_TABLE(stack_sample, "ts INT, thread INT, cpu INT, event INT, weight INT, stack INT");
DECLARE_TABLE(stack_summary,
              "event INT, function TEXT, library TEXT, thread TEXT, self NUMERIC, total NUMERIC");

typedef struct {
    Database *database;
    const Profile *profile;
    /* Ids run on from one source to the next. */
    gint64 events_before;
    gint64 mappings_before;
    gint64 frames_before;
    gint64 stacks_before;
} Rows;

static const char *name_of(const Rows *rows, NameId id) {
    return names_text(rows->profile->source->store->names, id);
}

static gint64 stack_number(const Rows *rows, StackId stack) {
    return stack == STACK_EMPTY ? 0 : rows->stacks_before + stack;
}

static void save_mappings(const Rows *rows) {
    static const char *const addresses[] = {"virtual", "file_offset", "runtime"};
    const Profile *profile = rows->profile;
    for (CodeMappingId id = 1; id <= code_mappings_count(profile->mappings); id++) {
        const CodeMapping *mapping = code_mappings_at(profile->mappings, id);
        table_insert(rows->database, &stack_mapping_table, rows->mappings_before + id,
                     profile->source->id, name_of(rows, mapping->path),
                     name_of(rows, mapping->build_id), addresses[mapping->addresses],
                     (gint64)mapping->file_offset);
    }
}

static void save_stacks(const Rows *rows) {
    static const char *const kinds[] = {"native", "kernel", "jit", "interpreted", "inlined"};
    const Profile *profile = rows->profile;
    for (StackFrameId id = 0; id < profile->frames->len; id++) {
        const StackFrame *frame = profile->frames->pdata[id];
        table_insert(rows->database, &stack_frame_table, rows->frames_before + id + 1,
                     name_of(rows, frame->function), name_of(rows, frame->library),
                     (gint64)frame->address, kinds[frame->kind],
                     sql_int_if(frame->mapping, rows->mappings_before + frame->mapping),
                     sql_int_if(frame->mapping, (gint64)frame->relative_address));
    }
    for (StackId id = STACK_EMPTY + 1; id < profile->stacks->len; id++) {
        Stack stack = g_array_index(profile->stacks, Stack, id);
        table_insert(rows->database, &stack_table, stack_number(rows, id),
                     sql_int_unless(stack_number(rows, stack.parent), 0),
                     rows->frames_before + stack.frame + 1);
    }
}

static void save_samples(const Rows *rows, const Task *task) {
    g_auto(SpoolCursor) cursor = spool_cursor(profile_samples(rows->profile, task));
    for (const StackSample *sample; (sample = spool_next(&cursor));)
        table_insert(rows->database, &stack_sample_table,
                     sql_int_if(!rows->profile->untimed, sample->ts_ns),
                     task_thread_at(task, sample->ts_ns), sql_int_unless(sample->cpu, -1),
                     rows->events_before + sample->event + 1, sample->weight,
                     sql_int_unless(stack_number(rows, sample->stack), 0));
}

static void save_totals(const Rows *rows, gboolean is_main) {
    const Profile *profile = rows->profile;
    int main_event = is_main ? profile_main_event(profile) : -1;
    for (int i = 0; i < (int)profile->events->len; i++) {
        const ProfileEvent *event = profile_event_at(profile, i);
        table_insert(rows->database, &stack_event_table, rows->events_before + i + 1,
                     profile->source->id, name_of(rows, event->name), event->in_ns ? "ns" : "",
                     event->count, event->weight, i == main_event);
    }
    for (guint i = 0; i < profile->summaries->len; i++) {
        const StackSummary *row = &g_array_index(profile->summaries, StackSummary, i);
        table_insert(rows->database, &stack_summary_table, rows->events_before + row->event + 1,
                     name_of(rows, row->function), name_of(rows, row->library),
                     name_of(rows, row->thread), row->self, row->total);
    }
}

void profiles_save(const Store *store) {
    const Profile *main_profile = store_main_profile(store);
    Rows rows = {store->database};
    for (guint i = 0; i < store->sources->len; i++) {
        const Source *source = store->sources->pdata[i];
        if (!(rows.profile = source->profile))
            continue;
        save_totals(&rows, rows.profile == main_profile);
        save_mappings(&rows);
        save_stacks(&rows);
        for (guint j = 0; j < source->tasks->all->len; j++)
            save_samples(&rows, source->tasks->all->pdata[j]);
        rows.events_before += rows.profile->events->len;
        rows.mappings_before += code_mappings_count(rows.profile->mappings);
        rows.frames_before += rows.profile->frames->len;
        rows.stacks_before += rows.profile->stacks->len - 1;
    }
}
