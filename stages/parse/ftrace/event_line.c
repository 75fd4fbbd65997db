#include "stages/parse/ftrace/event_line.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/interval.h"

enum { MAX_TASK_COLUMNS = 256, OPENING_SLOTS = 4096 };

/* A line up to the bracket that closes its CPU, and what that says. */
typedef struct {
    char bytes[64];
    guint8 size;
    guint8 task_offset;
    guint8 task_size;
    int cpu;
    gint64 tid;
    gint64 tgid;
} Opening;

struct LineSplitter {
    Opening openings[OPENING_SLOTS];
};

LineSplitter *line_splitter_new(void) {
    return g_new0(LineSplitter, 1);
}

static inline gboolean is_digit(char c) {
    return (guint8)(c - '0') < 10;
}

static inline gboolean take_last(Text *text, char c) {
    gboolean found = text->size && text->at[text->size - 1] == c;
    text->size -= found;
    return found;
}

static inline void drop_trailing(Text *text, char c) {
    while (text->size && text->at[text->size - 1] == c)
        text->size--;
}

static inline void drop_trailing_blanks(Text *text) {
    drop_trailing(text, ' ');
    while (G_UNLIKELY(take_last(text, '\t')))
        drop_trailing(text, ' ');
}

gboolean take_trailing_id(Text *text, gint64 *id) {
    enum { MAX_DIGITS = 10 };
    const char *end = text_end(*text);
    const char *at = end;
    guint64 sum = 0;
    for (guint64 weight = 1; at > text->at && is_digit(at[-1]); weight *= 10)
        sum += (guint8)(*--at - '0') * weight;
    if (at == end || end - at > MAX_DIGITS)
        return FALSE;
    *text = text_between(text->at, at);
    *id = (gint64)sum;
    return TRUE;
}

/* A task's name can hold anything, so what precedes the CPU is read from the right. */
static gboolean read_task(Text left, EventLine *event) {
    enum { NAME_WIDTH = 16 };
    drop_trailing_blanks(&left);
    event->tgid = 0;
    if (take_last(&left, ')')) {
        if (!take_trailing_id(&left, &event->tgid))
            drop_trailing(&left, '-');
        drop_trailing_blanks(&left);
        if (!take_last(&left, '('))
            return FALSE;
        drop_trailing_blanks(&left);
    }
    if (!take_trailing_id(&left, &event->tid) || !take_last(&left, '-'))
        return FALSE;
    /* trace-cmd puts the name of a buffer instance before the padded column. */
    if (left.size > NAME_WIDTH + 2 &&
        text_starts(text_after(left, left.size - NAME_WIDTH - 2), TEXT(": ")))
        left = text_after(left, left.size - NAME_WIDTH);
    text_skip_blanks(&left);
    event->task = left;
    return TRUE;
}

/* The six digits that end just before `end`, read as one word; -1 if they are not all digits. */
static inline gint64 six_digits_before(const char *end) {
    const guint64 zeros = 0x3030303030303030;
    guint64 word = 0;
    memcpy(&word, end - sizeof word, sizeof word);
    word = (GUINT64_FROM_LE(word) ^ zeros) >> 16 << 16;
    if ((word | (word + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0)
        return -1;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    return (gint64)((word * 10000 + (word >> 32)) & 0xffffffff);
}

static inline gboolean take_trailing_fraction(Text *text, gint64 *ns) {
    enum { MICRO_DIGITS = 6, NANO_DIGITS = 9 };
    if (G_LIKELY(text->size > MICRO_DIGITS + 1 && text_end(*text)[-MICRO_DIGITS - 1] == '.')) {
        *ns = six_digits_before(text_end(*text)) * NS_PER_US;
        text->size -= MICRO_DIGITS + 1;
        return *ns >= 0;
    }
    size_t before = text->size;
    if (!take_trailing_id(text, ns) || before - text->size > NANO_DIGITS)
        return FALSE;
    for (size_t digits = before - text->size; digits < NANO_DIGITS; digits++)
        *ns *= 10;
    return take_last(text, '.');
}

/* Takes [FLAGS] SECONDS: by reading back from the colon, as flags vary with the kernel. */
static inline gboolean take_timestamp(Text *text, EventLine *event) {
    enum { MAX_BYTES = 48 };
    const char *colon = memchr(text->at, ':', MIN(text->size, MAX_BYTES));
    if (!colon)
        return FALSE;
    Text stamp = text_between(text->at, colon);
    gint64 seconds = 0;
    gint64 fraction_ns = 0;
    if (!take_trailing_fraction(&stamp, &fraction_ns) || !take_trailing_id(&stamp, &seconds) ||
        seconds >= TIME_LIMIT_NS / NS_PER_S ||
        (stamp.size && !take_last(&stamp, ' ') && !take_last(&stamp, '\t')))
        return FALSE;
    event->flags = stamp;
    event->ts_ns = seconds * NS_PER_S + fraction_ns;
    *text = text_between(colon + 1, text_end(*text));
    return TRUE;
}

static gboolean take_cpu(Text *text, EventLine *event) {
    gint64 cpu = 0;
    if (!text_take_int(text, &cpu) || (guint64)cpu > G_MAXINT)
        return FALSE;
    event->cpu = (int)cpu;
    return TRUE;
}

/* The kernel prints system calls, stacks and the function tracer's calls with no event name. */
static gboolean read_nameless(Text word, Text rest, EventLine *event) {
    event->body = rest;
    if (text_starts(rest, TEXT(" <-"))) {
        event->name = TEXT("function");
    } else if (text_equal(word, TEXT("<stack")) || text_equal(word, TEXT("<user"))) {
        event->name = word.at[1] == 's' ? TEXT("kernel_stack") : TEXT("user_stack");
    } else if (text_take(&word, TEXT("sys_"))) {
        event->name = word;
        event->shape = text_starts(rest, TEXT("(")) ? SHAPE_SYSCALL_ENTER : SHAPE_SYSCALL_EXIT;
        return event->shape == SHAPE_SYSCALL_ENTER ? text_ends(text_trim(rest), TEXT(")"))
                                                   : text_starts(rest, TEXT(" -> "));
    } else {
        return FALSE;
    }
    return TRUE;
}

G_GNUC_NO_INLINE static gboolean read_any_name(Text rest, EventLine *event) {
    Text word = {rest.at, 0};
    while (word.size < rest.size && !strchr(" (:", word.at[word.size]))
        word.size++;
    rest = text_after(rest, word.size);
    if (!word.size)
        return FALSE;
    if (!text_take(&rest, TEXT(":")))
        return read_nameless(word, rest, event);
    text_skip_blanks(&rest);
    event->name = word;
    event->body = rest;
    return TRUE;
}

static inline gboolean read_name_and_body(Text rest, EventLine *event) {
    text_skip_blanks(&rest);
    event->shape = SHAPE_NAMED;
    event->body = rest;
    event->name = text_take_until(&event->body, ' ');
    if (G_UNLIKELY(!take_last(&event->name, ':') || !event->name.size ||
                   text_starts(rest, TEXT("sys_"))))
        return read_any_name(rest, event);
    text_skip_blanks(&event->body);
    return TRUE;
}

/* `trace-cmd report -l` joins the CPU to the flags, with no brackets. */
static gboolean split_latency_layout(Text line, EventLine *event) {
    Text rest = {line.at, MIN(line.size, MAX_TASK_COLUMNS)};
    while (rest.size) {
        Text left = text_between(line.at, text_end(text_take_word(&rest)));
        Text right = text_between(rest.at, text_end(line));
        text_skip_blanks(&right);
        if (!read_task(left, event) || !take_cpu(&right, event))
            continue;
        Text flags = text_take_word(&right);
        if (flags.size >= strlen("d..1") && take_timestamp(&right, event)) {
            event->flags = flags;
            return read_name_and_body(right, event);
        }
    }
    return FALSE;
}

static Opening *slot_for(LineSplitter *splitter, Text opening) {
    return &splitter->openings[XXH3_64bits(opening.at, opening.size) % OPENING_SLOTS];
}

static void remember(LineSplitter *splitter, Text opening, const EventLine *event) {
    Opening *slot = slot_for(splitter, opening);
    if (opening.size > sizeof slot->bytes)
        return;
    *slot = (Opening){.size = opening.size,
                      .task_offset = event->task.at - opening.at,
                      .task_size = event->task.size,
                      .cpu = event->cpu,
                      .tid = event->tid,
                      .tgid = event->tgid};
    memcpy(slot->bytes, opening.at, opening.size);
}

G_GNUC_NO_INLINE static gboolean split_unseen(LineSplitter *splitter, Text line, EventLine *event) {
    Text unsearched = {line.at, MIN(line.size, MAX_TASK_COLUMNS)};
    for (text_take_until(&unsearched, '['); unsearched.size; text_take_until(&unsearched, '[')) {
        Text rest = text_between(unsearched.at, text_end(line));
        if (!read_task(text_between(line.at, unsearched.at - 1), event) || !take_cpu(&rest, event))
            continue;
        Text opening = text_between(line.at, rest.at);
        if (text_take(&rest, TEXT("]")) && take_timestamp(&rest, event)) {
            remember(splitter, opening, event);
            return read_name_and_body(rest, event);
        }
    }
    return split_latency_layout(line, event);
}

__attribute__((flatten)) gboolean event_line_split(LineSplitter *splitter, Text line,
                                                   EventLine *event) {
    Text rest = line;
    Text opening = text_take_until(&rest, ']');
    const Opening *seen = slot_for(splitter, opening);
    if (G_UNLIKELY(!opening.size || !text_equal((Text){seen->bytes, seen->size}, opening) ||
                   !take_timestamp(&rest, event)))
        return split_unseen(splitter, line, event);
    event->task = (Text){line.at + seen->task_offset, seen->task_size};
    event->tid = seen->tid;
    event->tgid = seen->tgid;
    event->cpu = seen->cpu;
    return read_name_and_body(rest, event);
}

gboolean event_line_is_wreck(Text line) {
    enum { STAMP_DIGITS = 6 };
    size_t digits = 0;
    for (size_t i = 0; i < line.size; i++) {
        if (!line.at[i] || (line.at[i] == ':' && digits >= STAMP_DIGITS))
            return TRUE;
        digits = is_digit(line.at[i]) ? digits + 1 : 0;
    }
    return text_find(line, TEXT(" next_pid=")) || text_find(line, TEXT(" cpu_id="));
}
