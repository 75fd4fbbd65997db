#include "stages/parse/trace_events/json_arguments.h"

/* A word that is no number, such as null or NaN, is kept as text. So is a whole number that is too
 * large, as it is an id. */
static ArgumentValue value_of_word(Text word) {
    ArgumentValue value = {ARG_INT, .text = word};
    Text rest = word;
    if (text_take_int(&rest, &value.integer) && !rest.size)
        return value;
    if (text_equal(word, TEXT("true")) || text_equal(word, TEXT("false")))
        return (ArgumentValue){ARG_BOOL, *word.at == 't'};
    gboolean is_whole = TRUE;
    for (size_t i = 0; is_whole && i < word.size; i++)
        is_whole = g_ascii_isdigit(word.at[i]);
    value.type = !is_whole && text_to_double(word, &value.real) ? ARG_REAL : ARG_TEXT;
    return value;
}

gboolean json_add_arguments(TraceEventSink *sink, const TraceEvent *event, const JsonValue *value,
                            GString *buffer) {
    if (value->kind == JSON_WORD || value->kind == JSON_STRING) {
        trace_event_argument(sink, event,
                             value->kind == JSON_WORD
                                 ? value_of_word(value->text)
                                 : (ArgumentValue){ARG_TEXT, .text = json_text(value, buffer)});
        return TRUE;
    }
    JsonScan scan = json_scan_inside(value);
    gboolean is_object = value->kind == JSON_OBJECT;
    gboolean whole = TRUE;
    JsonValue key = {0};
    JsonValue inner = {0};
    for (guint index = 0;
         whole && (is_object ? json_take_key(&scan, &key) : json_next_byte(&scan, ',') != ']') &&
         json_take_value(&scan, &inner);
         index++) {
        gsize outer = is_object ? trace_event_enter_member(sink, json_text(&key, buffer))
                                : trace_event_enter_element(sink, index);
        whole = json_add_arguments(sink, event, &inner, buffer);
        g_string_truncate(sink->key, outer);
    }
    return whole && !scan.fault;
}
