#include "stages/parse/unreal/utrace/event.h"

#include "stages/parse/input/bytes.h"
#include "stages/parse/unreal/utrace/packets.h"

enum { KIND_WIDTH_BITS = 3, KIND_FLOAT = 0x40, KIND_ARRAY = 0x80 };
enum { FAMILY_ORDINARY, FAMILY_REFERENCE, FAMILY_DEFINITION };
enum { MAX_FIELD_BYTES = 16 << 20 };

static void field_clear(gpointer field) {
    g_free(((EventField *)field)->name);
}

void event_type_free(EventType *type) {
    if (!type)
        return;
    g_free(type->name);
    g_array_unref(type->fields);
    g_free(type);
}

static gboolean add_field(EventType *type, Text entry, Text *names) {
    int family = entry.size == 8 ? entry.at[0] : FAMILY_ORDINARY;
    const char *at = text_end(entry) - 6;
    EventField field = {.offset = bytes_number(at, 2),
                        .size = bytes_number(at + 2, 2),
                        .kind = (guint8)at[family == FAMILY_DEFINITION ? 5 : 4]};
    Text name;
    if (!bytes_take(names, family == FAMILY_DEFINITION ? 0 : (guint8)at[5], &name))
        return FALSE;
    if (family != FAMILY_ORDINARY)
        field.size = 1U << (field.kind & KIND_WIDTH_BITS);
    else if (field.kind & KIND_ARRAY)
        field.size = 0;
    if (field.size)
        type->fixed_size = MAX(type->fixed_size, field.offset + field.size);
    field.name = text_to_utf8(name);
    g_array_append_val(type->fields, field);
    return TRUE;
}

EventType *event_type_read(Text declaration, int protocol) {
    size_t entry_size = protocol == 5 ? 6 : 8;
    Text head;
    Text entries;
    Text logger;
    Text name;
    if (!bytes_take(&declaration, 6, &head) ||
        !bytes_take(&declaration, (guint8)head.at[2] * entry_size, &entries) ||
        !bytes_take(&declaration, (guint8)head.at[4], &logger) ||
        !bytes_take(&declaration, (guint8)head.at[5], &name))
        return NULL;
    g_autoptr(EventType) type = g_new(EventType, 1);
    *type = (EventType){
        .uid = bytes_number(head.at, 2),
        .name = g_strdup_printf("%.*s.%.*s", (int)logger.size, logger.at, (int)name.size, name.at),
        .flags = (guint8)head.at[3],
        .fields = g_array_new(FALSE, FALSE, sizeof(EventField)),
    };
    g_array_set_clear_func(type->fields, field_clear);
    for (Text entry; bytes_take(&entries, entry_size, &entry);)
        if (!add_field(type, entry, &declaration))
            return NULL;
    return g_steal_pointer(&type);
}

static GString *appended(GString *string, Text bytes) {
    return g_string_append_len(string ? string : g_string_new(NULL), bytes.at, (gssize)bytes.size);
}

void event_start(Event *event, const EventType *type, int stream, Text fixed) {
    event->type = type;
    event->stream = stream;
    if (!type->handler)
        return;
    event->fixed = appended(event->fixed ? g_string_truncate(event->fixed, 0) : NULL, fixed);
    for (guint field = 0; field < MIN(type->fields->len, MAX_AUX_FIELDS); field++)
        if (event->aux[field])
            g_string_truncate(event->aux[field], 0);
}

gboolean event_add_aux(Event *event, guint field, Text bytes) {
    if (!event->type->handler || field >= event->type->fields->len)
        return TRUE;
    event->aux[field] = appended(event->aux[field], bytes);
    return event->aux[field]->len <= MAX_FIELD_BYTES;
}

void event_clear(Event *event) {
    if (event->fixed)
        g_string_free(event->fixed, TRUE);
    for (guint field = 0; field < MAX_AUX_FIELDS; field++)
        if (event->aux[field])
            g_string_free(event->aux[field], TRUE);
}

static const EventField *find(const Event *event, const char *name) {
    for (guint i = 0; i < event->type->fields->len; i++) {
        const EventField *field = &g_array_index(event->type->fields, EventField, i);
        if (strcmp(field->name, name) == 0)
            return field;
    }
    return NULL;
}

gboolean event_has(const Event *event, const char *field) {
    return find(event, field) != NULL;
}

guint64 event_number(const Event *event, const char *field) {
    const EventField *found = find(event, field);
    return found && found->size
               ? bytes_number(event->fixed->str + found->offset, MIN(found->size, 8))
               : 0;
}

double event_real(const Event *event, const char *field) {
    const EventField *found = find(event, field);
    if (!found || !found->size)
        return 0;
    guint64 bits = event_number(event, field);
    return found->kind & KIND_FLOAT ? bytes_real(bits, found->size)
                                    : (double)bytes_signed(bits, MIN(found->size, 8));
}

Text event_bytes(const Event *event, const char *field) {
    const EventField *found = find(event, field);
    ptrdiff_t index =
        found ? found - (const EventField *)event->type->fields->data : MAX_AUX_FIELDS;
    const GString *aux = index < MAX_AUX_FIELDS ? event->aux[index] : NULL;
    return aux ? (Text){aux->str, aux->len} : TEXT("");
}

static gboolean is_printable(Text text) {
    for (size_t i = 0; i < text.size; i++)
        if (!g_ascii_isprint(text.at[i]))
            return FALSE;
    return TRUE;
}

char *event_string(const Event *event, const char *field) {
    const EventField *found = find(event, field);
    Text bytes = event_bytes(event, field);
    /* Important events are reported to put 8-bit text in fields that they declare wide. */
    gboolean narrow =
        bytes.size % 2 || (event->stream < STREAM_FIRST_THREAD && is_printable(bytes));
    return bytes_to_utf8(bytes, found && (found->kind & KIND_WIDTH_BITS) && !narrow ? 2 : 1);
}
