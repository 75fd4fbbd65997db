/* The runs of a job side by side: a row for each, and a column for each headline metric. Only
 * what the summaries show is kept, not every metric. */
#pragma once

#include "stages/report/xlsx/book.h"
#include "stages/store/results/run_result.h"

/* Headline metrics past this many get no column. */
enum { MAX_KEY_COLUMNS = 250 };

typedef struct {
    guint column;
    const char *text; /* from metric_remark() */
} KeyRemark;

typedef struct {
    const char *name;
    const char *page; /* its report.html, below the output folder; can be NULL */
    RunStatus status;
    GArray *labels;          /* KeyValue */
    GArray *issues;          /* RunIssue */
    const char *unread_line; /* can be NULL */
    GArray *values;          /* double, by column; see key_row_value() */
    GArray *remarks;         /* KeyRemark */
} KeyRow;

typedef struct {
    GArray *columns;       /* Metric, as first seen; only name, scope, unit and module are set */
    gboolean overflowed;   /* some metric got no column */
    gboolean has_phases;   /* some run does */
    GPtrArray *label_keys; /* const char *: those of all rows, as first seen */
    GArray *rows;          /* KeyRow */
    GStringChunk *texts;
} KeyNumbers;

KeyNumbers *key_numbers_new(void);
void key_numbers_add(KeyNumbers *numbers, const RunEntry *entry, const RunResult *run);
/* Both steps, for an array of RunEntry *. */
KeyNumbers *key_numbers_load(const GPtrArray *entries);
void key_numbers_free(KeyNumbers *numbers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyNumbers, key_numbers_free)

/* "cpu_load.avg big" */
char *key_column_name(const Metric *column);
/* NaN when the run lacks that metric. */
double key_row_value(const KeyRow *row, guint column);

/* char *: "frames.fps, frames.p95: of StatusBar", for the columns that are `shown`; NULL is all. */
GPtrArray *key_row_notes(const KeyNumbers *numbers, const KeyRow *row, const gboolean *shown);
/* All of those, as one text. */
char *key_row_notes_text(const KeyNumbers *numbers, const KeyRow *row);

static inline Tone run_status_tone(RunStatus status) {
    return status == RUN_OK ? TONE_GOOD : status == RUN_DEGRADED ? TONE_WARNING : TONE_BAD;
}
