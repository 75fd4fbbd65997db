/* Finds the events in a stream. Streams 0 and 1 give each event's size; a thread's does not, so
 * nothing can be read after an event of an undeclared type. */
#include "stages/parse/input/bytes.h"
#include "stages/parse/unreal/utrace/packets.h"
#include "stages/parse/unreal/utrace/trace.h"
#include "stages/store/model/unread.h"

enum { UID_DECLARATION = 0, UID_AUX = 1, UID_AUX_END = 3, UID_FIRST_DECLARED = 16 };
enum { SERIAL_BYTES = 3, AUX_HEADER_BYTES = 4, MAX_NESTED_EVENTS = 16 };

typedef enum { STEP_DONE, STEP_CUT, STEP_BROKEN } Step;

typedef struct {
    Trace *trace;
    Input *input;
    int stream;
    /* Those that wait for the end of their aux data: other events can come in between. */
    Event events[MAX_NESTED_EVENTS];
    int waiting;
} Stream;

static const EventHandler *find_handler(const char *name) {
    const EventHandler *const tables[] = {utrace_cpu_handlers, utrace_gpu_handlers,
                                          utrace_session_handlers};
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const EventHandler *handler = tables[i]; handler->name; handler++)
            if (strcmp(handler->name, name) == 0)
                return handler;
    return NULL;
}

static gboolean declare(Trace *trace, Text declaration) {
    EventType *type = event_type_read(declaration, trace->protocol);
    if (!type)
        return FALSE;
    type->handler = find_handler(type->name);
    if (type->uid >= trace->types->len)
        g_ptr_array_set_size(trace->types, (int)type->uid + 1);
    event_type_free(trace->types->pdata[type->uid]);
    trace->types->pdata[type->uid] = type;
    return TRUE;
}

static EventType *type_of(const Trace *trace, guint uid) {
    return uid < trace->types->len ? trace->types->pdata[uid] : NULL;
}

static void dispatch(Trace *trace, const Event *event) {
    const EventHandler *handler = event->type->handler;
    if (handler && handler->pass == trace->pass)
        handler->read(trace, event, handler->variant);
    else if (!handler && trace->pass == PASS_TIMES)
        type_of(trace, event->type->uid)->unread++;
}

static size_t aux_size(guint64 header) {
    return header >> 13;
}

static guint aux_field(guint64 header) {
    return header >> 8 & (MAX_AUX_FIELDS - 1);
}

static gboolean read_record(Stream *stream, guint uid, Text record) {
    if (uid == UID_DECLARATION)
        return stream->trace->pass != PASS_DEFINITIONS || declare(stream->trace, record);
    const EventType *type = type_of(stream->trace, uid);
    Text bytes;
    if (!type || !bytes_take(&record, type->fixed_size, &bytes))
        return FALSE;
    event_start(stream->events, type, stream->stream, bytes);
    while (type->handler && record.size) {
        guint64 header = 0;
        if (*record.at == UID_AUX_END)
            record = text_after(record, 1);
        else if (!bytes_take_number(&record, AUX_HEADER_BYTES, &header) ||
                 !bytes_take(&record, aux_size(header), &bytes) ||
                 !event_add_aux(stream->events, aux_field(header), bytes))
            return FALSE;
    }
    dispatch(stream->trace, stream->events);
    return TRUE;
}

/* The bytes last until the stream is read again. */
static gboolean take(Stream *stream, size_t count, Text *bytes) {
    Text ahead = input_peek(stream->input, count);
    return bytes_take(&ahead, count, bytes) && input_skip(stream->input, count);
}

static Step step_sized(Stream *stream) {
    Text bytes;
    if (!take(stream, 4, &bytes))
        return STEP_CUT;
    guint uid = bytes_number(bytes.at, 2);
    if (!take(stream, bytes_number(bytes.at + 2, 2), &bytes))
        return STEP_CUT;
    if (!read_record(stream, uid, bytes) && stream->trace->pass == PASS_DEFINITIONS)
        trace_damage(stream->trace, stream, "declarations or names could not be read");
    return STEP_DONE;
}

static Step step_aux(Stream *stream) {
    Text bytes;
    if (!take(stream, AUX_HEADER_BYTES, &bytes))
        return STEP_CUT;
    guint64 header = bytes_number(bytes.at, AUX_HEADER_BYTES);
    if (!take(stream, aux_size(header), &bytes))
        return STEP_CUT;
    return stream->waiting &&
                   event_add_aux(&stream->events[stream->waiting - 1], aux_field(header), bytes)
               ? STEP_DONE
               : STEP_BROKEN;
}

/* The size of the time after a marker that enters or leaves a scope; -1 if the uid is none. */
static int marker_size(int protocol, guint uid) {
    if (uid == 4 || uid == 5)
        return 0;
    if (protocol >= 7 && (uid == 6 || uid == 7))
        return 8;
    return uid == 8 || uid == (protocol >= 7 ? 9 : 12) ? 7 : -1;
}

static Step step_event(Stream *stream, guint uid) {
    const EventType *type = type_of(stream->trace, uid);
    if (!type || stream->waiting == MAX_NESTED_EVENTS)
        return STEP_BROKEN;
    size_t serial_size = type->flags & TYPE_NO_SERIAL ? 0 : SERIAL_BYTES;
    Text bytes;
    if (!take(stream, serial_size + type->fixed_size, &bytes))
        return STEP_CUT;
    Event *event = &stream->events[stream->waiting];
    event_start(event, type, stream->stream, text_after(bytes, serial_size));
    if (type->flags & TYPE_HAS_AUX)
        stream->waiting++;
    else
        dispatch(stream->trace, event);
    return STEP_DONE;
}

static Step step_thread(Stream *stream) {
    guint8 first = (guint8)*input_peek(stream->input, 1).at;
    if (first == UID_AUX << 1)
        return step_aux(stream);
    Text bytes;
    if (!take(stream, 1 + (first & 1), &bytes))
        return STEP_CUT;
    guint uid = bytes_number(bytes.at, bytes.size) >> 1;
    if (uid >= UID_FIRST_DECLARED)
        return step_event(stream, uid);
    if (uid == UID_AUX_END && stream->waiting) {
        dispatch(stream->trace, &stream->events[--stream->waiting]);
        return STEP_DONE;
    }
    int size = marker_size(stream->trace->protocol, uid);
    if (size < 0)
        return STEP_BROKEN;
    return take(stream, size, &bytes) ? STEP_DONE : STEP_CUT;
}

static void report_end(const Stream *stream, Step step) {
    Source *source = stream->trace->source;
    const GError *failure = input_failure(stream->input);
    if (step == STEP_BROKEN)
        trace_damage(stream->trace, stream,
                     "threads are read only up to an unknown or broken event");
    else if (failure)
        source_add_issue(source, ISSUE_CORRUPT, "%s, so the rest of stream %d is lost",
                         failure->message, stream->stream);
    else if (step == STEP_CUT || stream->waiting)
        source_count_damage(source, ISSUE_TRUNCATED, "streams end inside an event", "stream",
                            stream->stream);
}

static void count_unread(Trace *trace) {
    for (guint uid = 0; uid < trace->types->len; uid++) {
        EventType *type = type_of(trace, uid);
        if (!type || !type->unread)
            continue;
        /* The trace's own bookkeeping starts with a dollar sign. */
        if (*type->name != '$')
            source_count_unread(trace->source, text_of(type->name), type->unread);
        type->unread = 0;
    }
}

void trace_read_stream(Trace *trace, Input *input, int stream) {
    Stream reading = {trace, input, stream};
    trace->latest_cycle = 0;
    trace->open_scopes = 0;
    Step step = STEP_DONE;
    while (step == STEP_DONE && input_peek(input, 1).size)
        step = stream < STREAM_FIRST_THREAD ? step_sized(&reading) : step_thread(&reading);
    if (trace->pass == PASS_DEFINITIONS)
        report_end(&reading, step);
    if (trace->pass == PASS_TIMES)
        count_unread(trace);
    for (int i = 0; i < MAX_NESTED_EVENTS; i++)
        event_clear(&reading.events[i]);
}
