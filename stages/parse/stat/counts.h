/* The rows of a stat file, kept until its end, which can change what they mean. */
#pragma once

#include "stages/parse/format.h"
#include "stages/store/model/counted_events.h"

/* Sorts after FTRACE_FAMILY, so a run's trace is in the store when its counts are read. */
#define STAT_FAMILY "stat"

enum { MAX_STAT_EVENTS = 512, MAX_STAT_ROWS = 4000000 };

/* One line, borrowed from the input. */
typedef struct {
    Text event;
    Text unit;
    Text thread;
    int cpu;
    double count;
    double share; /* the percentage that was printed, of 1; else NaN */
} StatLine;

/* All the lines of a block that have one event, CPU and thread. */
typedef struct {
    guint key;    /* from 1; the same for that event, CPU and thread in every block */
    NameId event; /* in Counts.events */
    NameId unit;  /* in Counts.labels, as is the thread */
    NameId thread;
    int cpu;
    guint lines;
    double count;
    double share;
    double estimate; /* these two are for the parser to fill in */
    double running;
} StatRow;

typedef struct {
    guint first_row;
    guint end_row;
    Interval time;
    gboolean starts_run; /* the tool was started anew */
} StatBlock;

typedef struct {
    Source *source;
    Names *events;
    Names *labels;
    Names *keys;
    GArray *rows;        /* StatRow; those past the last block's are the open block */
    GArray *blocks;      /* StatBlock, one after the other in time, from 0 */
    GArray *newest_rows; /* guint by key: one more than an index into `rows` */
    gint64 run_start_ns;
    int highest_cpu;
} Counts;

Counts *counts_new(Source *source);
void counts_free(Counts *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counts, counts_free)

static inline StatRow *counts_row(const Counts *counts, guint index) {
    return &g_array_index(counts->rows, StatRow, index);
}
static inline StatBlock *counts_block(const Counts *counts, guint index) {
    return &g_array_index(counts->blocks, StatBlock, index);
}
guint counts_open_rows(const Counts *counts);

/* Adds to the open block. Lines with one key add up, their shares too. */
void counts_add(Counts *counts, const StatLine *line);
void counts_drop_open_block(Counts *counts);
/* Ends the open block `elapsed_ns` after the tool started. A time that does not rise starts a new
 * run, which is laid after the one before. */
void counts_end_block(Counts *counts, gint64 elapsed_ns, gboolean starts_run);
gboolean counts_check_limits(const Counts *counts, GError **error);

/* Writes the blocks to the source, `start_ns` later, and reports multiplexing with `remedy`.
 * With `fill`, an event that a block does not list counted nothing in it. */
void counts_save(const Counts *counts, gint64 start_ns, gboolean fill, const char *remedy);

/* task-clock and cpu-clock, which are kept in milliseconds. */
gboolean event_is_clock(Text event);
