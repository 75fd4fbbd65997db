#include "stages/parse/trace_events/json_event.h"

#include <math.h>
#include <xxhash.h>

#include "stages/parse/trace_events/json_arguments.h"

G_ALWAYS_INLINE static inline JsonEventKey key_of(Text key) {
#define IS(word) (key.size == sizeof(word) - 1 && memcmp(key.at, word, sizeof(word) - 1) == 0)
    switch (key.size) {
    case 2:
        return IS("ph") ? KEY_PH : IS("ts") ? KEY_TS : IS("id") ? KEY_ID : KEY_OTHER;
    case 3:
        return IS("pid")   ? KEY_PID
               : IS("tid") ? KEY_TID
               : IS("dur") ? KEY_DUR
               : IS("cat") ? KEY_CAT
               : IS("id2") ? KEY_ID2
                           : KEY_OTHER;
    case 4:
        return IS("name") ? KEY_NAME : IS("args") ? KEY_ARGS : KEY_OTHER;
    default:
        return IS("s")          ? KEY_S
               : IS("scope")    ? KEY_SCOPE
               : IS("bind_id")  ? KEY_BIND_ID
               : IS("flow_in")  ? KEY_FLOW_IN
               : IS("flow_out") ? KEY_FLOW_OUT
                                : KEY_OTHER;
    }
#undef IS
}

JsonFault json_event_scan(JsonScan *scan, JsonEvent *event) {
    JsonScan local = {scan->at + 1, scan->end};
    guint present = 0;
    JsonValue name = {0};
    while (json_take_key(&local, &name)) {
        JsonEventKey key = key_of(name.text);
        JsonValue *value = &event->values[key];
        present &= ~(1U << key);
        if (!json_take_value(&local, value))
            break;
        if (value->kind != JSON_WORD || *value->text.at != 'n') /* null */
            present |= 1U << key;
    }
    event->present = present;
    *scan = local;
    return local.fault;
}

/* Microseconds, in a number or a string. A double would lose the nanoseconds of a time since 1970.
 */
static gboolean read_time(const JsonEvent *json, JsonEventKey key, gint64 *ns) {
    if (!json_event_has(json, key))
        return FALSE;
    Text text = json->values[key].text;
    Text rest = text;
    gint64 whole_us = 0;
    if (text_take_int(&rest, &whole_us) && ABS(whole_us) < TIME_LIMIT_NS / NS_PER_US - 1) {
        int tenths_ns = 0;
        if (text_take(&rest, TEXT(".")))
            for (int weight = 1000; rest.size && (guint8)(*rest.at - '0') < 10; weight /= 10) {
                tenths_ns += (*rest.at - '0') * weight;
                rest = text_after(rest, 1);
            }
        *ns = whole_us * NS_PER_US + (gint64)((tenths_ns + 5) / 10 * (*text.at == '-' ? -1 : 1));
        if (!rest.size)
            return TRUE;
    }
    double us = 0;
    if (!text_to_double(text, &us) || fabs(us) * NS_PER_US >= (double)TIME_LIMIT_NS)
        return FALSE;
    *ns = llround(us * NS_PER_US);
    return TRUE;
}

static Text text_at(const JsonEventReader *reader, const JsonEvent *json, JsonEventKey key) {
    return json_event_has(json, key) ? json_text(&json->values[key], reader->buffer) : TEXT("");
}

static ActorId actor_id(const JsonEventReader *reader, const JsonEvent *json, JsonEventKey key) {
    Text text = text_at(reader, json, key);
    Text rest = text;
    gint64 number = 0;
    if (!text.size || (text_take_int(&rest, &number) && !rest.size))
        return (ActorId){number};
    return (ActorId){.word = names_intern(reader->sink->source->store->names, text)};
}

static guint64 id_of(Text text) {
    Text rest = text;
    gint64 decimal = 0;
    if (text_take_int(&rest, &decimal) && !rest.size)
        return (guint64)decimal;
    rest = text;
    guint64 hex = 0;
    gboolean is_hex = text_take(&rest, TEXT("0x")) && rest.size <= 2 * sizeof hex;
    for (; is_hex && rest.size && g_ascii_isxdigit(*rest.at); rest = text_after(rest, 1))
        hex = hex * 16 + (guint64)g_ascii_xdigit_value(*rest.at);
    return is_hex && !rest.size ? hex : XXH3_64bits(text.at, text.size);
}

static void read_id(const JsonEvent *json, TraceEvent *event) {
    if (json_event_has(json, KEY_SCOPE))
        event->id_scope = json->values[KEY_SCOPE].text;
    if (json_event_has(json, KEY_ID)) {
        event->id_kind = EVENT_ID_GLOBAL;
        event->id = id_of(json->values[KEY_ID].text);
    }
    if (!json_event_has(json, KEY_ID2) || json->values[KEY_ID2].kind != JSON_OBJECT)
        return;
    JsonScan scan = json_scan_inside(&json->values[KEY_ID2]);
    JsonValue key = {0};
    JsonValue value = {0};
    if (json_take_key(&scan, &key) && json_take_value(&scan, &value)) {
        event->id_kind =
            text_equal(key.text, TEXT("local")) ? EVENT_ID_IN_PROCESS : EVENT_ID_GLOBAL;
        event->id = id_of(value.text);
    }
}

static CategoryId category_of(JsonEventReader *reader, Text text) {
    GString *latest = reader->category_text;
    if (!text_equal(text, (Text){latest->str, latest->len})) {
        g_string_append_len(g_string_truncate(latest, 0), text.at, (gssize)text.size);
        reader->category = source_category(reader->sink->source, text);
    }
    return reader->category;
}

static gboolean is_set(const JsonEvent *json, JsonEventKey key) {
    return json_event_has(json, key) && text_equal(json->values[key].text, TEXT("true"));
}

static void read_bound_flow(TraceEventSink *sink, const JsonEvent *json, const TraceEvent *event) {
    gboolean enters = is_set(json, KEY_FLOW_IN);
    gboolean leaves = is_set(json, KEY_FLOW_OUT);
    if (enters || leaves)
        trace_event_flow(sink, event, id_of(json->values[KEY_BIND_ID].text),
                         !enters  ? FLOW_START
                         : leaves ? FLOW_STEP
                                  : FLOW_END);
}

/* FALSE when they are missing or cannot be. */
static gboolean read_times(const JsonEvent *json, TraceEvent *event) {
    Slice *slice = &event->slice;
    if (!read_time(json, KEY_TS, &slice->ts_ns))
        return event->phase == 'M';
    if (event->phase != 'X')
        return TRUE;
    /* Chrome writes a slice that was still open with no duration, or with -1. */
    if (!json_event_has(json, KEY_DUR) || text_equal(json->values[KEY_DUR].text, TEXT("-1"))) {
        slice->dur_ns = SLICE_UNFINISHED;
        return TRUE;
    }
    return read_time(json, KEY_DUR, &slice->dur_ns) && slice->dur_ns >= 0 &&
           time_is_valid(slice->ts_ns + slice->dur_ns);
}

void json_event_read(JsonEventReader *reader, const JsonEvent *json, gint64 offset) {
    static const char *const unfit =
        "events whose phase, time, duration or id is missing or cannot be";
    TraceEventSink *sink = reader->sink;
    Source *source = sink->source;
    Text phase = text_at(reader, json, KEY_PH);
    TraceEvent event = {.phase = (char)(phase.size == 1 ? *phase.at : 0)};
    if (!json->present || (event.phase && !trace_event_open(sink, &event)))
        return;
    read_id(json, &event);
    if (!event.phase || !read_times(json, &event) || trace_event_lacks_id(&event)) {
        source_count_damage(source, ISSUE_CORRUPT, unfit, "offset", offset);
        return;
    }
    ActorId pid = actor_id(reader, json, KEY_PID);
    ActorId tid = json_event_has(json, KEY_TID) ? actor_id(reader, json, KEY_TID) : pid;
    event.actor = actors_thread(sink->actors, pid, tid, event.slice.ts_ns);
    if (!event.actor) {
        source_count_damage(source, ISSUE_UNSUPPORTED, PAST_ACTOR_LIMIT, "offset", offset);
        return;
    }
    event.thread = task_slice_track(source, event.actor->task);
    event.thread->rounding_ns = NS_PER_US;
    Text name = text_at(reader, json, KEY_NAME);
    event.slice.name = name.size ? names_intern(source->store->names, name) : NAME_NONE;
    event.slice.category = category_of(reader, text_at(reader, json, KEY_CAT));
    Text scope = text_at(reader, json, KEY_S);
    event.instant_scope = (char)(scope.size ? *scope.at : 0);
    if (json_event_has(json, KEY_ARGS) && json->values[KEY_ARGS].kind == JSON_OBJECT &&
        !json_add_arguments(sink, &event, &json->values[KEY_ARGS], reader->buffer))
        source_count_damage(source, ISSUE_CORRUPT, "events whose arguments are not JSON", "offset",
                            offset);
    if (json_event_has(json, KEY_BIND_ID))
        read_bound_flow(sink, json, &event);
    trace_event_close(sink, &event);
    reader->events += event.phase != 'M';
}
