/* Which build of which series a job answers for. */
#include <string.h>

#include "stages/judge/build_order.h"
#include "stages/judge/judging.h"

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

/* Series with no build in common may number theirs apart, so only their arrival compares. */
static gboolean is_behind(const Target *target, const Target *other) {
    const Build *own = target->build;
    const Build *newer = other->build;
    if (own->name == newer->name || !own->labelled || !newer->labelled ||
        !same_branch(target->series, other->series) || find_build(target->series, newer->name))
        return FALSE;
    int order = have_common_build(target->series, other->series) ? builds_compare(own, newer) : 0;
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

static gboolean is_of_this_job(const History *history, const Target *absent,
                               const JudgeRequest *request) {
    return !request->partial && !g_tree_nnodes(request->baseline) &&
           has_labels(absent->series, request->common_labels) &&
           database_int(history->database, "SELECT name IS ? FROM job WHERE id = ?", "sl",
                        request->name, absent->build->job);
}

/* Whether a series that has no run in this job should have had one. */
static gboolean is_missed(const Target *absent, const GArray *present, const Judge *judge) {
    const JudgeRequest *request = judge->request;
    /* A run that was seen once, and named no build, would never be followed or retired. */
    if (!absent->build->labelled && absent->series->builds->len == 1)
        return FALSE;
    /* Under --build a dead phone must not turn green by itself. Only `expect` can let it go. */
    gboolean is_asked_for = request->build && (!judge->rules->expected->len ||
                                               find_build(absent->series, request->build));
    gboolean has_company = !present->len;
    for (guint i = 0; i < present->len; i++) {
        const BuildSeries *other = g_array_index(present, Target, i).series;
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
static gboolean lags(const Target *target, const GArray *present) {
    gboolean is_current = FALSE;
    for (guint i = 0; i < present->len; i++) {
        const Target *other = &g_array_index(present, Target, i);
        if (is_behind(target, other))
            return TRUE;
        is_current |=
            other->build->name == target->build->name && same_branch(other->series, target->series);
    }
    return !is_current;
}

/* A stray name that sorts last, or a time in the future, would hide every build that follows. */
static const Build *find_passed_over(const Target *target) {
    const Build *newest = series_newest(target->series);
    if (!target->build->labelled)
        return NULL;
    if (newest != target->build)
        return newest;
    for (guint i = target->series->builds->len; i-- > 0;) {
        const Build *build = target->series->builds->pdata[i];
        if (!build->is_void && build->job > target->build->job && build_is_in_job(build))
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

static void mark_if_stale(Target *target) {
    target->passed_over = find_passed_over(target);
    target->stale = target->behind || !target->in_job || target->passed_over;
}

static void ask_for_build(Target *target, const char *name) {
    target->build = find_build(target->series, name);
    target->in_job = target->build && build_is_in_job(target->build);
    target->behind = !target->build;
}

GArray *targets_choose(const Judge *judge) {
    const History *history = judge->history;
    const JudgeRequest *request = judge->request;
    g_autoptr(GArray) present = g_array_new(FALSE, FALSE, sizeof(Target));
    for (guint i = 0; i < history->series->len; i++) {
        Target target = {history->series->pdata[i], newest_in_job(history->series->pdata[i]), TRUE};
        if (target.build)
            g_array_append_val(present, target);
    }
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(Target));
    for (guint i = 0; i < history->series->len; i++) {
        const BuildSeries *series = history->series->pdata[i];
        Target target = {series, newest_in_job(series), TRUE};
        if (!target.build) {
            target = (Target){series, series_newest(series)};
            if (!target.build || !is_of_this_job(history, &target, request) ||
                !is_missed(&target, present, judge))
                continue;
        }
        target.behind = lags(&target, present);
        if (request->build)
            ask_for_build(&target, request->build);
        else
            mark_if_stale(&target);
        /* A broken night that lost its labels is a series of its own, which never goes on. */
        if (target.behind && !ever_worked(series))
            continue;
        target.reference = find_reference(history, series, request->baseline);
        g_array_append_val(targets, target);
    }
    return targets;
}

Check *target_add_check(Judge *judge, const Target *target, CheckKind kind) {
    Check *check = verdicts_add_check(judge->verdicts, kind);
    check->series = verdicts_keep(judge->verdicts, target->series->name);
    check->build =
        verdicts_keep(judge->verdicts, target->build ? target->build->name : judge->request->build);
    check->stale = target->stale;
    for (int i = 0; i < SERIES_LABELS; i++) {
        KeyValue label = {series_labels[i],
                          verdicts_keep(judge->verdicts, target->series->labels[i])};
        if (*label.value)
            g_array_append_val(check->labels, label);
    }
    return check;
}

const char *target_lack(Judge *judge, const Target *target) {
    const char *build = judge->request->build;
    return g_hash_table_contains(target->series->by_name, build)
               ? judge_text(judge, "the build %s was forgotten", build)
               : judge_text(judge, "there is no run of the build %s", build);
}
