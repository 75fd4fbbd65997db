#include "stages/parse/trace_events/trace_event.h"

#include <math.h>
#include <xxhash.h>

#include "stages/store/model/tracks.h"
#include "stages/store/model/unread.h"

typedef enum { UNREAD, BEGIN, END, COMPLETE, INSTANT, FLOW, COUNTER, METADATA } Action;

static const struct {
    Action action;
    gboolean by_id;   /* it pairs by its id and category, on no thread */
    gboolean by_name; /* the older kind, where the name stands for the category */
    FlowRole role;
} phases[256] = {
    ['B'] = {BEGIN},
    ['E'] = {END},
    ['X'] = {COMPLETE},
    ['i'] = {INSTANT},
    ['I'] = {INSTANT},
    ['R'] = {INSTANT},
    ['b'] = {BEGIN, TRUE},
    ['e'] = {END, TRUE},
    ['n'] = {INSTANT, TRUE},
    ['S'] = {BEGIN, TRUE, TRUE},
    ['F'] = {END, TRUE, TRUE},
    ['T'] = {INSTANT, TRUE, TRUE},
    ['p'] = {INSTANT, TRUE, TRUE},
    ['s'] = {FLOW, .role = FLOW_START},
    ['t'] = {FLOW, .role = FLOW_STEP},
    ['f'] = {FLOW, .role = FLOW_END},
    ['C'] = {COUNTER},
    ['M'] = {METADATA},
};
#define PHASE_OF(event) phases[(guint8)(event)->phase]

TraceEventSink *trace_event_sink_new(Source *source, const char *unread_prefix) {
    TraceEventSink *sink = g_new(TraceEventSink, 1);
    *sink = (TraceEventSink){source,
                             unread_prefix,
                             actors_new(source),
                             lanes_new(source),
                             g_string_new(NULL),
                             g_array_new(FALSE, FALSE, sizeof(FlowStep)),
                             g_string_new(NULL)};
    return sink;
}

void trace_event_sink_close(TraceEventSink *sink, LaneFinder find, gpointer data) {
    lanes_close(sink->lanes, find, data);
    for (int phase = 0; phase < 256; phase++) {
        char name[] = "phase_?";
        if (g_ascii_isgraph(phase))
            name[strlen("phase_")] = (char)phase;
        if (sink->unread_phases[phase])
            source_count_unread_of(sink->source, sink->unread_prefix, text_of(name),
                                   sink->unread_phases[phase]);
    }
    if (sink->arguments_left_out)
        source_count_unread_of(sink->source, sink->unread_prefix, TEXT("arguments"),
                               sink->arguments_left_out);
    actors_close(sink->actors);
    g_string_free(sink->key, TRUE);
    g_string_free(sink->counter_name, TRUE);
    g_array_unref(sink->flows);
    g_free(sink);
}

gboolean trace_event_lacks_id(const TraceEvent *event) {
    return (PHASE_OF(event).by_id || PHASE_OF(event).action == FLOW) &&
           event->id_kind == EVENT_ID_NONE;
}

gboolean trace_event_open(TraceEventSink *sink, const TraceEvent *event) {
    sink->arguments = 0;
    sink->flows->len = 0;
    sink->unread_phases[(guint8)event->phase] += PHASE_OF(event).action == UNREAD;
    return PHASE_OF(event).action != UNREAD;
}

gsize trace_event_enter_member(TraceEventSink *sink, Text name) {
    gsize outer = sink->key->len;
    if (outer)
        g_string_append_c(sink->key, '.');
    g_string_append_len(sink->key, name.at, (gssize)MIN(name.size, MAX_ARGUMENT_KEY_BYTES));
    return outer;
}

gsize trace_event_enter_element(TraceEventSink *sink, guint index) {
    gsize outer = sink->key->len;
    g_string_append_printf(sink->key, "[%u]", index);
    return outer;
}

static const char *name_of(const TraceEventSink *sink, const TraceEvent *event) {
    return event->slice.name ? names_text(sink->source->store->names, event->slice.name) : "";
}

/* Each argument of a counter event is a series: "NAME KEY", or NAME alone for the key "value". */
static void count(TraceEventSink *sink, const TraceEvent *event, ArgumentValue value) {
    double number = value.type == ARG_REAL ? value.real : (double)value.integer;
    if (value.type == ARG_TEXT && !text_to_double(value.text, &number))
        number = NAN;
    GString *name = g_string_assign(sink->counter_name, name_of(sink, event));
    if (event->id_kind != EVENT_ID_NONE)
        g_string_append_printf(name, "[%" G_GUINT64_FORMAT "]", event->id);
    if (!name->len || !g_str_equal(sink->key->str, "value"))
        g_string_append(name->len ? g_string_append_c(name, ' ') : name, sink->key->str);
    Text title = {name->str, name->len};
    track_add(event->actor ? source_process_counter(sink->source, event->actor->process, title)
                           : source_named_track(sink->source, TRACK_COUNTER, title),
              event->slice.ts_ns, isfinite(number) ? number : NAN);
}

static void read_metadata(TraceEventSink *sink, const TraceEvent *event, ArgumentValue value) {
    if (!event->actor || value.type != ARG_TEXT || !g_str_equal(sink->key->str, "name"))
        return;
    if (g_str_equal(name_of(sink, event), "thread_name"))
        task_list_name(sink->source, event->actor->task, event->slice.ts_ns, value.text);
    else if (g_str_equal(name_of(sink, event), "process_name"))
        actors_name_process(sink->actors, event->actor, value.text);
    else if (g_str_equal(name_of(sink, event), MAY_LACK_LAST_END))
        task_slice_track(sink->source, event->actor->task)->may_lack_last_end = TRUE;
}

static void keep_argument(TraceEventSink *sink, ArgumentValue value) {
    Source *source = sink->source;
    NameId key = names_intern(source->store->names, (Text){sink->key->str, sink->key->len});
    if (value.type == ARG_INT)
        arguments_add_int(source, key, value.integer);
    else if (value.type == ARG_REAL)
        arguments_add_real(source, key, value.real);
    else if (value.type == ARG_BOOL)
        arguments_add_bool(source, key, value.integer != 0);
    else
        arguments_add_text(source, key, value.text);
}

void trace_event_argument(TraceEventSink *sink, const TraceEvent *event, ArgumentValue value) {
    Action action = PHASE_OF(event).action;
    if (sink->arguments == MAX_EVENT_ARGUMENTS || action == FLOW) {
        sink->arguments_left_out++;
        return;
    }
    sink->arguments++;
    if (action == COUNTER)
        count(sink, event, value);
    else if (action == METADATA)
        read_metadata(sink, event, value);
    else
        keep_argument(sink, value);
}

static NameId plain_flow_name(TraceEventSink *sink) {
    if (!sink->flow_name)
        sink->flow_name = names_intern(sink->source->store->names, TEXT("flow"));
    return sink->flow_name;
}

void trace_event_flow(TraceEventSink *sink, const TraceEvent *event, guint64 id, FlowRole role) {
    FlowStep step = {event->slice.ts_ns, (gint64)id, plain_flow_name(sink), role};
    g_array_append_val(sink->flows, step);
}

static const Task *process_of(const TraceEvent *event) {
    return event->actor ? event->actor->process : NULL;
}

static gint64 async_key(const TraceEvent *event) {
    const Task *owner = event->id_kind == EVENT_ID_IN_PROCESS ? process_of(event) : NULL;
    const guint64 parts[] = {
        event->id, PHASE_OF(event).by_name,
        PHASE_OF(event).by_name ? event->slice.name : event->slice.category,
        owner ? (guint64)owner->index + 1 : 0,
        event->id_scope.size ? XXH3_64bits(event->id_scope.at, event->id_scope.size) : 0};
    return (gint64)XXH3_64bits(parts, sizeof parts);
}

/* Sets the mark's key and group, or returns the thread's track. */
static SliceTrack *find_place(TraceEventSink *sink, const TraceEvent *event, LaneMark *mark) {
    char scope = PHASE_OF(event).action == INSTANT ? event->instant_scope : 0;
    if (PHASE_OF(event).by_id) {
        mark->key = async_key(event);
        mark->group = lanes_group(sink->lanes, process_of(event), NAME_NONE);
    } else if (scope == 'g' || scope == 'p') {
        mark->group = lanes_group(sink->lanes, scope == 'p' ? process_of(event) : NULL, NAME_NONE);
    } else {
        mark->key = event->track_key;
        return event->thread;
    }
    return NULL;
}

static void add_mark(TraceEventSink *sink, SliceTrack *thread, const LaneMark *mark) {
    if (thread)
        thread_add_mark(sink->source, thread, mark);
    else
        lanes_add(sink->lanes, mark);
}

static void add_flows(TraceEventSink *sink, SliceTrack *thread, LaneMark mark) {
    mark.kind = LANE_FLOW;
    for (guint i = 0; i < sink->flows->len; i++) {
        mark.flow = g_array_index(sink->flows, FlowStep, i);
        add_mark(sink, thread, &mark);
    }
}

void trace_event_close(TraceEventSink *sink, const TraceEvent *event) {
    Action action = PHASE_OF(event).action;
    if (action == COUNTER || action == METADATA)
        return;
    LaneMark mark = {.slice = event->slice, .writer = event->writer};
    SliceTrack *thread = find_place(sink, event, &mark);
    if (action == FLOW) {
        mark.kind = LANE_FLOW;
        mark.flow = (FlowStep){event->slice.ts_ns, (gint64)event->id,
                               event->slice.name ? event->slice.name : plain_flow_name(sink),
                               PHASE_OF(event).role};
        add_mark(sink, thread, &mark);
        return;
    }
    mark.kind = action == BEGIN ? LANE_BEGIN : action == END ? LANE_END : LANE_WHOLE;
    mark.slice.args = sink->arguments ? arguments_end(sink->source) : 0;
    mark.slice.depth = action == INSTANT ? DEPTH_INSTANT : DEPTH_UNKNOWN;
    if (action != COMPLETE)
        mark.slice.dur_ns = 0;
    if (action != END && !mark.slice.name)
        mark.slice.name = names_intern(sink->source->store->names, TEXT("(no name)"));
    /* A step goes to its key's lane, which the key has only while the slice is open. */
    if (action == END && sink->flows->len)
        add_flows(sink, thread, mark);
    add_mark(sink, thread, &mark);
    if (action != END && sink->flows->len)
        add_flows(sink, thread, mark);
}
