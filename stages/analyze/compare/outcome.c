/* A comparison in one word and one sentence, neither with a metric's name in it. */
#include <math.h>

#include "base/short_names.h"
#include "stages/analyze/compare/changes.h"
#include "stages/analyze/compare/compare.h"
#include "stages/store/results/metric_title.h"

gboolean change_leads(const Comparison *comparison, const Change *change) {
    return change->is_key || !comparison->has_key_numbers;
}

gboolean change_is_known(const Comparison *comparison, const Change *change) {
    return comparison_has_repeats(comparison) ? change->verdict != CHANGE_UNKNOWN
                                              : !isnan(change->amount);
}

gboolean change_counts(const Comparison *comparison, const Change *change) {
    return comparison_has_repeats(comparison) ? change->verdict < CHANGE_UNDETECTED : change->moved;
}

char *change_title(const Change *change) {
    enum { SCOPE_LETTERS = 48 };
    g_autofree char *scope = short_name(change->metric->scope, SCOPE_LETTERS);
    return metric_title(change->metric->name, scope);
}

/* Without repeats there is no verdict, and only the remark has the direction. */
static ChangeVerdict direction_of(const Change *change) {
    if (g_strcmp0(change->remark, change_verdict_name(CHANGE_WORSE)) == 0)
        return CHANGE_WORSE;
    return g_strcmp0(change->remark, change_verdict_name(CHANGE_BETTER)) == 0 ? CHANGE_BETTER
                                                                              : CHANGE_UNDIRECTED;
}

/* "Frame time, p95 rose 34%, from 17.9 ms to 24 ms" */
static void append_move(GString *text, const Change *change) {
    const double *median = change->median;
    g_autofree char *title = change_title(change);
    g_autofree char *before = value_beside(median[BEFORE], median[AFTER], change->metric->unit);
    g_autofree char *after = value_beside(median[AFTER], median[BEFORE], change->metric->unit);
    double percent = fabs(change_percent(change, change->amount));
    g_string_append_printf(text, "%s %s", title, change->amount > 0 ? "rose" : "fell");
    if (!isnan(percent))
        g_string_append_printf(text, " %.*f%%,", percent < 10, percent);
    g_string_append_printf(text, " from %s to %s", before, after);
}

static void append_reason(GString *text, const Change *largest, const Change *against) {
    append_move(text, largest);
    if (against) {
        g_string_append(text, ", while ");
        append_move(text, against);
    }
    g_string_append_c(text, '.');
}

Outcome comparison_outcome(const Comparison *comparison) {
    const Change *largest[CHANGE_UNDIRECTED + 1] = {0};
    gboolean compared = FALSE;
    for (guint i = comparison->changes->len; i-- > 0;) {
        const Change *change = &g_array_index(comparison->changes, Change, i);
        if (!change_leads(comparison, change))
            continue;
        compared |= change_is_known(comparison, change);
        if (change_counts(comparison, change))
            largest[direction_of(change)] = change;
    }
    const Change *worse = largest[CHANGE_WORSE], *better = largest[CHANGE_BETTER];
    const Change *first = worse ? worse : better ? better : largest[CHANGE_UNDIRECTED];
    if (!first)
        return (Outcome){change_verdict_name(compared ? CHANGE_UNDETECTED : CHANGE_UNKNOWN)};

    gboolean mixed = worse && better;
    const char *word = mixed ? "mixed" : change_verdict_name(direction_of(first));
    const char *phrase = mixed             ? "partly worse and partly better"
                         : worse || better ? word
                                           : "different";
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s %s: ", comparison->sides[AFTER].name,
                    comparison_has_repeats(comparison) ? "is" : "looks", phrase);
    append_reason(text, first, mixed ? better : NULL);
    return (Outcome){word, g_string_free(text, FALSE)};
}
