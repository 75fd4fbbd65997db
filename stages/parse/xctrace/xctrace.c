/* Instruments' tables, as `xctrace export` writes them. One parser reads any export. Each table is
 * a format of its own all the same, so that different tables in a folder make one run, and two of
 * one kind make repeats. */
#include <math.h>

#include "stages/parse/damage.h"
#include "stages/parse/input/banner.h"
#include "stages/parse/xctrace/reader.h"
#include "stages/parse/xctrace/states.h"
#include "stages/store/model/instruments.h"
#include "stages/store/model/stacks.h"
#include "stages/store/model/unread.h"

enum { START, DURATION, STATE, CORE, THREAD, PRIORITY, PROCESS, DETAIL, EXTRA, FIELDS };
enum { CPU_STATE, THREAD_STATE, TIME_PROFILE, HITCHES, FRAME_RATE, SCHEMAS };

typedef struct {
    Source *source;
    Actors actors;
    States states;
    int schema;     /* of the table being read; SCHEMAS for one that is not read */
    char table[64]; /* its name */
    guint columns;
    guint places[FIELDS]; /* G_MAXUINT for a field that it lacks */
    gboolean begun;       /* it has had a row */
    gint64 rows[SCHEMAS]; /* over the file */
    gboolean has_stacks;
    gboolean has_hitches; /* the table, with or without rows */
} Export;

typedef struct {
    const char *name;
    gboolean (*add)(Export *export, const Value *fields, Interval time);
    const char *mnemonics[FIELDS];
} Schema;

static const char *text_in(const Export *export, Value value) {
    gint64 id = value_as(value, VALUE_TEXT);
    return id < 0 ? NULL : names_text(export->source->store->names, (NameId)id);
}

static gboolean add_state(Export *export, const Value *fields, Interval time) {
    StateRow row = {time, text_in(export, fields[STATE]), value_as(fields[CORE], VALUE_INT),
                    value_as(fields[PRIORITY], VALUE_INT),
                    actors_get(&export->actors, fields[THREAD], VALUE_THREAD)};
    if (!row.state || (export->schema == CPU_STATE && row.cpu < 0))
        return FALSE;
    if (row.cpu >= MAX_CPUS)
        damage_past_cpu_limit(export->source, "ns", time.start_ns);
    else
        (export->schema == CPU_STATE ? states_add_core : states_add_thread)(&export->states, &row);
    return TRUE;
}

/* With "record waiting threads", those are sampled too, and cost no CPU time. */
static gboolean add_sample(Export *export, const Value *fields, Interval time) {
    Profile *profile = source_profile(export->source);
    const char *state = text_in(export, fields[STATE]);
    gboolean waits = state && !g_str_equal(state, "Running");
    int event = profile_event(profile, waits ? TEXT("waiting") : TEXT("time-profile"));
    ProfileEvent *declared = profile_event_at(profile, event);
    declared->in_ns = TRUE;
    declared->off_cpu = declared->waits_given = waits;
    const Actor *thread = actors_get(&export->actors, fields[THREAD], VALUE_THREAD);
    gint64 stack = value_as(fields[DETAIL], VALUE_STACK);
    gint64 cpu = value_as(fields[CORE], VALUE_INT);
    export->has_stacks |= stack > STACK_EMPTY;
    profile_add_sample(profile, thread ? thread->task : actors_stand_in(&export->actors, "unknown"),
                       (StackSample){time.start_ns, interval_length(time),
                                     (StackId)MAX(stack, STACK_EMPTY), event,
                                     cpu < MAX_CPUS ? (gint32)cpu : CPU_UNKNOWN});
    return TRUE;
}

static gboolean add_hitch(Export *export, const Value *fields, Interval time) {
    const Actor *process = actors_get(&export->actors, fields[PROCESS], VALUE_PROCESS);
    source_add_hitch(export->source, time,
                     process ? names_text(export->source->store->names, process->name) : NULL,
                     text_in(export, fields[DETAIL]));
    return TRUE;
}

static gboolean add_frame_rate(Export *export, const Value *fields, Interval time) {
    double fps = value_real(fields[DETAIL]);
    if (!isnan(fps))
        source_add_frame_rate(export->source, time, fps, value_real(fields[EXTRA]));
    return !isnan(fps);
}

static const Schema schemas[SCHEMAS] = {
    {"cpu-state", add_state, {"start", "duration", "state", "cpu", "thread", "priority"}},
    {"thread-state", add_state, {"start", "duration", "state", "core", "thread", "priority"}},
    {"time-profile",
     add_sample,
     {"time", "weight", "thread-state", "core", "thread", [DETAIL] = "stack"}},
    {"hitches", add_hitch, {"start", "duration", [PROCESS] = "process", "narrative-description"}},
    {"core-animation-fps-estimate",
     add_frame_rate,
     {"interval", "period", [DETAIL] = "fps", "device-utilization"}},
};

static void begin_table(gpointer state, const char *name, GPtrArray *mnemonics) {
    Export *export = state;
    export->schema = 0;
    while (export->schema < SCHEMAS && !g_str_equal(name, schemas[export->schema].name))
        export->schema++;
    g_strlcpy(export->table, name, sizeof export->table);
    export->has_hitches |= export->schema == HITCHES;
    export->columns = mnemonics->len;
    export->begun = FALSE;
    for (int field = 0; export->schema < SCHEMAS && field < FIELDS; field++) {
        const char *mnemonic = schemas[export->schema].mnemonics[field];
        if (!mnemonic || !g_ptr_array_find_with_equal_func(mnemonics, mnemonic, g_str_equal,
                                                           &export->places[field]))
            export->places[field] = G_MAXUINT;
    }
}

static void add_row(gpointer state, const Value *cells, guint count, gint64 offset) {
    Export *export = state;
    if (export->schema == SCHEMAS) {
        source_count_unread_of(export->source, "table", text_of(export->table), 1);
        return;
    }
    /* A second table of one kind is of another run, or says the same again. */
    if (!export->begun && export->rows[export->schema]) {
        source_count_damage(export->source, ISSUE_UNSUPPORTED,
                            "rows left out, as the file already had such a table", "offset",
                            offset);
        return;
    }
    export->begun = TRUE;
    export->rows[export->schema]++;
    Value fields[FIELDS] = {0};
    for (int field = 0; field < FIELDS; field++)
        if (export->places[field] < count)
            fields[field] = cells[export->places[field]];
    gint64 ts_ns = value_as(fields[START], VALUE_INT);
    gint64 dur_ns = value_as(fields[DURATION], VALUE_INT);
    if (count != export->columns || ts_ns < 0 || dur_ns < 0 ||
        !schemas[export->schema].add(export, fields, (Interval){ts_ns, ts_ns + dur_ns}))
        source_count_damage(export->source, ISSUE_CORRUPT, UNREADABLE_ROWS, "offset", offset);
}

/* Hitches are few and far apart, so a trim goes by the start of the recording, and by its end as
 * far as its other tables show that. */
static void span_recording(Source *source) {
    interval_include(&source->extent, 0);
    for (guint i = 0; i < source->store->sources->len; i++) {
        const Source *other = source->store->sources->pdata[i];
        if (g_str_equal(other->format, XCTRACE_FORMAT))
            source->extent = interval_hull(source->extent, source_span(other));
    }
}

static void finish(Export *export) {
    Source *source = export->source;
    states_finish(&export->states);
    if (export->has_hitches) {
        source_recorded_hitches(source);
        span_recording(source);
    }
    if (export->rows[TIME_PROFILE] && !export->has_stacks)
        source_add_issue(source, ISSUE_UNSUPPORTED,
                         "the samples have no frames; export them with a newer Xcode");
    if (!export->rows[TIME_PROFILE] && source->profile && !source->profile->events->len)
        g_clear_pointer(&source->profile, profile_free);
    if (export->has_hitches)
        return;
    gint64 rows = 0;
    for (int schema = 0; schema < SCHEMAS; schema++)
        rows += export->rows[schema];
    if (!rows && export->schema < SCHEMAS)
        source_add_issue(source, ISSUE_EMPTY,
                         "the %s table has no rows: nothing happened, or the template did not "
                         "record it",
                         schemas[export->schema].name);
    else if (!rows)
        source_add_issue(
            source, ISSUE_EMPTY,
            "the export has none of the tables that are read: cpu-state, thread-state, "
            "time-profile, hitches and core-animation-fps-estimate");
}

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    source->format = XCTRACE_FORMAT;
    source->clock = SOURCE_CLOCK_OWN;
    Export export = {source, actors_start(source), .schema = SCHEMAS};
    export.states = states_start(&export.actors);
    gboolean read =
        xctrace_read(input, &export.actors, &(RowSink){begin_table, add_row, &export}, error);
    if (read)
        finish(&export);
    states_clear(&export.states);
    actors_finish(&export.actors);
    return read;
}

static Probe probe(Text start) {
    Text rest = banner_pass(start, TEXT("<")).rest;
    while (text_starts(rest, TEXT("<?")) || text_starts(rest, TEXT("<!--"))) {
        Text closer = rest.at[1] == '?' ? TEXT("?>") : TEXT("-->");
        const char *end = text_find(rest, closer);
        if (!end)
            return PROBE_NO;
        rest = text_trim(text_between(end + closer.size, text_end(rest)));
    }
    return text_starts(rest, TEXT("<trace-query-result")) ||
                   text_starts(rest, TEXT("<!DOCTYPE trace-query-result"))
               ? PROBE_LIKELY
               : PROBE_NO;
}

/* Whether the first table is of that schema. */
static Probe probe_table(Text start, int schema) {
    const char *tag = probe(start) ? text_find(start, TEXT("<schema ")) : NULL;
    if (!tag)
        return PROBE_NO;
    Text rest = text_between(tag, text_end(start));
    Text attributes = text_take_until(&rest, '>');
    const char *name = text_find(attributes, TEXT(" name="));
    if (!name)
        return PROBE_NO;
    Text value = text_after(text_between(name, text_end(attributes)), strlen(" name="));
    char quote = text_starts(value, TEXT("'")) ? '\'' : '"';
    text_take_until(&value, quote);
    return text_equal(text_take_until(&value, quote), text_of(schemas[schema].name)) ? PROBE_CERTAIN
                                                                                     : PROBE_NO;
}

#define TABLE_FORMAT(table, schema, what)                                                          \
    static Probe probe_##table(Text start) {                                                       \
        return probe_table(start, schema);                                                         \
    }                                                                                              \
    const Format xctrace_##table##_format = {                                                      \
        .name = "xctrace_" #table,                                                                 \
        .description = "Instruments: " what ", from `xctrace export`",                             \
        .probe = probe_##table,                                                                    \
        .parse = parse,                                                                            \
    }

/* Families are read in order of name, which puts cpu-state before thread-state. */
TABLE_FORMAT(cpu_state, CPU_STATE, "what each CPU ran");
TABLE_FORMAT(thread_state, THREAD_STATE, "the states of threads");
TABLE_FORMAT(time_profile, TIME_PROFILE, "the Time Profiler's stack samples");
TABLE_FORMAT(hitches, HITCHES, "animation hitches");
TABLE_FORMAT(frame_rate, FRAME_RATE, "Core Animation's frame rate");

const Format xctrace_format = {
    .name = XCTRACE_FORMAT,
    .description = "Instruments: an export that has those tables after another",
    .role = ROLE_PIECE,
    .probe = probe,
    .parse = parse,
};
