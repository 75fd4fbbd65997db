#include "stages/report/job/grid.h"

#include "base/order.h"
#include "stages/report/job/check_text.h"
#include "stages/report/job/story.h"

enum { PHONE_COLUMNS = 4 };

typedef struct {
    Grid *grid;
    gboolean names_branch;
    GHashTable *rows; /* char *, as sets */
    GHashTable *columns;
    GHashTable *devices;
} Filling;

/* A cell that is good, or says nothing, gives way to a warning. */
static gboolean outweighs(GridCell cell, const GridCell *other) {
    return !other ||
           (cell.tone == TONE_WARNING && other->tone != TONE_WARNING && other->tone != TONE_BAD);
}

static void offer(const Filling *filling, const char *branch, const char *device,
                  const char *scenario, GridCell cell) {
    char *row = g_strconcat(filling->names_branch ? branch : "",
                            filling->names_branch && *branch && *device ? "/" : "", device, NULL);
    char *key = g_strjoin("\n", row, scenario, NULL);
    g_hash_table_add(filling->rows, row);
    g_hash_table_add(filling->columns, g_strdup(scenario));
    g_hash_table_add(filling->devices, (gpointer)device);
    if (outweighs(cell, g_hash_table_lookup(filling->grid->cells, key)))
        g_hash_table_insert(filling->grid->cells, key, g_memdup2(&cell, sizeof cell));
    else
        g_free(key);
}

static void offer_check(const Filling *filling, const Check *check) {
    static const char *const words[] = {"fail",        "no data",  "suspect",
                                        "no baseline", "improved", "pass"};
    gboolean is_weak = check->stale && check->verdict > VERDICT_SUSPECT;
    offer(filling, check_label(check, "branch"), check_label(check, "device"),
          check_label(check, "scenario"),
          (GridCell){is_weak ? "stale" : words[check->verdict], check_tone(check), check});
}

static const char *run_label(const RunEntry *run, const char *key) {
    return shown_label(key, g_tree_lookup(run->labels, key));
}

static gboolean has_several_branches(const GPtrArray *checks) {
    for (guint i = 1; i < checks->len; i++)
        if (!g_str_equal(check_label(checks->pdata[i], "branch"),
                         check_label(checks->pdata[0], "branch")))
            return TRUE;
    return FALSE;
}

/* The first offer for a cell stands, so they come worst first, and a story's lead before the rest.
 */
static void fill(const Filling *filling, const Verdicts *verdicts, const GPtrArray *stories) {
    for (Verdict verdict = VERDICT_FAIL; verdict <= VERDICT_PASS; verdict++) {
        for (guint i = 0; i < stories->len; i++) {
            const Story *story = stories->pdata[i];
            for (guint j = 0; story->verdict == verdict && j < story_leads(story)->len; j++)
                offer_check(filling, story_leads(story)->pdata[j]);
        }
        for (guint i = 0; i < verdicts->checks->len; i++) {
            const Check *check = verdicts->checks->pdata[i];
            if (check->verdict == verdict && *check->series)
                offer_check(filling, check);
        }
    }
    for (guint i = 0; verdicts->checks->len && i < verdicts->failed_runs->len; i++) {
        const RunEntry *run = verdicts->failed_runs->pdata[i];
        offer(filling, run_label(run, "branch"), run_label(run, "device"),
              run_label(run, "scenario"), (GridCell){"a run failed", TONE_WARNING});
    }
}

static GPtrArray *sorted_names(GHashTable *set) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter each;
    g_hash_table_iter_init(&each, set);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, order_strings_naturally);
    return names;
}

Grid *grid_new(const JobResult *job, const GPtrArray *stories) {
    Grid *grid = g_new0(Grid, 1);
    grid->cells = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) devices = g_hash_table_new(g_str_hash, g_str_equal);
    fill(&(Filling){grid, has_several_branches(job->verdicts->checks), rows, columns, devices},
         job->verdicts, stories);
    grid->devices = g_hash_table_size(devices);
    grid->is_turned = g_hash_table_size(columns) > MAX(PHONE_COLUMNS, g_hash_table_size(rows));
    grid->rows = sorted_names(grid->is_turned ? columns : rows);
    grid->columns = sorted_names(grid->is_turned ? rows : columns);
    return grid;
}

void grid_free(Grid *grid) {
    g_ptr_array_unref(grid->rows);
    g_ptr_array_unref(grid->columns);
    g_hash_table_unref(grid->cells);
    g_free(grid);
}

GridCell grid_cell(const Grid *grid, guint row, guint column) {
    const char *names[] = {grid->rows->pdata[row], grid->columns->pdata[column]};
    g_autofree char *key = g_strjoin("\n", names[grid->is_turned], names[!grid->is_turned], NULL);
    const GridCell *cell = g_hash_table_lookup(grid->cells, key);
    return cell ? *cell : (GridCell){"", TONE_NEUTRAL};
}

char *grid_cell_detail(GridCell cell) {
    if (!cell.check || !check_is_bad(cell.check))
        return g_strdup("");
    g_autofree char *title = check_title(cell.check);
    g_autofree char *brief = check_brief(cell.check);
    return g_strjoin(" ", title, brief, NULL);
}
