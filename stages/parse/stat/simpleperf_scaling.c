#include "stages/parse/stat/simpleperf_scaling.h"

#include <math.h>

#define ROUNDING 0.005 /* of a percentage that is printed whole */

/* The kernel counts these itself, so they never wait for a counter. */
static gboolean is_software(const char *event) {
    static const char *const names[] = {"task-clock",   "cpu-clock",        "context-switches",
                                        "page-faults",  "cpu-migrations",   "minor-faults",
                                        "major-faults", "alignment-faults", "emulation-faults"};
    Text rest = text_of(event);
    Text name = text_take_until(&rest, ':');
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        if (text_equal(name, text_of(names[i])))
            return TRUE;
    gboolean is_tracepoint = strspn(rest.at, "ukhGHp") < rest.size;
    return is_tracepoint;
}

guint simpleperf_events_without_shares(const Counts *counts) {
    for (guint i = 0; i < counts->rows->len; i++)
        if (!isnan(counts_row(counts, i)->share))
            return 0;
    guint count = 0;
    for (NameId event = 1; event < names_bound(counts->events); event++)
        count += !is_software(names_text(counts->events, event));
    return count;
}

typedef struct {
    double sum;
    double rounding;
} Shares;

/* Adds up each event's percentages. Returns the highest sum, less its rounding. */
static double sum_shares(const Counts *counts, const StatBlock *block, Shares *by_event) {
    for (guint i = block->first_row; i < block->end_row; i++) {
        const StatRow *row = counts_row(counts, i);
        by_event[row->event].sum += row->share;
        by_event[row->event].rounding += ROUNDING * row->lines;
    }
    double highest = 0;
    for (NameId event = 1; event < names_bound(counts->events); event++)
        highest = fmax(highest, by_event[event].sum - by_event[event].rounding);
    return highest;
}

/* Per core, a process's percentages are where it ran, and add up to 100 at most. The whole
 * system's are how long each core's counter ran. Android 11's CSV has a line but no number for
 * each core. */
static gboolean shows_where_it_ran(const Counts *counts) {
    gboolean per_core = FALSE;
    for (guint i = 0; i < counts->rows->len; i++) {
        const StatRow *row = counts_row(counts, i);
        per_core |= row->cpu != ANY_CPU || row->lines > 1;
        if (per_core && row->thread)
            return TRUE;
    }
    for (guint i = 0; per_core && i < counts->blocks->len; i++) {
        Shares by_event[MAX_STAT_EVENTS + 1] = {0};
        if (sum_shares(counts, counts_block(counts, i), by_event) > 1)
            return FALSE;
    }
    return per_core;
}

static void find_running(Counts *counts, const StatBlock *block, gboolean where_it_ran,
                         gboolean warned) {
    Shares by_event[MAX_STAT_EVENTS + 1] = {0};
    double highest = sum_shares(counts, block, by_event);
    for (guint i = block->first_row; i < block->end_row; i++) {
        StatRow *row = counts_row(counts, i);
        Shares shares = by_event[row->event];
        if (is_software(names_text(counts->events, row->event)))
            row->running = 1;
        else if (!isnan(row->share) && !where_it_ran)
            row->running = row->share / row->lines;
        else if (shares.sum + shares.rounding < highest) /* it missed time that another saw */
            row->running = shares.sum / (highest + shares.rounding);
        else
            row->running = warned ? NAN : 1;
    }
}

typedef struct {
    const StatRow *row;
    guint run;
} Seen;

static gboolean any_count_falls(const Counts *counts) {
    g_autofree Seen *seen = g_new0(Seen, names_bound(counts->keys));
    guint run = 0;
    for (guint b = 0; b < counts->blocks->len; b++) {
        const StatBlock *block = counts_block(counts, b);
        run += block->starts_run;
        for (guint i = block->first_row; i < block->end_row; i++) {
            const StatRow *row = counts_row(counts, i);
            if (seen[row->key].run == run && row->count < seen[row->key].row->count)
                return TRUE;
            seen[row->key] = (Seen){row, run};
        }
    }
    return FALSE;
}

static double scaled(double count, double running) {
    return running > 0 ? count / running : NAN;
}

/* Goes backwards. The percentage is cumulative too, so the last one scales every interval, and
 * the estimates add up to the scaled total. */
static void subtract_earlier_blocks(Counts *counts) {
    typedef struct {
        StatRow *row;
        guint run;
        double last_running;
    } Later;
    g_autofree Later *all = g_new0(Later, names_bound(counts->keys));
    guint run = 1;
    for (guint b = counts->blocks->len; b-- > 0;) {
        const StatBlock *block = counts_block(counts, b);
        for (guint i = block->first_row; i < block->end_row; i++) {
            StatRow *row = counts_row(counts, i);
            Later *later = &all[row->key];
            if (later->run == run) {
                later->row->count -= row->count;
                later->row->estimate = scaled(later->row->count, later->last_running);
            } else {
                *later = (Later){.run = run, .last_running = row->running};
            }
            row->estimate = scaled(row->count, later->last_running);
            later->row = row;
        }
        run += block->starts_run;
    }
}

void simpleperf_scale(Counts *counts, SimpleperfHints hints) {
    gboolean where_it_ran = shows_where_it_ran(counts);
    for (guint i = 0; i < counts->blocks->len; i++)
        find_running(counts, counts_block(counts, i), where_it_ran, hints.warned);
    if (!hints.per_interval && !any_count_falls(counts)) {
        subtract_earlier_blocks(counts);
        return;
    }
    for (guint i = 0; i < counts->rows->len; i++) {
        StatRow *row = counts_row(counts, i);
        row->estimate = scaled(row->count, row->running);
    }
}
