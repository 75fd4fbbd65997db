#include "stages/parse/stat/simpleperf_line.h"

#include <math.h>

#include "stages/parse/stat/numbers.h"

static Text take_last(Text *text, char separator) {
    *text = text_trim(*text);
    return text_trim(text_take_last(text, separator));
}

static gboolean drop_suffix(Text *text, Text suffix) {
    gboolean found = text_drop_suffix(text, suffix);
    *text = text_trim(*text);
    return found;
}

static gboolean read_count(Text count, StatLine *line) {
    gboolean in_ms = drop_suffix(&count, TEXT("(ms)"));
    if (!line->event.size || !g_ascii_isalpha(*line->event.at) ||
        (!in_ms && count.size && memchr(count.at, '.', count.size)) ||
        !number_read(count, in_ms ? NUMBER_DECIMAL : NUMBER_COUNT, &line->count))
        return FALSE;
    if (in_ms || event_is_clock(line->event)) {
        line->count /= in_ms ? 1 : NS_PER_MS;
        line->unit = TEXT("ms");
    }
    return TRUE;
}

/* What stands before the count. A name can end in a number, but a CPU is told from a tid by the
 * title row or, in CSV, by the number of fields. */
static gboolean read_owner(Text text, char separator, gboolean has_cpu, StatLine *line,
                           GString *thread) {
    gint64 cpu = ANY_CPU;
    Text field = has_cpu ? take_last(&text, separator) : TEXT("-1");
    if (!text_to_int(field, &cpu) || cpu < ANY_CPU || cpu > G_MAXINT)
        return FALSE;
    line->cpu = (int)cpu;
    if (!text_trim(text).size)
        return TRUE;
    Text tid = take_last(&text, separator);
    if (!text_is_digits(tid) || !text_is_digits(take_last(&text, separator)))
        return FALSE;
    text = text_trim(text);
    g_string_printf(thread, "%.*s-%.*s", (int)text.size, text.at, (int)tid.size, tid.at);
    line->thread = (Text){thread->str, thread->len};
    return TRUE;
}

gboolean simpleperf_read_text(Text text, gboolean has_cpu, SimpleperfLine *read, GString *thread) {
    *read = (SimpleperfLine){.line.share = NAN};
    drop_suffix(&text, TEXT("(generated)"));
    number_take_last_share(&text, &read->line.share);
    if (text.size && memchr(text.at, '#', text.size))
        take_last(&text, '#');
    read->line.event = take_last(&text, ' ');
    text = text_trim(text);
    read->scaled = drop_suffix(&text, TEXT("(scaled)"));
    return read_count(take_last(&text, ' '), &read->line) &&
           read_owner(text, ' ', has_cpu, &read->line, thread);
}

static int count_last_numbers(Text text) {
    int count = 0;
    while (count < 3 && text_is_digits(take_last(&text, ',')))
        count++;
    return count;
}

gboolean simpleperf_read_csv(Text text, SimpleperfLine *read, GString *thread) {
    *read = (SimpleperfLine){.line.share = NAN};
    while (drop_suffix(&text, TEXT(",")))
        continue;
    drop_suffix(&text, TEXT("(generated)"));
    number_take_last_share(&text, &read->line.share);
    Text rest = text;
    Text count = text_take_until(&rest, ',');
    /* A thread's name is at most 15 bytes, so the event is among the first fields. */
    for (int field = 0; rest.size && field < 20; field++) {
        read->line.event = text_trim(text_take_until(&rest, ','));
        if (read_count(text_trim(count), &read->line)) {
            Text owner = text_between(text.at, MAX(text.at + 1, count.at) - 1);
            return read_owner(owner, ',', count_last_numbers(owner) % 2, &read->line, thread);
        }
        count = read->line.event;
    }
    return FALSE;
}
