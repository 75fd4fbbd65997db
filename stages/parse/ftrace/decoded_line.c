#include "stages/parse/ftrace/decoded_line.h"

#include "base/short_text.h"

typedef struct {
    BodyLayout layout;
    size_t size;
    char name[EVENT_NAME_BYTES];
} NamedLayout;

struct LineDecoder {
    LineSplitter *splitter;
    NamedLayout layouts[EVENT_NAME_SLOTS];
};

LineDecoder *line_decoder_new(void) {
    LineDecoder *decoder = g_new0(LineDecoder, 1);
    decoder->splitter = line_splitter_new();
    return decoder;
}

void line_decoder_free(LineDecoder *decoder) {
    g_free(decoder->splitter);
    g_free(decoder);
}

Text event_usual_name(const EventLine *event, char buffer[EVENT_NAME_BYTES]) {
    if (event->shape == SHAPE_NAMED)
        return text_equal(event->name, TEXT("0")) ? TEXT("tracing_mark_write") : event->name;
    g_snprintf(buffer, EVENT_NAME_BYTES, "sys_%s_%.*s",
               event->shape == SHAPE_SYSCALL_ENTER ? "enter" : "exit", (int)event->name.size,
               event->name.at);
    return text_of(buffer);
}

static const BodyLayout *layout_of(LineDecoder *decoder, Text name) {
    NamedLayout *known = &decoder->layouts[event_name_slot(name)];
    if (G_UNLIKELY(!short_text_equal((Text){known->name, known->size}, name))) {
        known->layout = body_layout(name);
        known->size = name.size <= sizeof known->name ? name.size : 0;
        memcpy(known->name, name.at, known->size);
    }
    return &known->layout;
}

void line_decode(LineDecoder *decoder, DecodedLine *decoded, Pile *values) {
    Text text = decoded->line.text;
    decoded->is_event = !text_starts(text, TEXT("# ")) &&
                        event_line_split(decoder->splitter, text, &decoded->columns);
    if (G_UNLIKELY(!decoded->is_event))
        return;
    char buffer[EVENT_NAME_BYTES];
    const BodyLayout *layout = layout_of(decoder, event_usual_name(&decoded->columns, buffer));
    const KernelEventType *type = decoded->type = layout->type;
    decoded->spans_lines = layout->spans_lines;
    if (!type)
        return;
    size_t count = 0;
    while (type->fields[count].type)
        count++;
    decoded->first_value = values->count;
    KernelEvent event = {.may_be_cut = decoded->line.unterminated,
                         .values = pile_extend(values, sizeof(KernelValue), count)};
    decoded->has_values = layout->split(type, decoded->columns.body, &event);
}
