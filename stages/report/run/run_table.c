#include "stages/report/run/run_table.h"

#include <math.h>
#include <string.h>

#include "stages/report/run/key_numbers.h"
#include "stages/report/run/phase_numbers.h"
#include "stages/report/run/run_outline.h"
#include "stages/report/text/printable.h"

enum { MAX_RUNS = 30, MAX_NUMBERS = 6, MAX_ISSUES_PER_RUN = 3, HEADER_LINES = 2 };
enum { LINE_WIDTH = 100, NAME_WIDTH = 36, HEADER_WIDTH = 22, ISSUE_WIDTH = 400 };

typedef struct {
    GPtrArray *cells; /* char *, the header's lines first */
    guint width;
    gboolean numeric;
} TextColumn;

/* For a run that no check is about. */
static gboolean is_tonights(const JobResult *job, const RunEntry *entry, gboolean has_checks) {
    const char *build = g_tree_lookup(entry->labels, "build");
    if (has_checks && entry->status == RUN_OK)
        return FALSE;
    if (!build || g_str_equal(build, job->verdicts->build))
        return TRUE;
    return entry->status == RUN_FAILED ? g_ptr_array_find(job->verdicts->failed_runs, entry, NULL)
                                       : !entry->cached;
}

GPtrArray *runs_of_interest(const JobResult *job) {
    const GPtrArray *checks = job->verdicts->checks;
    g_autoptr(GHashTable) judged = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < checks->len; i++) {
        const GPtrArray *names = ((const Check *)checks->pdata[i])->runs;
        for (guint j = 0; j < names->len; j++)
            g_hash_table_add(judged, names->pdata[j]);
    }
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; i < job->runs->len; i++) {
        RunEntry *entry = job->runs->pdata[i];
        if (g_hash_table_contains(judged, entry->name) ||
            is_tonights(job, entry, g_hash_table_size(judged) > 0))
            g_ptr_array_add(runs, entry);
    }
    return runs;
}

/* All runs if they fit; else the failed ones, the degraded ones and the others, while they do. */
static GPtrArray *choose_runs(GPtrArray *runs) {
    if (runs->len <= MAX_RUNS)
        return g_ptr_array_ref(runs);
    GPtrArray *chosen = g_ptr_array_new();
    for (int status = RUN_FAILED; status >= RUN_OK; status--)
        for (guint i = 0; i < runs->len && chosen->len < MAX_RUNS; i++)
            if (((const RunEntry *)runs->pdata[i])->status == (RunStatus)status)
                g_ptr_array_add(chosen, runs->pdata[i]);
    return chosen;
}

static void add_cell(TextColumn *column, const char *text, guint max_width) {
    char *cell = printable_within(text, max_width);
    column->width = MAX(column->width, printable_width(cell));
    g_ptr_array_add(column->cells, cell);
}

static TextColumn column_new(const char *header, const char *second_line, gboolean numeric) {
    TextColumn column = {g_ptr_array_new_with_free_func(g_free), 0, numeric};
    add_cell(&column, header, HEADER_WIDTH);
    add_cell(&column, second_line, HEADER_WIDTH);
    return column;
}

static void column_clear(gpointer column) {
    g_ptr_array_unref(((TextColumn *)column)->cells);
}

static char *format_value(double value, const char *unit) {
    int decimals = decimals_for(value, unit);
    if (isnan(value))
        return g_strdup("-");
    if (fabs(value) >= 1e12 || decimals == MAX_DECIMALS)
        return g_strdup_printf("%.4g", value);
    return g_strdup_printf("%.*f", decimals, value);
}

static TextColumn number_column(const KeyNumbers *numbers, guint index) {
    const Metric *metric = &g_array_index(numbers->columns, Metric, index);
    g_autofree char *detail = name_with_unit(metric->scope, metric->unit);
    TextColumn column = column_new(metric->name, g_strchug(detail), TRUE);
    for (guint i = 0; i < numbers->rows->len; i++) {
        double value = key_row_value(&g_array_index(numbers->rows, KeyRow, i), index);
        g_autofree char *text = format_value(value, metric->unit);
        add_cell(&column, text, HEADER_WIDTH);
    }
    return column;
}

static gboolean is_first_of_module(const GArray *metrics, guint index) {
    const char *module = g_array_index(metrics, Metric, index).module;
    guint first = 0;
    while (strcmp(g_array_index(metrics, Metric, first).module, module) != 0)
        first++;
    return first == index;
}

/* Each module's first key number is offered the room before any module's second. */
static void add_number_columns(GArray *columns, const KeyNumbers *numbers, guint room,
                               gboolean *chosen) {
    guint count = 0;
    for (int firsts = TRUE; firsts >= FALSE; firsts--)
        for (guint i = 0; i < numbers->columns->len && count < MAX_NUMBERS; i++) {
            if (is_first_of_module(numbers->columns, i) != firsts)
                continue;
            TextColumn column = number_column(numbers, i);
            chosen[i] = COLUMN_GAP + column.width <= room;
            room -= chosen[i] ? COLUMN_GAP + column.width : 0;
            count += chosen[i];
            column_clear(&column);
        }
    for (guint i = 0; i < numbers->columns->len; i++)
        if (chosen[i]) {
            TextColumn column = number_column(numbers, i);
            g_array_append_val(columns, column);
        }
}

static void print_line(const GArray *columns, guint index, FILE *stream) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < columns->len; i++) {
        const TextColumn *column = &g_array_index(columns, TextColumn, i);
        append_column(line, column->cells->pdata[index], column->width, column->numeric);
    }
    if (*g_strchomp(line->str))
        fprintf(stream, "%s\n", line->str);
}

/* Each note is given once, and says which runs it is of unless that is all. */
static void print_notes(const KeyNumbers *numbers, const gboolean *shown, FILE *stream) {
    enum { MAX_NOTES = 12 };
    g_autoptr(GHashTable) runs =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < numbers->rows->len; i++) {
        const KeyRow *row = &g_array_index(numbers->rows, KeyRow, i);
        g_autoptr(GPtrArray) notes = key_row_notes(numbers, row, shown);
        for (guint j = 0; j < notes->len; j++) {
            if (!g_hash_table_contains(runs, notes->pdata[j])) {
                g_ptr_array_add(all, g_strdup(notes->pdata[j]));
                g_hash_table_insert(runs, all->pdata[all->len - 1], g_ptr_array_new());
            }
            g_ptr_array_add(g_hash_table_lookup(runs, notes->pdata[j]), (gpointer)row->name);
        }
    }
    for (guint i = 0; i < MIN(all->len, MAX_NOTES); i++) {
        const GPtrArray *names = g_hash_table_lookup(runs, all->pdata[i]);
        g_autofree char *first = printable_within(names->pdata[0], NAME_WIDTH);
        g_autofree char *note = printable_within(all->pdata[i], ISSUE_WIDTH);
        if (names->len == numbers->rows->len)
            fprintf(stream, "  %s\n", note);
        else if (names->len == 1)
            fprintf(stream, "  in %s, %s\n", first, note);
        else
            fprintf(stream, "  in %s and %u more, %s\n", first, names->len - 1, note);
    }
    if (all->len > MAX_NOTES)
        fprintf(stream, "  and %u more notes in summary.xlsx\n", all->len - MAX_NOTES);
}

/* Takes the column that follows the names. Marks the numbers that are `shown`. */
static void print_rows(const KeyNumbers *numbers, const char *heading, TextColumn statuses,
                       gboolean *shown, FILE *stream) {
    TextColumn names = column_new(heading, "", FALSE);
    for (guint i = 0; i < numbers->rows->len; i++)
        add_cell(&names, g_array_index(numbers->rows, KeyRow, i).name, NAME_WIDTH);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(TextColumn));
    g_array_set_clear_func(columns, column_clear);
    g_array_append_val(columns, names);
    g_array_append_val(columns, statuses);
    add_number_columns(columns, numbers, LINE_WIDTH - names.width - COLUMN_GAP - statuses.width,
                       shown);
    for (guint line = 0; line < HEADER_LINES + numbers->rows->len; line++)
        print_line(columns, line, stream);
}

static void print_table(const KeyNumbers *numbers, FILE *stream) {
    TextColumn statuses = column_new("status", "", FALSE);
    for (guint i = 0; i < numbers->rows->len; i++)
        add_cell(&statuses, run_status_name(g_array_index(numbers->rows, KeyRow, i).status),
                 HEADER_WIDTH);
    gboolean shown[MAX_KEY_COLUMNS] = {0};
    print_rows(numbers, "run", statuses, shown, stream);
    print_notes(numbers, shown, stream);
}

static void print_phases(const GPtrArray *entries, FILE *stream) {
    g_autoptr(GPtrArray) lengths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(KeyNumbers) numbers = phase_numbers_load(entries, MAX_RUNS, lengths);
    if (!lengths->len)
        return;
    TextColumn column = column_new("length", "", FALSE);
    for (guint i = 0; i < lengths->len; i++)
        add_cell(&column, lengths->pdata[i], HEADER_WIDTH);
    gboolean shown[MAX_KEY_COLUMNS] = {0};
    fputc('\n', stream);
    print_rows(numbers, "phase", column, shown, stream);
    print_notes(numbers, shown, stream);
}

static void print_count_of_rest(const GPtrArray *all, const GPtrArray *shown, FILE *stream) {
    guint rest[RUN_FAILED + 1] = {0};
    for (guint i = 0; i < all->len; i++)
        rest[((const RunEntry *)all->pdata[i])->status]++;
    for (guint i = 0; i < shown->len; i++)
        rest[((const RunEntry *)shown->pdata[i])->status]--;
    fprintf(stream, "and %u more in summary.xlsx: %u failed, %u degraded, %u ok\n",
            all->len - shown->len, rest[RUN_FAILED], rest[RUN_DEGRADED], rest[RUN_OK]);
}

static void print_issues(const KeyRow *row, FILE *stream) {
    g_autofree char *name = printable_within(row->name, ISSUE_WIDTH);
    fprintf(stream, "\n%s: %s\n", name, run_status_name(row->status));
    for (guint i = 0; i < MIN(row->issues->len, MAX_ISSUES_PER_RUN); i++) {
        g_autofree char *text = issue_describe(&g_array_index(row->issues, RunIssue, i));
        g_autofree char *line = printable_within(text, ISSUE_WIDTH);
        fprintf(stream, "  %s\n", line);
    }
    if (row->issues->len > MAX_ISSUES_PER_RUN)
        fprintf(stream, "  and %u more in summary.xlsx\n", row->issues->len - MAX_ISSUES_PER_RUN);
}

/* One line for the job, as its runs were mostly recorded in one way. */
static void print_unread(const KeyNumbers *numbers, FILE *stream) {
    const KeyRow *first = NULL;
    guint count = 0;
    for (guint i = 0; i < numbers->rows->len; i++) {
        const KeyRow *row = &g_array_index(numbers->rows, KeyRow, i);
        if (row->unread_line && row->status != RUN_FAILED && !count++)
            first = row;
    }
    if (!first)
        return;
    gboolean is_alone = numbers->rows->len == 1;
    g_autofree char *text =
        g_strdup_printf("Not read%s%s: %s%s", is_alone ? "" : " in ", is_alone ? "" : first->name,
                        first->unread_line, count > 1 ? "; summary.json has the other runs'" : "");
    g_autofree char *line = printable_within(text, ISSUE_WIDTH);
    fprintf(stream, "\n%s\n", line);
}

void run_table_print(const JobResult *job, FILE *stream) {
    g_autoptr(GPtrArray) candidates = runs_of_interest(job);
    g_autoptr(GPtrArray) shown = choose_runs(candidates);
    g_autoptr(KeyNumbers) numbers = key_numbers_load(shown);
    print_table(numbers, stream);
    if (shown->len < job->runs->len)
        print_count_of_rest(job->runs, shown, stream);
    if (numbers->has_phases)
        print_phases(shown, stream);
    for (guint i = 0; i < numbers->rows->len; i++)
        if (g_array_index(numbers->rows, KeyRow, i).issues->len)
            print_issues(&g_array_index(numbers->rows, KeyRow, i), stream);
    print_unread(numbers, stream);
}
