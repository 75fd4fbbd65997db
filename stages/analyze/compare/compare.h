/* Two analysed runs, or two sets of repeats, side by side: tables and charts that the report
 * writers render like any run's. */
#pragma once

#include "charts/chart.h"
#include "stages/analyze/compare/side.h"

typedef struct {
    Side sides[SIDES];
    Store *store;    /* gets the tables and charts */
    GArray *changes; /* Change */
    gboolean has_key_numbers;
} Comparison;

/* Borrows each side's name and array of Database *. Fills in the store's properties, issues, tables
 * and charts. `phase` is NULL for the whole span. */
Comparison *comparison_make(char *const *names, GPtrArray *const *databases, const char *phase,
                            Store *store, GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* For the files of this folder. */
static inline gboolean comparison_has_repeats(const Comparison *comparison) {
    return comparison->sides[BEFORE].runs->len > 1 && comparison->sides[AFTER].runs->len > 1;
}
/* Takes the chart, which goes beside the tables of `section`. */
void comparison_add_chart(Comparison *comparison, const char *section, Chart *chart);
/* Whether the findings and the charts of repeats are about it. */
gboolean change_leads(const Comparison *comparison, const Change *change);
/* Whether it could be compared, and whether it changed by enough to be told. */
gboolean change_is_known(const Comparison *comparison, const Change *change);
gboolean change_counts(const Comparison *comparison, const Change *change);
/* Its metric's title, with a long scope shortened. */
char *change_title(const Change *change);
/* "16.7 ms → 18.4 ms, +10.2% (+8.0% to +12.1%): worse" */
char *change_describe(const Change *change);

typedef struct {
    const char *word; /* a verdict's name, or "mixed" */
    char *sentence;   /* the caller's to free; NULL when nothing changed */
} Outcome;
Outcome comparison_outcome(const Comparison *comparison);

/* "thread game/Render (78% → 92%) and timer Draw (13 ms/frame → 17 ms/frame)". Can be empty. */
char *comparison_work_movers(const Comparison *comparison);
/* "Modem +514 mW, LDO +219 mW": the subsystems whose power moved most. Can be empty. */
char *comparison_power_movers(const Comparison *comparison);

void compare_process_names(Comparison *comparison);
void compare_findings(Comparison *comparison);
void compare_key_numbers(Comparison *comparison);
void compare_repeats(Comparison *comparison);
void compare_movers(Comparison *comparison);
void compare_residencies(Comparison *comparison);
void compare_charts(Comparison *comparison);
void compare_every_metric(Comparison *comparison);
