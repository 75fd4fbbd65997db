#include "stages/parse/perfetto/track_events/annotations.h"

#include "stages/parse/input/protobuf.h"
#include "stages/parse/trace_events/json_arguments.h"

/* DebugAnnotation */
enum {
    NAME_IID = 1,
    BOOL = 2,
    UINT = 3,
    INT = 4,
    DOUBLE = 5,
    STRING = 6,
    POINTER = 7,
    NESTED = 8,
    JSON = 9,
    NAME = 10,
    MEMBERS = 11,
    ELEMENTS = 12,
    PROTO = 14,
    STRING_IID = 17
};

static void add(const Annotated *target, ArgumentValue value) {
    trace_event_argument(target->sink, target->event, value);
}

static gboolean is_too_deep(const Annotated *target, int level) {
    target->sink->arguments_left_out += level > MAX_ARGUMENT_LEVELS;
    return level > MAX_ARGUMENT_LEVELS;
}

static gboolean next_numbered(Proto *proto, guint32 number, ProtoField *field) {
    while (proto_next(proto, field))
        if (field->number == number)
            return TRUE;
    return FALSE;
}

/* NestedValue, the older form, lists a dictionary's keys apart from its values. */
static gboolean add_nested(const Annotated *target, Text message, int level) {
    enum { KEYS = 2, VALUES = 3, ITEMS = 4, OF_INT = 5, OF_DOUBLE = 6, OF_BOOL = 7, OF_STRING = 8 };
    if (is_too_deep(target, level))
        return TRUE;
    gboolean whole = TRUE;
    guint index = 0;
    Proto keys = proto_open(message);
    Proto proto = proto_open(message);
    ProtoField field;
    ProtoField key;
    while (whole && proto_next(&proto, &field)) {
        gsize outer = target->sink->key->len;
        if (field.number == ITEMS)
            trace_event_enter_element(target->sink, index++);
        else if (field.number == VALUES && (whole = next_numbered(&keys, KEYS, &key)))
            trace_event_enter_member(target->sink, key.bytes);
        if (field.number == ITEMS || field.number == VALUES)
            whole = whole && add_nested(target, field.bytes, level + 1);
        else if (field.number == OF_INT || field.number == OF_BOOL)
            add(target,
                (ArgumentValue){field.number == OF_INT ? ARG_INT : ARG_BOOL, (gint64)field.value});
        else if (field.number == OF_DOUBLE)
            add(target, (ArgumentValue){ARG_REAL, .real = proto_double(field.value)});
        else if (field.number == OF_STRING)
            add(target, (ArgumentValue){ARG_TEXT, .text = field.bytes});
        g_string_truncate(target->sink->key, outer);
    }
    return whole && !proto.broken;
}

/* What is not JSON after all is kept as text. */
static void add_json(const Annotated *target, Text json) {
    JsonScan scan = json_scan(json);
    JsonValue value = {0};
    gboolean is_value =
        json_take_value(&scan, &value) || (value.kind == JSON_WORD && value.text.size);
    if (!is_value || !json_add_arguments(target->sink, target->event, &value, target->buffer))
        add(target, (ArgumentValue){ARG_TEXT, .text = json});
}

static gboolean add_member(const Annotated *target, Text message, int level);

static gboolean add_value(const Annotated *target, Text message, int level) {
    if (is_too_deep(target, level))
        return TRUE;
    gboolean whole = TRUE;
    guint index = 0;
    Proto proto = proto_open(message);
    ProtoField field;
    while (whole && proto_next(&proto, &field)) {
        switch (field.number) {
        case BOOL:
        case UINT:
        case INT:
        case POINTER:
            add(target,
                (ArgumentValue){field.number == BOOL ? ARG_BOOL : ARG_INT, (gint64)field.value});
            break;
        case DOUBLE:
            add(target, (ArgumentValue){ARG_REAL, .real = proto_double(field.value)});
            break;
        case STRING:
        case STRING_IID: {
            Text text = field.bytes;
            whole = field.number == STRING ||
                    perfetto_interned_string(target->sequence, INTERNED_ANNOTATION_STRINGS,
                                             field.value, &text);
            if (whole)
                add(target, (ArgumentValue){ARG_TEXT, .text = text});
            break;
        }
        case NESTED:
            whole = add_nested(target, field.bytes, level + 1);
            break;
        case JSON:
            add_json(target, field.bytes);
            break;
        case MEMBERS:
            whole = add_member(target, field.bytes, level + 1);
            break;
        case ELEMENTS: {
            gsize outer = trace_event_enter_element(target->sink, index++);
            whole = add_value(target, field.bytes, level + 1);
            g_string_truncate(target->sink->key, outer);
            break;
        }
        default:
            target->sink->arguments_left_out += field.number == PROTO;
        }
    }
    return whole && !proto.broken;
}

static gboolean add_member(const Annotated *target, Text message, int level) {
    Text name = TEXT("");
    ProtoField field;
    for (Proto proto = proto_open(message); !name.size && proto_next(&proto, &field);) {
        if (field.number == NAME)
            name = field.bytes;
        else if (field.number == NAME_IID &&
                 !perfetto_interned_string(target->sequence, INTERNED_ANNOTATION_NAMES, field.value,
                                           &name))
            return FALSE;
    }
    gsize outer = trace_event_enter_member(target->sink, name);
    gboolean whole = add_value(target, message, level);
    g_string_truncate(target->sink->key, outer);
    return whole;
}

gboolean annotated_add_debug(const Annotated *target, Text debug_annotation) {
    return add_member(target, debug_annotation, 0);
}

gboolean annotated_add_location(const Annotated *target, Text source_location) {
    enum { FILE_NAME = 2, FUNCTION_NAME = 3, LINE_NUMBER = 4 };
    static const char *const keys[] = {[FILE_NAME] = "source.file_name",
                                       [FUNCTION_NAME] = "source.function_name",
                                       [LINE_NUMBER] = "source.line_number"};
    ProtoFlat fields;
    if (!proto_flatten(source_location, LINE_NUMBER, &fields))
        return FALSE;
    for (guint32 number = FILE_NAME; number <= LINE_NUMBER; number++) {
        g_string_assign(target->sink->key, keys[number]);
        if (proto_has(&fields, number))
            add(target, (ArgumentValue){number == LINE_NUMBER ? ARG_INT : ARG_TEXT,
                                        fields.ints[number], .text = fields.texts[number]});
    }
    g_string_truncate(target->sink->key, 0);
    return TRUE;
}
