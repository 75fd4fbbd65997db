#include "stages/parse/dumpsys/stamps.h"

#include "stages/parse/input/scan.h"

enum { SECONDS_TO_2000 = 946684800 };

static gboolean take_in_range(Text *text, int most, gint64 *value) {
    return text_take_int(text, value) && *value >= 0 && *value <= most;
}

static gboolean take_time_of_day(Text *text, gint64 *time_ns) {
    gint64 hour = 0;
    gint64 minute = 0;
    if (!take_in_range(text, 23, &hour) || !text_take(text, TEXT(":")) ||
        !take_in_range(text, 59, &minute) || !text_take(text, TEXT(":")) ||
        !text_take_seconds(text, time_ns, NULL) || *time_ns > 61 * NS_PER_S)
        return FALSE;
    text_skip_blanks(text);
    if (text_take(text, TEXT("PM")))
        hour = hour % 12 + 12;
    else if (text_take(text, TEXT("AM")))
        hour %= 12;
    *time_ns += (hour * 60 + minute) * 60 * NS_PER_S;
    return TRUE;
}

static gboolean add_date(gint64 year, gint64 month, gint64 day, gint64 *time_ns) {
    g_autoptr(GDateTime) date =
        year >= 2000 ? g_date_time_new_utc((int)year, (int)month, (int)day, 0, 0, 0) : NULL;
    if (date)
        *time_ns += (g_date_time_to_unix(date) - SECONDS_TO_2000) * NS_PER_S;
    return date != NULL;
}

enum { LAST_YEAR = 2070, LONGEST_ZONE = 6 };

/* 2026-07-17 09:02:45.289, with a T or a zone if it likes. */
static gboolean read_iso(Text text, gint64 *time_ns) {
    gint64 year = 0;
    gint64 month = 0;
    gint64 day = 0;
    return take_in_range(&text, LAST_YEAR, &year) && text_take(&text, TEXT("-")) &&
           take_in_range(&text, 12, &month) && text_take(&text, TEXT("-")) &&
           take_in_range(&text, 31, &day) &&
           (text_take(&text, TEXT("T")) || text_take(&text, TEXT(" "))) &&
           take_time_of_day(&text, time_ns) && text.size <= LONGEST_ZONE &&
           add_date(year, month, day, time_ns);
}

static int month_named(Text word) {
    static const char names[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    for (size_t at = 0; at < sizeof names - 1; at += 3)
        if (text_equal(word, (Text){names + at, 3}))
            return (int)at / 3 + 1;
    return 0;
}

/* Fri Jul 17 09:02:45 UTC 2026, with the day, month and year in any order. */
static gboolean read_date(Text text, gint64 *time_ns) {
    enum { MOST_WORDS = 7 };
    gint64 year = 0;
    gint64 day = 0;
    int month = 0;
    gboolean timed = FALSE;
    for (int words = 0; text.size && words < MOST_WORDS; words++) {
        text_skip_blanks(&text);
        Text rest = text;
        if (!timed && take_time_of_day(&rest, time_ns)) {
            timed = TRUE;
            text = rest;
            continue;
        }
        Text word = text_take_word(&text);
        gint64 number = 0;
        month = month ? month : month_named(word);
        if (take_in_range(&word, LAST_YEAR, &number) && !word.size)
            *(number > 31 ? &year : &day) = number;
    }
    return timed && !text.size && add_date(year, month, day, time_ns);
}

/* Seconds, milliseconds, microseconds or nanoseconds since 1970, from 2001 on. */
static gboolean read_epoch(Text text, gint64 *time_ns) {
    Text digits = text;
    gint64 number = 0;
    if (!text_take_int(&digits, &number) || number < NS_PER_S)
        return FALSE;
    if (text_take_seconds(&text, time_ns, NULL))
        digits = text;
    else
        for (*time_ns = number; *time_ns < NS_PER_S * NS_PER_S / 1000 * 4;)
            *time_ns *= 1000;
    *time_ns -= SECONDS_TO_2000 * NS_PER_S;
    return !digits.size && *time_ns > 0 && *time_ns < MAX_DUMP_TIME_NS;
}

static gboolean read_time(Text text, Stamp *stamp) {
    stamp->clock = STAMP_OTHER;
    if (read_iso(text, &stamp->ts_ns) || read_epoch(text, &stamp->ts_ns) ||
        read_date(text, &stamp->ts_ns))
        return TRUE;
    stamp->clock = STAMP_TIME_OF_DAY;
    return take_time_of_day(&text, &stamp->ts_ns) && !text.size;
}

static gboolean take_label(Text *text, Text label) {
    if (!text_has_key(*text, label) ||
        (text->size > label.size && g_ascii_isalpha(text->at[label.size])))
        return FALSE;
    *text = text_strip(text_after(*text, label.size), ":= \t");
    return TRUE;
}

static Stamp stamp_of_poll(Text rest) {
    Stamp stamp = {0};
    if (read_time(rest, &stamp))
        return stamp;
    while (rest.size) {
        Text word = text_take_word(&rest);
        if (text_take(&word, TEXT("t=")) && text_take_seconds(&word, &stamp.ts_ns, NULL) &&
            stamp.ts_ns < MAX_DUMP_TIME_NS)
            return (Stamp){STAMP_OTHER, stamp.ts_ns};
    }
    return (Stamp){0};
}

gboolean stamp_read(Text line, Stamp *stamp, Text *subject) {
    enum { LONGEST_TIME = 80 };
    *subject = line;
    *stamp = (Stamp){STAMP_BOOT};
    if (text_take(subject, TEXT("# poll ")) && text_take_int(subject, &stamp->ts_ns) &&
        stamp->ts_ns >= 0 && stamp->ts_ns < MAX_DUMP_TIME_NS &&
        (!subject->size || g_ascii_isspace(*subject->at))) {
        *subject = text_trim(*subject);
        return TRUE;
    }
    *subject = TEXT("");
    line = text_strip(line, "#=-*[]<> \t");
    if (take_label(&line, TEXT("poll"))) {
        *stamp = stamp_of_poll(line);
        return TRUE;
    }
    if (!take_label(&line, TEXT("timestamp")) && !take_label(&line, TEXT("time")))
        take_label(&line, TEXT("date"));
    return line.size <= LONGEST_TIME && read_time(line, stamp);
}
