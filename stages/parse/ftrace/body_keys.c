#include "stages/parse/ftrace/event_body.h"
#include "stages/parse/input/scan.h"

static gboolean is_text(const KernelField *field) {
    return field->type == FIELD_TEXT || field->type == FIELD_SYMBOL;
}

static gboolean take_number(Text *text, KernelFieldType type, gint64 *number) {
    if (!text_take(text, TEXT("0x")) && type != FIELD_HEX)
        return text_take_int(text, number);
    guint64 bits = 0;
    gboolean taken = text_take_hex(text, &bits);
    *number = (gint64)bits;
    return taken;
}

/* Finds the first word of `text` that is the field's key and a value of its type. Returns where it
 * starts, or NULL. `rest` is what follows a number, or a text's key. */
static const char *find_field(Text text, const KernelField *field, gint64 *number, Text *rest) {
    for (; text.size; text_take_until(&text, ' ')) {
        *rest = text;
        if ((text_take(rest, field->key) || (field->alias.size && text_take(rest, field->alias))) &&
            (is_text(field) || take_number(rest, field->type, number)))
            return text.at;
    }
    return NULL;
}

/* A name can hold anything, even blanks, so only the next field ends it. */
static Text take_text(Text *rest, const KernelField *next) {
    Text text = *rest;
    Text later = *rest;
    text_take_until(&later, ' ');
    gint64 number = 0;
    const char *end = next->type ? find_field(later, next, &number, &later) : NULL;
    if (end)
        text = text_between(text.at, end - 1);
    *rest = text_after(*rest, text.size);
    return text;
}

gboolean body_split_by_keys(const KernelEventType *type, Text body, KernelEvent *event) {
    kernel_event_clear_values(event, type);
    Text unread = body;
    KernelValue *value = event->values;
    for (const KernelField *field = type->fields; field->type; field++, value++) {
        Text rest;
        /* The raw form has the fields in another order. */
        if (!find_field(unread, field, &value->number, &rest) &&
            !find_field(body, field, &value->number, &rest)) {
            if (field->optional)
                continue;
            return FALSE;
        }
        if (is_text(field))
            value->text = take_text(&rest, field + 1);
        if (event->may_be_cut && !rest.size && field[1].type)
            return FALSE;
        unread = rest;
    }
    return TRUE;
}
