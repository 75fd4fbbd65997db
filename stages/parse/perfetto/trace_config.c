/* TraceConfig: which kernel events were turned on, so that one that never fired counts as 0. */
#include "stages/parse/perfetto/reader.h"
#include "stages/store/model/events.h"

enum { TRACE_CONFIG = 33, MAX_NAMES = 4096 };

/* Before this version, the recorder may keep quiet about events that the kernel lacks. */
enum { FIRST_TO_REPORT_UNKNOWN = 25 };

typedef struct {
    GHashTable *asked; /* names, without their groups */
    GHashTable *refused;
    gboolean has_report;
    guint64 version;
} Setup;

static void add_name(GHashTable *names, Text event) {
    g_autofree char *path = text_to_utf8(event);
    const char *slash = strrchr(path, '/');
    if (g_hash_table_size(names) < MAX_NAMES)
        g_hash_table_add(names, g_strdup(slash ? slash + 1 : path));
}

static gboolean read_config(PerfettoReader *reader, Text message) {
    enum { DATA_SOURCE = 2, CONFIG = 1, FTRACE_CONFIG = 100, EVENT = 1 };
    Setup *setup = perfetto_state(reader, TRACE_CONFIG);
    Proto proto = proto_open(message);
    ProtoField field;
    ProtoFlat source;
    while (proto_next(&proto, &field)) {
        if (field.number != DATA_SOURCE || !proto_flatten(field.bytes, CONFIG, &source))
            continue;
        for (Proto config = proto_open(source.texts[CONFIG]); proto_next(&config, &field);) {
            Proto ftrace = proto_open(field.number == FTRACE_CONFIG ? field.bytes : TEXT(""));
            while (proto_next(&ftrace, &field))
                if (field.number == EVENT)
                    add_name(setup->asked, field.bytes);
        }
    }
    return !proto.broken;
}

void perfetto_note_version(PerfettoReader *reader, Text version) {
    Setup *setup = perfetto_state(reader, TRACE_CONFIG);
    g_autofree char *text = g_strndup(version.at, version.size);
    if (text && g_str_has_prefix(text, "Perfetto v"))
        setup->version = g_ascii_strtoull(text + strlen("Perfetto v"), NULL, 10);
}

void perfetto_note_ftrace_setup(PerfettoReader *reader, Text stats) {
    enum { PHASE = 1, START_OF_TRACE = 1, UNKNOWN_EVENTS = 6, FAILED_EVENTS = 7 };
    Setup *setup = perfetto_state(reader, TRACE_CONFIG);
    ProtoField field;
    for (Proto proto = proto_open(stats); proto_next(&proto, &field);) {
        setup->has_report |= field.number == PHASE && field.value == START_OF_TRACE;
        if (field.number == UNKNOWN_EVENTS || field.number == FAILED_EVENTS)
            add_name(setup->refused, field.bytes);
    }
}

/* The recorder writes some events under a longer name, such as mali_tracing_mark_write. */
static gboolean may_have_fired(const Source *source, const char *name) {
    for (guint i = 0; i < source->events->len; i++) {
        const EventTally *tally = source->events->pdata[i];
        if (tally->count && strstr(names_text(source->store->names, tally->name), name))
            return TRUE;
    }
    return FALSE;
}

static gpointer open_setup(G_GNUC_UNUSED PerfettoReader *reader) {
    Setup *setup = g_new(Setup, 1);
    *setup = (Setup){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return setup;
}

static void close_setup(PerfettoReader *reader, gpointer state) {
    Setup *setup = state;
    Source *source = reader->source;
    gboolean is_sure = source->events->len && setup->has_report &&
                       setup->version >= FIRST_TO_REPORT_UNKNOWN &&
                       g_hash_table_size(setup->refused) < MAX_NAMES;
    GHashTableIter asked;
    g_hash_table_iter_init(&asked, setup->asked);
    for (gpointer name; is_sure && g_hash_table_iter_next(&asked, &name, NULL);)
        if (!strchr(name, '*') && !g_hash_table_contains(setup->refused, name) &&
            !may_have_fired(source, name))
            source_event(source, text_of(name))->enabled = TRUE;
    g_hash_table_unref(setup->asked);
    g_hash_table_unref(setup->refused);
    g_free(setup);
}

const PacketHandler trace_config_handler = {
    .field = TRACE_CONFIG,
    .read = read_config,
    .open = open_setup,
    .close = close_setup,
};
