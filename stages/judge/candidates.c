/* Which build of which series a job answers for. */
#include <string.h>

#include "stages/judge/build_order.h"
#include "stages/judge/context.h"

/* A series with no captures left is dropped once the others have had this many builds. */
enum { BUILDS_UNTIL_RETIRED = 7 };

static gboolean build_is_in_job(const Build *build) {
    for (guint i = 0; i < build->runs->len; i++)
        if (((const PastRun *)build->runs->pdata[i])->in_job)
            return TRUE;
    return FALSE;
}

static const Build *newest_in_job(const BuildSeries *series) {
    for (guint i = series->builds->len; i-- > 0;) {
        const Build *build = series->builds->pdata[i];
        if (!build->is_void && build_is_in_job(build))
            return build;
    }
    return NULL;
}

static gboolean ever_worked(const BuildSeries *series) {
    for (guint i = 0; i < series->builds->len; i++) {
        const GPtrArray *runs = ((const Build *)series->builds->pdata[i])->runs;
        for (guint j = 0; j < runs->len; j++)
            if (!((const PastRun *)runs->pdata[j])->failed)
                return TRUE;
    }
    return FALSE;
}

static gboolean same_branch(const BuildSeries *a, const BuildSeries *b) {
    return a->labels[SERIES_BRANCH] == b->labels[SERIES_BRANCH];
}

/* NULL too for one that was forgotten. */
static const Build *find_build(const BuildSeries *series, const char *name) {
    const Build *build = g_hash_table_lookup(series->by_name, name);
    return build && !build->is_void ? build : NULL;
}

static gboolean have_common_build(const BuildSeries *a, const BuildSeries *b) {
    for (guint i = a->builds->len; i-- > 0;)
        if (g_hash_table_contains(b->by_name, ((const Build *)a->builds->pdata[i])->name))
            return TRUE;
    return FALSE;
}

/* Series with no build in common may number theirs apart, so only when they came compares. */
static gboolean is_behind(const Candidate *candidate, const Candidate *other) {
    const Build *own = candidate->build;
    const Build *newer = other->build;
    if (own->name == newer->name || !own->labelled || !newer->labelled ||
        !same_branch(candidate->series, other->series) ||
        find_build(candidate->series, newer->name))
        return FALSE;
    int order =
        have_common_build(candidate->series, other->series) ? builds_compare(own, newer) : 0;
    if (order)
        return order < 0;
    return own->job < newer->job || g_hash_table_contains(other->series->by_name, own->name);
}

static gboolean has_labels(const BuildSeries *series, GTree *labels) {
    for (int i = 0; i < SERIES_LABELS; i++) {
        const char *value = g_tree_lookup(labels, series_labels[i]);
        if (value && !g_str_equal(value, series->labels[i]))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_of_this_job(const History *history, const Candidate *absent,
                               const JudgeRequest *request) {
    return !request->partial && !g_tree_nnodes(request->baseline) &&
           has_labels(absent->series, request->common_labels) &&
           database_int(history->database, "SELECT name IS ? FROM job WHERE id = ?", request->name,
                        absent->build->job);
}

/* Whether a series that has no run in this job should have had one. */
static gboolean is_missed(const Candidate *absent, const GArray *present, const Judge *judge) {
    const JudgeRequest *request = judge->request;
    /* A run that was seen once, and named no build, would never be followed or retired. */
    if (!absent->build->labelled && absent->series->builds->len == 1)
        return FALSE;
    /* Under --build a dead phone must not turn green by itself. Only `expect` can let it go. */
    gboolean is_asked_for = request->build && (!judge->rules->expected->len ||
                                               find_build(absent->series, request->build));
    gboolean has_company = !present->len;
    for (guint i = 0; i < present->len; i++) {
        const BuildSeries *other = g_array_index(present, Candidate, i).series;
        if (!same_branch(absent->series, other))
            continue;
        has_company = TRUE;
        guint later = 0;
        for (guint j = 0; j < other->builds->len; j++)
            later += ((const Build *)other->builds->pdata[j])->job > absent->build->job;
        if (later > BUILDS_UNTIL_RETIRED && !is_asked_for)
            return FALSE;
    }
    return has_company;
}

/* A series that had no run in this job is up to date only at a build that the job has. */
static gboolean lags(const Candidate *candidate, const GArray *present) {
    gboolean is_current = FALSE;
    for (guint i = 0; i < present->len; i++) {
        const Candidate *other = &g_array_index(present, Candidate, i);
        if (is_behind(candidate, other))
            return TRUE;
        is_current |= other->build->name == candidate->build->name &&
                      same_branch(other->series, candidate->series);
    }
    return !is_current;
}

/* A stray name that sorts last, or a time in the future, would hide every build that follows. */
static const Build *find_passed_over(const Candidate *candidate) {
    const Build *newest = series_newest(candidate->series);
    if (!candidate->build->labelled)
        return NULL;
    if (newest != candidate->build)
        return newest;
    for (guint i = candidate->series->builds->len; i-- > 0;) {
        const Build *build = candidate->series->builds->pdata[i];
        if (!build->is_void && build->job > candidate->build->job && build_is_in_job(build))
            return build;
    }
    return NULL;
}

static const BuildSeries *find_reference(const History *history, const BuildSeries *series,
                                         GTree *baseline) {
    if (has_labels(series, baseline))
        return series;
    for (guint i = 0; i < history->series->len; i++) {
        const BuildSeries *other = history->series->pdata[i];
        gboolean fits = has_labels(other, baseline);
        for (int j = 0; j < SERIES_LABELS; j++)
            fits &=
                g_tree_lookup(baseline, series_labels[j]) || other->labels[j] == series->labels[j];
        if (fits)
            return other;
    }
    return NULL;
}

static void mark_if_stale(Candidate *candidate) {
    candidate->passed_over = find_passed_over(candidate);
    candidate->stale = candidate->behind || !candidate->in_job || candidate->passed_over;
}

static void ask_for_build(Candidate *candidate, const char *name) {
    candidate->build = find_build(candidate->series, name);
    candidate->in_job = candidate->build && build_is_in_job(candidate->build);
    candidate->behind = !candidate->build;
}

GArray *candidates_choose(const Judge *judge) {
    const History *history = judge->history;
    const JudgeRequest *request = judge->request;
    g_autoptr(GArray) present = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint i = 0; i < history->series->len; i++) {
        Candidate candidate = {history->series->pdata[i], newest_in_job(history->series->pdata[i]),
                               TRUE};
        if (candidate.build)
            g_array_append_val(present, candidate);
    }
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint i = 0; i < history->series->len; i++) {
        const BuildSeries *series = history->series->pdata[i];
        Candidate candidate = {series, newest_in_job(series), TRUE};
        if (!candidate.build) {
            candidate = (Candidate){series, series_newest(series)};
            if (!candidate.build || !is_of_this_job(history, &candidate, request) ||
                !is_missed(&candidate, present, judge))
                continue;
        }
        candidate.behind = lags(&candidate, present);
        if (request->build)
            ask_for_build(&candidate, request->build);
        else
            mark_if_stale(&candidate);
        /* A broken night that lost its labels is a series of its own, which never goes on. */
        if (candidate.behind && !ever_worked(series))
            continue;
        candidate.reference = find_reference(history, series, request->baseline);
        g_array_append_val(candidates, candidate);
    }
    return candidates;
}

Check *candidate_add_check(Judge *judge, const Candidate *candidate, CheckKind kind) {
    Check *check = verdicts_add_check(judge->verdicts, kind);
    check->series = verdicts_keep(judge->verdicts, candidate->series->name);
    check->build = verdicts_keep(judge->verdicts,
                                 candidate->build ? candidate->build->name : judge->request->build);
    check->stale = candidate->stale;
    for (int i = 0; i < SERIES_LABELS; i++) {
        KeyValue label = {series_labels[i],
                          verdicts_keep(judge->verdicts, candidate->series->labels[i])};
        if (*label.value)
            g_array_append_val(check->labels, label);
    }
    return check;
}

const char *candidate_lack(Judge *judge, const Candidate *candidate) {
    const char *build = judge->request->build;
    return g_hash_table_contains(candidate->series->by_name, build)
               ? judge_text(judge, "the build %s was forgotten", build)
               : judge_text(judge, "there is no run of the build %s", build);
}
