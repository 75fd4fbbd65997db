/* The runs that must be there: those of `expect`, and the build that --build names. */
#include "stages/judge/context.h"

gboolean run_has_labels(const Judge *judge, PastRun *run, const GArray *labels) {
    for (guint i = 0; i < labels->len; i++) {
        const KeyValue *label = &g_array_index(labels, KeyValue, i);
        if (g_strcmp0(g_tree_lookup(history_labels(judge->history, run), label->key),
                      label->value) != 0)
            return FALSE;
    }
    return TRUE;
}

/* Returns whether the labels are this series' at all. */
static gboolean check_series(Judge *judge, const Candidate *candidate, const GArray *labels) {
    const Build *build = candidate->build ? candidate->build : series_newest(candidate->series);
    guint matching = 0;
    guint usable = 0;
    for (guint i = 0; i < build->runs->len; i++) {
        PastRun *run = build->runs->pdata[i];
        if (!run_has_labels(judge, run, labels))
            continue;
        matching++;
        usable += !run->failed && !run_unusable(judge, run);
    }
    guint wanted = judge->rules->expected_repeats;
    /* Where no label is named, a series that has stopped is not one that was asked for. */
    gboolean missing = candidate->behind && labels->len;
    if (!matching || (!missing && (candidate->behind || usable >= wanted)))
        return matching > 0;
    Check *check = candidate_add_check(judge, candidate, CHECK_EXPECT);
    if (!candidate->build)
        check->reason = candidate_lack(judge, candidate);
    else if (missing)
        check->reason = judge_text(judge, "no run since the build %s", build->name);
    else
        check->reason = judge_text(judge, "%u usable of the %u expected", usable, wanted);
    return TRUE;
}

static void report_absent(Judge *judge, const GArray *labels) {
    Check *check = verdicts_add_check(judge->verdicts, CHECK_EXPECT);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) pairs = g_string_new(NULL);
    for (guint i = 0; i < labels->len; i++) {
        const KeyValue *label = &g_array_index(labels, KeyValue, i);
        g_string_append_printf(name, "%s%s", i ? "/" : "", label->value);
        g_string_append_printf(pairs, "%s%s=%s", i ? ", " : "", label->key, label->value);
        KeyValue kept = {verdicts_keep(judge->verdicts, label->key),
                         verdicts_keep(judge->verdicts, label->value)};
        if (g_strv_contains(series_labels, label->key))
            g_array_append_val(check->labels, kept);
    }
    check->series = verdicts_keep(judge->verdicts, name->str);
    check->build = judge->verdicts->build;
    check->reason = judge_text(judge, "no run has %s", pairs->str);
}

static gboolean is_current(const Judge *judge, const Candidate *candidate, const GArray *labels) {
    for (guint i = 0; !candidate->behind && i < candidate->build->runs->len; i++)
        if (run_has_labels(judge, candidate->build->runs->pdata[i], labels))
            return TRUE;
    return FALSE;
}

static void check_combination(Judge *judge, const GArray *labels) {
    const GArray *candidates = judge->candidates;
    gboolean met = FALSE;
    for (guint i = 0; i < candidates->len; i++)
        met |= is_current(judge, &g_array_index(candidates, Candidate, i), labels);
    gboolean known = FALSE;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (!met || !candidate->behind)
            known |= check_series(judge, candidate, labels);
    }
    if (!known && labels->len && !judge->request->partial)
        report_absent(judge, labels);
}

/* Without this, a series that no rule covers could lack the build and pass. */
static void check_asked_build(Judge *judge) {
    g_autoptr(GHashTable) reported = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < judge->verdicts->checks->len; i++)
        g_hash_table_add(reported,
                         (gpointer)((const Check *)judge->verdicts->checks->pdata[i])->series);
    for (guint i = 0; i < judge->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(judge->candidates, Candidate, i);
        if (!candidate->build && !g_hash_table_contains(reported, candidate->series->name))
            candidate_add_check(judge, candidate, CHECK_EXPECT)->reason =
                candidate_lack(judge, candidate);
    }
}

void judge_expected_runs(Judge *judge) {
    for (guint i = 0; i < judge->rules->expected->len; i++)
        check_combination(judge, judge->rules->expected->pdata[i]);
    check_asked_build(judge);
}
