/* Chrome's Trace Event JSON: an array of events, which need not be closed, an object that has one
 * under "traceEvents", or events with no array around them. One event is in memory at a time. */
#include "stages/parse/format.h"
#include "stages/parse/input/banner.h"
#include "stages/parse/trace_events/json_event.h"
#include "stages/store/model/unread.h"

enum { WINDOW_BYTES = 4096, MAX_EVENT_BYTES = 16 << 20 };

#define EVENTS_KEY TEXT("traceEvents")

typedef struct {
    Input *input;
    Source *source;
    JsonEventReader events;
} Reader;

static gboolean looks_like_event(const JsonEvent *event) {
    return json_event_has(event, KEY_PH) && event->values[KEY_PH].kind == JSON_STRING &&
           event->values[KEY_PH].text.size == 1 &&
           (json_event_has(event, KEY_TS) || json_event_has(event, KEY_PID) ||
            json_event_has(event, KEY_NAME));
}

/* These two are at an opening brace. */
static gboolean has_events_key(JsonScan scan) {
    JsonValue key = {0};
    JsonValue value = {0};
    for (scan.at++; json_take_key(&scan, &key);) {
        if (text_equal(key.text, EVENTS_KEY))
            return json_next_byte(&scan, ' ') == '[';
        if (!json_take_value(&scan, &value))
            break;
    }
    return FALSE;
}

static gboolean starts_with_event(JsonScan scan) {
    JsonEvent event = {0};
    while (json_next_byte(&scan, ',') == '{' && !json_event_scan(&scan, &event) && !event.present)
        continue;
    return looks_like_event(&event);
}

static gboolean opens_trace(Text text) {
    JsonScan scan = json_scan(text);
    char first = json_next_byte(&scan, ' ');
    scan.at += first == '[';
    return (first == '{' && has_events_key(scan)) || starts_with_event(scan);
}

/* Where the trace starts, below any banner; NULL when there is none. */
static const char *find_trace(Text start) {
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    Line line;
    for (int above = 0; above <= MAX_BANNER_LINES && input_line(input, &line);) {
        Text text = text_trim(line.text);
        if (text.size && opens_trace(text_between(text.at, text_end(start))))
            return text.at;
        if (is_code_fence(text) || text_starts(text, TEXT("{")))
            break;
        above += text.size > 0;
    }
    return NULL;
}

static Probe probe(Text start) {
    const char *trace = find_trace(start);
    return !trace ? PROBE_NO : trace == text_trim(start).at ? PROBE_CERTAIN : PROBE_MAYBE;
}

/* Moves past white space and `also`, and returns the next byte; -1 at the end. */
static int next_byte(Input *input, char also) {
    for (Text window; (window = input_peek(input, 1)).size;) {
        JsonScan scan = json_scan(window);
        char byte = json_next_byte(&scan, also);
        input_skip(input, scan.at - window.at);
        if (scan.at != scan.end)
            return (guint8)byte;
    }
    return -1;
}

/* At an opening brace, which it stays at. `size` is that of the object. */
static JsonFault peek_event(Input *input, JsonEvent *event, size_t *size) {
    for (size_t wanted = WINDOW_BYTES;; wanted = MIN(2 * *size, MAX_EVENT_BYTES)) {
        Text window = input_peek(input, wanted);
        JsonScan scan = json_scan(window);
        JsonFault fault = json_event_scan(&scan, event);
        *size = scan.at - window.at;
        if (fault != JSON_CUT || window.size < wanted)
            return fault;
        if (wanted == MAX_EVENT_BYTES)
            return JSON_BROKEN;
    }
}

/* Moves to the next whole event. FALSE when there is none. */
static gboolean find_event(Input *input) {
    for (Text window; input_skip(input, 1) && (window = input_peek(input, 1)).size;) {
        const char *brace = memchr(window.at, '{', window.size);
        input_skip(input, brace ? (size_t)(brace - window.at) : window.size - 1);
        JsonEvent event;
        size_t size = 0;
        if (brace && !peek_event(input, &event, &size) && looks_like_event(&event))
            return TRUE;
    }
    return FALSE;
}

/* Reads the events that lie whole in what is already buffered, which is the bulk of them. */
static void read_buffered(Reader *reader) {
    Text window = input_peek(reader->input, WINDOW_BYTES);
    gint64 offset = input_offset(reader->input);
    JsonScan scan = json_scan(window);
    const char *done = scan.at;
    JsonEvent event;
    while (json_next_byte(&scan, ',') == '{') {
        const char *start = scan.at;
        if (json_event_scan(&scan, &event))
            break;
        json_event_read(&reader->events, &event, offset + (start - window.at));
        done = scan.at;
    }
    input_skip(reader->input, done - window.at);
}

typedef enum { LIST_CLOSED, LIST_OPEN, LIST_SPOILT /* and reported */ } ListEnd;

static ListEnd read_list(Reader *reader) {
    Input *input = reader->input;
    for (;;) {
        read_buffered(reader);
        int byte = next_byte(input, ',');
        if (byte < 0 || (byte == ']' && input_skip(input, 1)))
            return byte < 0 ? LIST_OPEN : LIST_CLOSED;
        gint64 offset = input_offset(input);
        JsonEvent event;
        size_t size = 0;
        JsonFault fault = byte == '{' ? peek_event(input, &event, &size) : JSON_BROKEN;
        if (!fault) {
            json_event_read(&reader->events, &event, offset);
            input_skip(input, size);
            continue;
        }
        gboolean goes_on = find_event(input);
        if (fault == JSON_CUT && !goes_on)
            source_add_issue(reader->source, ISSUE_TRUNCATED,
                             "the trace ends inside the event at offset %" G_GINT64_FORMAT, offset);
        else
            source_count_damage(
                reader->source, ISSUE_CORRUPT,
                "stretches that are not JSON, or events past the limit of 16 MiB or "
                "64 levels, left out",
                "offset", offset);
        if (!goes_on)
            return LIST_SPOILT;
    }
}

/* Moves past a member's value of any size, up to the comma or brace after it. */
static void skip_value(Input *input) {
    gint64 level = 0;
    gboolean in_string = FALSE;
    gboolean escaped = FALSE;
    for (Text window; (window = input_peek(input, 1)).size; input_skip(input, window.size)) {
        for (size_t at = 0; at < window.size; at++) {
            char byte = window.at[at];
            if (!in_string && level <= 0 && (byte == ',' || byte == '}')) {
                input_skip(input, at);
                return;
            }
            if (!in_string)
                level += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
            in_string ^= byte == '"' && !escaped;
            escaped = in_string && !escaped && byte == '\\';
        }
    }
}

static gboolean is_bookkeeping(Text key) {
    static const char *const keys[] = {"displayTimeUnit", "otherData", "metadata",
                                       "controllerTraceDataKey", "beginningOfTime"};
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
        if (text_equal(key, text_of(keys[i])))
            return TRUE;
    return FALSE;
}

/* After the opening brace. FALSE when nothing after it can be read. */
static gboolean read_object(Reader *reader) {
    Input *input = reader->input;
    for (;;) {
        if (next_byte(input, ',') == '}')
            return input_skip(input, 1);
        Text window = input_peek(input, WINDOW_BYTES);
        JsonScan scan = json_scan(window.size ? window : TEXT(""));
        JsonValue key = {0};
        if (!json_take_key(&scan, &key)) {
            gboolean is_cut = scan.fault == JSON_CUT && window.size < WINDOW_BYTES;
            source_add_issue(reader->source, is_cut ? ISSUE_TRUNCATED : ISSUE_CORRUPT,
                             "the trace's object %s at offset %" G_GINT64_FORMAT,
                             is_cut ? "is still open where the file ends," : "is not JSON",
                             input_offset(input));
            return FALSE;
        }
        gboolean has_events = text_equal(key.text, EVENTS_KEY);
        if (!has_events && !is_bookkeeping(key.text))
            source_count_unread_of(reader->source, "json", key.text, 1);
        input_skip(input, scan.at - window.at);
        if (!has_events || next_byte(input, ' ') != '[')
            skip_value(input);
        else if (input_skip(input, 1) && read_list(reader) == LIST_SPOILT)
            return FALSE;
    }
}

/* Reads one array or object, or all the events that stand alone. FALSE when nothing can follow. */
static gboolean read_document(Reader *reader, int first) {
    Input *input = reader->input;
    if (first == '{' && starts_with_event(json_scan(input_peek(input, PROBE_BYTES))))
        return read_list(reader) == LIST_CLOSED;
    input_skip(input, 1);
    return first == '{' ? read_object(reader) : read_list(reader) == LIST_CLOSED;
}

static void read_documents(Reader *reader) {
    Input *input = reader->input;
    for (int first; (first = next_byte(input, ',')) >= 0;) {
        if (first != '{' && first != '[') {
            /* A prompt or a note below the trace is harmless, unless events follow it. */
            gint64 offset = input_offset(input);
            if (!find_event(input))
                return;
            source_count_damage(reader->source, ISSUE_CORRUPT,
                                "places where events go on after the trace's end", "offset",
                                offset);
            first = '{';
        }
        if (!read_document(reader, first))
            return;
    }
}

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    source->clock = SOURCE_CLOCK_OWN;
    Text start = input_peek(input, PROBE_BYTES);
    const char *trace = find_trace(start);
    input_skip(input, trace ? trace - start.at : 0);
    /* A log that is too long for a banner, under `--format`. */
    for (Line line; !trace && next_byte(input, ' ') >= 0;) {
        Text rest = input_peek(input, PROBE_BYTES);
        if (*rest.at == '{' || opens_trace(rest) || !input_line(input, &line))
            break;
    }
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GString) category = g_string_new(NULL);
    Reader reader = {input, source, {trace_event_sink_new(source, "json"), buffer, category}};
    read_documents(&reader);
    trace_event_sink_close(reader.events.sink, NULL, NULL);
    if (reader.events.events)
        return TRUE;
    const Damage *damage = source->damage->len ? &g_array_index(source->damage, Damage, 0) : NULL;
    if (damage)
        return FAIL(error, ERROR_CORRUPT,
                    "no event could be read; %s: %" G_GINT64_FORMAT
                    ", the first at %s %" G_GINT64_FORMAT,
                    damage->problem, damage->count, damage->unit, damage->first_position);
    return FAIL(
        error, ERROR_EMPTY,
        "it holds no whole slice, instant or counter up to its end, at offset %" G_GINT64_FORMAT,
        input_offset(input));
}

const Format chrome_json_format = {
    .name = "chrome_json",
    .description = "Chrome's Trace Event JSON, from an engine, a browser or export chrome",
    .probe = probe,
    .parse = parse,
};
