#include "stages/parse/dumpsys/log.h"

#include <math.h>

#include "base/order.h"
#include "stages/parse/damage.h"
#include "stages/parse/dumpsys/silences.h"
#include "stages/store/model/monotonic_clock.h"
#include "stages/store/model/poll_silences.h"

#define NO_TIME POLL_UNTIMED

void dump_log_init(DumpLog *log, Source *source) {
    *log = (DumpLog){.source = source,
                     .caption = g_string_new(NULL),
                     .moments = g_array_new(FALSE, FALSE, sizeof(Moment)),
                     .readings = g_array_new(FALSE, FALSE, sizeof(Reading)),
                     .rings = rings_new()};
}

void dump_log_clear(DumpLog *log) {
    g_free(log->subject);
    g_string_free(log->caption, TRUE);
    g_array_unref(log->moments);
    g_array_unref(log->readings);
    rings_free(log->rings);
}

static Moment *now(const DumpLog *log) {
    return &g_array_index(log->moments, Moment, log->moments->len - 1);
}

void dump_log_stamp(DumpLog *log, Stamp stamp) {
    const gint64 day_ns = 24 * 3600 * NS_PER_S;
    Stamp last = log->moments->len ? now(log)->stamp : (Stamp){0};
    if (stamp.clock == STAMP_TIME_OF_DAY && last.clock == STAMP_TIME_OF_DAY) {
        stamp.ts_ns += last.ts_ns / day_ns * day_ns;
        if (stamp.ts_ns < last.ts_ns - day_ns / 2 && stamp.ts_ns < MAX_DUMP_TIME_NS)
            stamp.ts_ns += day_ns;
    }
    Moment moment = {.stamp = stamp};
    g_array_append_val(log->moments, moment);
}

static gboolean take_ms(Text *line, Text key, gint64 *ts_ns) {
    gint64 ms = 0;
    text_skip_blanks(line);
    if (!text_take(line, key))
        return FALSE;
    text_skip_blanks(line);
    if (!text_take_int(line, &ms) || ms < 0 || ms > MAX_DUMP_TIME_NS / NS_PER_MS)
        return FALSE;
    *ts_ns = ms * NS_PER_MS;
    return TRUE;
}

gboolean dump_log_uptime(DumpLog *log, Text line) {
    gint64 uptime_ns = 0;
    gint64 realtime_ns = 0;
    if (!take_ms(&line, TEXT("Uptime:"), &uptime_ns) ||
        !take_ms(&line, TEXT("Realtime:"), &realtime_ns) || log->line.unterminated)
        return FALSE;
    if (now(log)->has_realtime && log->is_one_moment)
        return TRUE;
    if (now(log)->has_realtime)
        dump_log_stamp(log, (Stamp){0});
    now(log)->has_realtime = TRUE;
    now(log)->realtime_ns = realtime_ns;
    source_add_clock_reading(log->source, uptime_ns, realtime_ns);
    return TRUE;
}

void dump_log_poll_frames(DumpLog *log, gint64 newest_ns) {
    now(log)->polled_frames = now(log)->answered = TRUE;
    now(log)->newest_present_ns = MAX(now(log)->newest_present_ns, newest_ns);
}

void dump_log_mark_before_recording(DumpLog *log) {
    now(log)->before_recording = TRUE;
}

gboolean dump_log_is_before_recording(const DumpLog *log) {
    return now(log)->before_recording;
}

void dump_log_open_dump(DumpLog *log) {
    now(log)->has_dump = TRUE;
}

void dump_log_refusal(DumpLog *log) {
    /* With no line between polls, each error is one. */
    if (now(log)->stamp.clock == STAMP_NONE && (now(log)->answered || now(log)->refused))
        dump_log_stamp(log, (Stamp){0});
    now(log)->refused = TRUE;
}

void dump_log_add(DumpLog *log, TrackKind kind, Text name, const char *unit, double value) {
    Reading reading = {source_named_track(log->source, kind, name), log->moments->len - 1, value};
    reading.track->polled = TRUE;
    now(log)->answered |= kind == TRACK_MEMORY_PSS || kind == TRACK_MEMORY_RSS;
    if (unit)
        reading.track->unit = names_intern(log->source->store->names, text_of(unit));
    g_array_append_val(log->readings, reading);
}

void dump_log_damage(const DumpLog *log, const char *problem) {
    damage_in_line(log->source, problem, log->line.number, log->line.unterminated);
}

static gint64 boot_time_of(const Moment *moment) {
    if (moment->has_realtime)
        return moment->realtime_ns;
    return moment->stamp.clock == STAMP_BOOT ? moment->stamp.ts_ns : NO_TIME;
}

/* Each moment's time, or NO_TIME. Other stamps move to the boot clock when a dump ties the two. */
static gint64 *time_moments(DumpLog *log) {
    const Moment *moments = (const Moment *)log->moments->data;
    gint64 first_boot_ns = NO_TIME;
    gint64 first_other_ns = NO_TIME;
    gint64 to_boot_ns = NO_TIME;
    for (guint i = log->moments->len; i-- > 0;) {
        gint64 boot_ns = boot_time_of(&moments[i]);
        gboolean other = moments[i].stamp.clock > STAMP_BOOT;
        first_boot_ns = boot_ns == NO_TIME ? first_boot_ns : boot_ns;
        first_other_ns = other ? moments[i].stamp.ts_ns : first_other_ns;
        if (other && boot_ns != NO_TIME)
            to_boot_ns = boot_ns - moments[i].stamp.ts_ns;
    }
    if (to_boot_ns == NO_TIME && first_other_ns != NO_TIME) {
        log->source->clock = SOURCE_CLOCK_OWN;
        to_boot_ns = MAX(first_boot_ns, 0) - first_other_ns;
    }
    gint64 *times_ns = g_new0(gint64, log->moments->len);
    for (guint i = 0; i < log->moments->len; i++) {
        times_ns[i] = boot_time_of(&moments[i]);
        if (times_ns[i] == NO_TIME && moments[i].stamp.clock > STAMP_BOOT)
            times_ns[i] =
                CLAMP(moments[i].stamp.ts_ns + to_boot_ns, -MAX_DUMP_TIME_NS, MAX_DUMP_TIME_NS);
    }
    return times_ns;
}

/* What to add to a frame's monotonic time. */
static gint64 frame_offset_ns(DumpLog *log, const gint64 *times_ns) {
    const gint64 rounding_ns = 20 * NS_PER_MS;
    const gint64 shortest_suspend_ns = 250 * NS_PER_MS;
    Interval offsets = source_monotonic_offsets(log->source, rings_extent(log->rings));
    if (interval_exists(offsets) && log->source->clock == SOURCE_CLOCK_BOOT) {
        if (interval_length(offsets) > rounding_ns)
            log->source->clock = SOURCE_CLOCK_OWN; /* it slept meanwhile */
        return CLAMP(offsets.end_ns, -MAX_DUMP_TIME_NS, MAX_DUMP_TIME_NS);
    }
    /* A dump is taken just after its newest frame, which places frames only roughly. */
    Interval ages = INTERVAL_NONE;
    for (guint i = 0; i < log->moments->len; i++) {
        gint64 newest_ns = g_array_index(log->moments, Moment, i).newest_present_ns;
        if (newest_ns && times_ns[i] != NO_TIME)
            interval_include(&ages, times_ns[i] - newest_ns);
    }
    if (log->source->clock == SOURCE_CLOCK_BOOT && ages.start_ns > -NS_PER_S &&
        ages.start_ns < shortest_suspend_ns)
        return 0;
    log->source->clock = SOURCE_CLOCK_OWN;
    return interval_exists(ages) ? CLAMP(ages.start_ns, -MAX_DUMP_TIME_NS, MAX_DUMP_TIME_NS) : 0;
}

/* Polls that found no new frames are part of the recording too. */
static void include_polls(DumpLog *log, const gint64 *times_ns) {
    Interval polls = INTERVAL_NONE;
    for (guint i = 0; i < log->moments->len; i++)
        if (g_array_index(log->moments, Moment, i).polled_frames && times_ns[i] != NO_TIME)
            interval_include(&polls, times_ns[i]);
    if (interval_length(polls))
        log->source->extent = interval_hull(log->source->extent, polls);
}

/* Where each poll is saved by itself, the files that hold only an error are a source of their own.
 * Those among this source's answers can be of another package. */
static void add_refusals_beside(const Source *source, Interval answers, GArray *polls) {
    for (guint i = 0; source->clock == SOURCE_CLOCK_BOOT && i < source->store->sources->len; i++) {
        const Source *other = source->store->sources->pdata[i];
        if (!g_str_equal(other->format, "dumpsys") || other->clock != SOURCE_CLOCK_BOOT)
            continue;
        g_autoptr(GArray) silences = source_silences(other);
        for (guint j = 0; j < silences->len; j++) {
            Interval silence = g_array_index(silences, Interval, j);
            if (silence.start_ns > answers.end_ns || silence.end_ns < answers.start_ns)
                g_array_append_vals(polls, (Poll[]){{silence.start_ns}, {silence.end_ns}}, 2);
        }
    }
}

/* The recording lasts as long as its polls, whether or not they were answered. Returns the
 * silences, as Interval. */
static GArray *include_silences(DumpLog *log, const gint64 *times_ns) {
    Source *source = log->source;
    g_autoptr(GArray) polls = g_array_new(FALSE, FALSE, sizeof(Poll));
    Interval answers = INTERVAL_NONE;
    for (guint i = 0; i < log->moments->len; i++) {
        const Moment *moment = &g_array_index(log->moments, Moment, i);
        Poll poll = {times_ns[i], moment->answered};
        if (moment->answered || moment->refused ||
            (moment->stamp.clock == STAMP_BOOT && !moment->has_dump))
            g_array_append_val(polls, poll);
        if (moment->answered && times_ns[i] != NO_TIME)
            interval_include(&answers, times_ns[i]);
    }
    if (interval_exists(answers))
        add_refusals_beside(source, answers, polls);
    GArray *silences = g_array_new(FALSE, FALSE, sizeof(Interval));
    silences_find(polls, silences);
    for (guint i = 0; i < silences->len; i++) {
        Interval silence = g_array_index(silences, Interval, i);
        source_add_silence(source, silence);
        if (interval_exists(answers))
            source->extent = interval_hull(source->extent, silence);
    }
    return silences;
}

static int by_start(gconstpointer silence, gconstpointer ts_ns) {
    return ORDER(((const Interval *)silence)->start_ns, *(const gint64 *)ts_ns);
}

/* A value that was read last before a silence does not hold through it. */
static gboolean is_last_before_silence(GArray *silences, const Reading *reading, gint64 ts_ns) {
    guint index = 0;
    return (reading->track->kind == TRACK_MEMORY_PSS || reading->track->kind == TRACK_MEMORY_RSS) &&
           g_array_binary_search(silences, &ts_ns, by_start, &index);
}

/* A dump with no time takes that of the one before, else of the first that has one. */
static void fill_times(DumpLog *log, gint64 *times_ns) {
    gint64 known_ns = NO_TIME;
    for (guint i = 0; known_ns == NO_TIME && i < log->moments->len; i++)
        known_ns = times_ns[i];
    if (known_ns == NO_TIME && !interval_exists(log->source->extent))
        log->source->clock = SOURCE_CLOCK_OWN;
    if (known_ns == NO_TIME)
        known_ns = MAX(log->source->extent.end_ns, 0);
    for (guint i = 0; i < log->moments->len; i++)
        times_ns[i] = known_ns = times_ns[i] == NO_TIME ? known_ns : times_ns[i];
}

void dump_log_settle(DumpLog *log) {
    g_autofree gint64 *times_ns = time_moments(log);
    if (interval_exists(rings_extent(log->rings))) {
        rings_write(log->rings, log->source, frame_offset_ns(log, times_ns));
        include_polls(log, times_ns);
    }
    g_autoptr(GArray) silences = include_silences(log, times_ns);
    fill_times(log, times_ns);
    for (guint i = 0; i < log->readings->len; i++) {
        const Reading *reading = &g_array_index(log->readings, Reading, i);
        gint64 ts_ns = times_ns[reading->moment];
        track_add(reading->track, ts_ns, reading->value);
        if (is_last_before_silence(silences, reading, ts_ns))
            track_add(reading->track, ts_ns + 1, NAN);
    }
}
