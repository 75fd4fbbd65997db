#include "stages/parse/stat/counts.h"

#include <math.h>

Counts *counts_new(Source *source) {
    Counts *counts = g_new(Counts, 1);
    *counts = (Counts){
        .source = source,
        .events = names_new(),
        .labels = names_new(),
        .keys = names_new(),
        .rows = g_array_new(FALSE, FALSE, sizeof(StatRow)),
        .blocks = g_array_new(FALSE, FALSE, sizeof(StatBlock)),
        .newest_rows = g_array_new(FALSE, TRUE, sizeof(guint)),
    };
    return counts;
}

void counts_free(Counts *counts) {
    if (!counts)
        return;
    names_free(counts->events);
    names_free(counts->labels);
    names_free(counts->keys);
    g_array_unref(counts->rows);
    g_array_unref(counts->blocks);
    g_array_unref(counts->newest_rows);
    g_free(counts);
}

static StatBlock last_block(const Counts *counts) {
    return counts->blocks->len ? *counts_block(counts, counts->blocks->len - 1) : (StatBlock){0};
}

guint counts_open_rows(const Counts *counts) {
    return counts->rows->len - last_block(counts).end_row;
}

static NameId label_of(Counts *counts, Text text) {
    return text.size ? names_intern(counts->labels, text) : NAME_NONE;
}

void counts_add(Counts *counts, const StatLine *line) {
    StatRow row = {.event = names_intern(counts->events, line->event),
                   .unit = label_of(counts, line->unit),
                   .thread = label_of(counts, line->thread),
                   .cpu = line->cpu,
                   .lines = 1,
                   .count = line->count,
                   .share = line->share};
    counts->highest_cpu = MAX(counts->highest_cpu, row.cpu);
    char key[40];
    g_snprintf(key, sizeof key, "%u %d %u", row.event, row.cpu, row.thread);
    row.key = names_intern(counts->keys, text_of(key));
    g_array_set_size(counts->newest_rows, names_bound(counts->keys));
    guint *newest = &g_array_index(counts->newest_rows, guint, row.key);
    if (*newest <= last_block(counts).end_row) {
        *newest = g_array_append_val(counts->rows, row)->len;
        return;
    }
    StatRow *same = counts_row(counts, *newest - 1);
    if (isnan(same->count)) {
        *same = row;
    } else if (!isnan(row.count)) {
        same->lines++;
        same->count += row.count;
        same->share += row.share;
    }
}

void counts_drop_open_block(Counts *counts) {
    guint kept = last_block(counts).end_row;
    for (guint i = kept; i < counts->rows->len; i++)
        g_array_index(counts->newest_rows, guint, counts_row(counts, i)->key) = 0;
    g_array_set_size(counts->rows, kept);
}

void counts_end_block(Counts *counts, gint64 elapsed_ns, gboolean starts_run) {
    StatBlock last = last_block(counts);
    starts_run |= !counts->blocks->len || counts->run_start_ns + elapsed_ns <= last.time.end_ns;
    if (starts_run)
        counts->run_start_ns = last.time.end_ns;
    Interval time = {last.time.end_ns, MIN(counts->run_start_ns + elapsed_ns, TIME_LIMIT_NS / 4)};
    StatBlock block = {last.end_row, counts->rows->len, time, starts_run};
    g_array_append_val(counts->blocks, block);
}

gboolean counts_check_limits(const Counts *counts, GError **error) {
    guint64 events = names_bound(counts->events) - 1;
    if (counts->highest_cpu >= MAX_CPUS)
        return FAIL(error, ERROR_UNSUPPORTED, "CPU %d is past the limit of %d CPUs",
                    counts->highest_cpu, MAX_CPUS);
    if (events > MAX_STAT_EVENTS)
        return FAIL(error, ERROR_UNSUPPORTED, "it counts more than %d events", MAX_STAT_EVENTS);
    if (MAX(counts->rows->len, MAX(events, 1) * counts->blocks->len) > MAX_STAT_ROWS)
        return FAIL(error, ERROR_UNSUPPORTED, "it holds more than %d counts; use a longer interval",
                    MAX_STAT_ROWS);
    return TRUE;
}

static void save_row(const Counts *counts, const StatRow *row, Interval time) {
    CountedEvent counted = {
        .time = time,
        .event = names_text(counts->events, row->event),
        .cpu = row->cpu,
        .thread = names_text(counts->labels, row->thread),
        .count = row->count,
        .estimate = row->estimate,
        .unit = row->unit ? names_text(counts->labels, row->unit) : "",
        .running = row->running,
    };
    source_add_counted_event(counts->source, &counted);
}

static void save_unlisted(const Counts *counts, const StatBlock *block, Interval time) {
    gboolean listed[MAX_STAT_EVENTS + 1] = {FALSE};
    for (guint i = block->first_row; i < block->end_row; i++)
        listed[counts_row(counts, i)->event] = TRUE;
    for (NameId event = 1; event < names_bound(counts->events); event++)
        if (!listed[event])
            save_row(counts, &(StatRow){.event = event, .cpu = ANY_CPU, .running = 1}, time);
}

static void report_multiplexing(const Counts *counts, const char *remedy) {
    gboolean shared[MAX_STAT_EVENTS + 1] = {FALSE};
    int events = 0;
    const StatRow *worst = NULL;
    for (guint i = 0; i < counts->rows->len; i++) {
        const StatRow *row = counts_row(counts, i);
        if (row->running >= 1)
            continue;
        events += !shared[row->event];
        shared[row->event] = TRUE;
        if (!worst || row->running < worst->running)
            worst = row;
    }
    if (!worst)
        return;
    g_autofree char *share = isnan(worst->running)
                                 ? g_strdup("an unknown part")
                                 : g_strdup_printf("as little as %.0f%%", worst->running * 100);
    source_add_issue(counts->source, ISSUE_MULTIPLEXED,
                     "events that took turns on the hardware counters: %d; %s was counted for %s "
                     "of the time. %s",
                     events, names_text(counts->events, worst->event), share, remedy);
}

void counts_save(const Counts *counts, gint64 start_ns, gboolean fill, const char *remedy) {
    for (guint i = 0; i < counts->blocks->len; i++) {
        const StatBlock *block = counts_block(counts, i);
        Interval time = {start_ns + block->time.start_ns, start_ns + block->time.end_ns};
        for (guint row = block->first_row; row < block->end_row; row++)
            save_row(counts, counts_row(counts, row), time);
        if (fill)
            save_unlisted(counts, block, time);
        /* The totals of whole runs are no time series, so a trim has nothing to cut. */
        if (!block->starts_run)
            counts->source->extent =
                (Interval){start_ns, start_ns + last_block(counts).time.end_ns};
    }
    report_multiplexing(counts, remedy);
}

gboolean event_is_clock(Text event) {
    Text name = text_take_until(&event, ':');
    return text_equal(name, TEXT("task-clock")) || text_equal(name, TEXT("cpu-clock"));
}
