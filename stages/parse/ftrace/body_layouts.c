/* The events that are not printed as KEY=VALUE, and those so frequent that they have a fast path.
 * With a key that is known at compile time, each comparison is a few instructions and no call. */
#include "stages/parse/ftrace/event_body.h"
#include "stages/parse/ftrace/event_line.h"
#include "stages/parse/input/scan.h"
#include "stages/parse/kernel/memory_events.h"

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

/* trace-cmd's NAME:TID [PRIORITY]. Names hold colons and brackets, so it is read from the right.
 * `after` is what follows it. */
static gboolean read_short_task(Text text, Text *name, gint64 *tid, gint64 *priority, Text *after) {
    const char *bracket = text_find_last(text, '[');
    if (!bracket)
        return FALSE;
    *after = text_between(bracket + 1, text_end(text));
    *name = text_trim(text_between(text.at, bracket));
    return take_trailing_id(name, tid) && text_drop_suffix(name, TEXT(":")) &&
           text_take_int(after, priority) && text_take(after, TEXT("]"));
}

static gboolean read_short_switch(Text body, KernelValue *values) {
    const Text arrow = TEXT(" ==> ");
    const char *middle = text_find(body, arrow);
    gint64 priority = 0;
    Text after;
    if (!middle || !read_short_task(text_between(body.at, middle), &values[SWITCH_COMM].text,
                                    &values[SWITCH_PID].number, &priority, &after))
        return FALSE;
    values[SWITCH_STATE].text = text_trim(after);
    return read_short_task(text_between(middle + arrow.size, text_end(body)),
                           &values[SWITCH_TO_COMM].text, &values[SWITCH_TO_PID].number,
                           &values[SWITCH_TO_PRIO].number, &after);
}

static gboolean read_long_switch(Text body, KernelValue *values) {
    Text skipped;
    if (!take_through(&body, TEXT("prev_comm="), &skipped) ||
        !take_name_and_int(&body, TEXT(" prev_pid="), &values[SWITCH_COMM].text,
                           &values[SWITCH_PID].number) ||
        !take_through(&body, TEXT(" prev_state="), &skipped))
        return FALSE;
    values[SWITCH_STATE].text = text_take_until(&body, ' ');
    text_take(&body, TEXT("==> "));
    return take_through(&body, TEXT("next_comm="), &skipped) &&
           take_name_and_int(&body, TEXT(" next_pid="), &values[SWITCH_TO_COMM].text,
                             &values[SWITCH_TO_PID].number) &&
           text_take(&body, TEXT(" next_prio=")) &&
           text_take_int(&body, &values[SWITCH_TO_PRIO].number);
}

/* The state is left as text unless it is a number. */
static gboolean split_switch(G_GNUC_UNUSED const KernelEventType *type, Text body,
                             KernelEvent *event) {
    if (!read_long_switch(body, event->values) && !read_short_switch(body, event->values))
        return FALSE;
    KernelValue *state = &event->values[SWITCH_STATE];
    if (!state->text.size)
        state->text = TEXT("?");
    else if (text_to_int(state->text, &state->number))
        state->text.size = 0;
    return TRUE;
}

/* comm=NAME pid=TID and more, or the short form. */
static gboolean split_wakeup(G_GNUC_UNUSED const KernelEventType *type, Text body,
                             KernelEvent *event) {
    Text *name = &event->values[SUBJECT_COMM].text;
    gint64 *tid = &event->values[SUBJECT_PID].number;
    gint64 priority = 0;
    Text rest = body;
    if (take_through(&rest, TEXT("comm="), name) &&
        take_name_and_int(&rest, TEXT(" pid="), name, tid))
        return rest.size > 0; /* else the tid may be cut */
    return read_short_task(body, name, tid, &priority, &rest);
}

static gboolean split_cpu_state(G_GNUC_UNUSED const KernelEventType *type, Text body,
                                KernelEvent *event) {
    Text skipped;
    return take_through(&body, TEXT("state="), &skipped) &&
           text_take_int(&body, &event->values[CPU_STATE_VALUE].number) &&
           take_through(&body, TEXT(" cpu_id="), &skipped) &&
           text_take_int(&body, &event->values[CPU_STATE_CPU].number);
}

/* ACTION[VALUE] begin, or the raw form. */
static gboolean split_suspend(const KernelEventType *type, Text body, KernelEvent *event) {
    body = text_trim(body);
    gboolean begins = text_ends(body, TEXT("] begin"));
    if (!begins && !text_ends(body, TEXT("] end")))
        return body_split_by_keys(type, body, event);
    event->values[SUSPEND_ACTION].text = text_take_until(&body, '[');
    event->values[SUSPEND_BEGINS].number = begins;
    return TRUE;
}

/* NAME state=RATE cpu_id=N from clock_set_rate, and NAME RATE from clk_set_rate. */
static gboolean split_clock_rate(G_GNUC_UNUSED const KernelEventType *type, Text body,
                                 KernelEvent *event) {
    Text *name = &event->values[CLOCK_NAME].text;
    body = text_trim(body);
    text_take(&body, TEXT("name="));
    if (!take_through(&body, TEXT(" state="), name) && !take_through(&body, TEXT(" rate="), name))
        *name = text_take_word(&body);
    event->values[CLOCK_RATE] = (KernelValue){0, text_take_word(&body)};
    return event->values[CLOCK_RATE].text.size > 0;
}

/* NAME (PID), page cache ..., or the raw form. */
static gboolean split_low_memory_kill(const KernelEventType *type, Text body, KernelEvent *event) {
    const char *end = text_find(body, TEXT("), page cache "));
    if (!end)
        return body_split_by_keys(type, body, event);
    Text *name = &event->values[LOW_MEMORY_KILL_COMM].text;
    *name = text_trim(text_between(body.at, end));
    return take_trailing_id(name, &event->values[LOW_MEMORY_KILL_PID].number) &&
           text_drop_suffix(name, TEXT(" ("));
}

static gboolean split_marker(G_GNUC_UNUSED const KernelEventType *type, Text body,
                             KernelEvent *event) {
    event->values[PRINT_TEXT].text = body;
    return TRUE;
}

/* CALLER: TEXT, or raw: ip=CALLER buf=TEXT. */
static gboolean split_print(const KernelEventType *type, Text body, KernelEvent *event) {
    Text text = body;
    Text caller = text_take_word(&text);
    text_skip_blanks(&text);
    if (text_starts(caller, TEXT("ip=")))
        text_take(&text, TEXT("buf="));
    else if (!text_ends(caller, TEXT(":")))
        text = body;
    return split_marker(type, text, event);
}

BodyLayout body_layout(Text event_name) {
    static const struct {
        const char *name;
        BodySplit split;
    } layouts[] = {
        {"sched_switch", split_switch},     {"sched_waking", split_wakeup},
        {"sched_wakeup", split_wakeup},     {"sched_wakeup_new", split_wakeup},
        {"cpu_frequency", split_cpu_state}, {"cpu_idle", split_cpu_state},
        {"suspend_resume", split_suspend},  {"clock_set_rate", split_clock_rate},
        {"clk_set_rate", split_clock_rate}, {"lowmemory_kill", split_low_memory_kill},
    };
    if (text_equal(event_name, TEXT("tracing_mark_write")))
        return (BodyLayout){kernel_event_type(TEXT("print")), split_marker, TRUE};
    const KernelEventType *type = kernel_event_type(event_name);
    if (text_equal(event_name, TEXT("print")))
        return (BodyLayout){type, split_print, TRUE};
    for (guint i = 0; i < G_N_ELEMENTS(layouts); i++)
        if (text_equal(event_name, text_of(layouts[i].name)))
            return (BodyLayout){type, layouts[i].split};
    return (BodyLayout){type, body_split_by_keys, .spans_lines = !type};
}
