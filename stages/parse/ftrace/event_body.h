/* The bodies of the events that the model has a place for, as the kernel prints them and in
 * trace-cmd's short and raw forms. With a key that is known at compile time, each comparison here
 * is a few instructions and no call. */
#pragma once

#include "stages/parse/ftrace/reader.h"
#include "stages/parse/input/scan.h"

typedef struct {
    const char *name;
    EventBodyRead read;
} BodyReader;

/* Each ends with {0}. */
extern const BodyReader ftrace_task_readers[];
extern const BodyReader ftrace_power_readers[];

/* Takes everything up to and including `key`, which ends in '='. `before` is what preceded it. */
G_ALWAYS_INLINE static inline gboolean take_through(Text *text, Text key, Text *before) {
    if (G_LIKELY(text_starts(*text, key))) {
        *before = (Text){text->at, 0};
        return text_take(text, key);
    }
    for (const char *sign = text->at; (sign = memchr(sign, '=', text_end(*text) - sign));) {
        Text head = text_between(text->at, ++sign);
        if (text_ends(head, key)) {
            *before = (Text){head.at, head.size - key.size};
            *text = text_after(*text, head.size);
            return TRUE;
        }
    }
    return FALSE;
}

/* Takes NAME KEY=NUMBER, where the name can hold anything. */
G_ALWAYS_INLINE static inline gboolean take_name_and_int(Text *text, Text key, Text *name,
                                                         gint64 *value) {
    const char *start = text->at;
    while (take_through(text, key, name)) {
        *name = text_between(start, text_end(*name));
        if (text_take_int(text, value))
            return TRUE;
    }
    return FALSE;
}

/* Finds the field `key` wherever it is, and gives the text from its value on. */
G_ALWAYS_INLINE static inline gboolean find_field(Text body, Text key, Text *value) {
    Text before;
    for (*value = body; take_through(value, key, &before);)
        if (text_end(before) == body.at || text_end(before)[-1] == ' ')
            return TRUE;
    return FALSE;
}

static inline gboolean int_field(Text body, Text key, gint64 *number) {
    Text value;
    return find_field(body, key, &value) && text_take_int(&value, number);
}

static inline gboolean read_cpu_state(Text body, gint64 *state, gint64 *cpu_id) {
    Text skipped;
    return take_through(&body, TEXT("state="), &skipped) && text_take_int(&body, state) &&
           take_through(&body, TEXT(" cpu_id="), &skipped) && text_take_int(&body, cpu_id);
}
