/* Without --build, the newest build in the order is judged. These are the signs that tonight's is
 * another one. */
#include "stages/judge/build_order.h"
#include "stages/judge/context.h"

/* The build that came last, if it came alone and the order puts it before an older job's. */
static const Build *find_misplaced(const BuildSeries *series) {
    const Build *newest = series_newest(series);
    const Build *latest = newest;
    guint together = 0;
    for (guint i = 0; i < series->builds->len; i++) {
        const Build *build = series->builds->pdata[i];
        if (build->is_void || build->job < latest->job)
            continue;
        together = build->job > latest->job ? 1 : together + 1;
        latest = build;
    }
    gboolean in_job = FALSE;
    for (guint i = 0; i < latest->runs->len; i++)
        in_job |= ((const PastRun *)latest->runs->pdata[i])->in_job;
    return in_job && together == 1 && latest->labelled && latest->job > newest->job ? latest : NULL;
}

static void report_misplaced(Judge *judge, const Candidate *candidate) {
    const Build *misplaced = find_misplaced(candidate->series);
    if (!misplaced)
        return;
    Check *check = candidate_add_check(judge, candidate, CHECK_EXPECT);
    check->reason = judge_text(
        judge, "the new build %s sorts before %s; give --build, or the label time to order them",
        misplaced->name, series_newest(candidate->series)->name);
    verdicts_add_unfit(judge->verdicts, ((const PastRun *)misplaced->runs->pdata[0])->name,
                       check->reason);
}

/* The folder lacks the labels that a run.yaml would have given. */
static gboolean may_belong(const RunEntry *folder, const BuildSeries *series) {
    for (int i = 0; i < SERIES_LABELS; i++) {
        const char *value = g_tree_lookup(folder->labels, series_labels[i]);
        if (value && !g_str_equal(value, series->labels[i]))
            return FALSE;
    }
    return TRUE;
}

static gboolean comes_after(const RunEntry *folder, const Candidate *candidate) {
    Build build = {
        .name = g_tree_lookup(folder->labels, "build"), .labelled = TRUE, .time_us = NO_TIME};
    const char *time = g_tree_lookup(folder->labels, "time");
    if (time)
        build_time_parse(time, &build.time_us);
    const Build *known = g_hash_table_lookup(candidate->series->by_name, build.name);
    return !(known && known->is_void) && builds_compare(&build, candidate->build) > 0;
}

/* A folder of a series that never had a capture is held to the job's other series. */
static void report_vacant(Judge *judge, const RunEntry *folder) {
    const Candidate *own = NULL;
    gboolean after_own = TRUE;
    gboolean after_all = judge->candidates->len > 0;
    for (guint i = 0; i < judge->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(judge->candidates, Candidate, i);
        gboolean after = comes_after(folder, candidate);
        after_all &= after;
        if (may_belong(folder, candidate->series)) {
            own = candidate;
            after_own &= after;
        }
    }
    if (own ? !after_own : !after_all)
        return;
    Check *check = own ? candidate_add_check(judge, own, CHECK_EXPECT)
                       : verdicts_add_check(judge->verdicts, CHECK_EXPECT);
    check->reason = judge_text(judge, "the newer folder %s holds no capture", folder->name);
    verdicts_add_unfit(judge->verdicts, folder->name, folder->failure);
}

void judge_overlooked_builds(Judge *judge) {
    if (judge->request->build)
        return;
    for (guint i = 0; i < judge->candidates->len; i++)
        report_misplaced(judge, &g_array_index(judge->candidates, Candidate, i));
    const GPtrArray *vacant = judge->request->vacant;
    for (guint i = 0; vacant && i < vacant->len; i++)
        report_vacant(judge, vacant->pdata[i]);
}
