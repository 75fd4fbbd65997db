/* What the recent builds all had: a scope, and the source of its value. Once they have, a build
 * that lacks it changes nothing, so its absence is noticed until it is accepted. */
#include <math.h>

#include "stages/judge/fitness.h"
#include "stages/judge/timeline.h"

enum { FEWEST_FOR_HABIT = 2, RECENT_BUILDS = 5 };

static gboolean same_source(const Shape *a, const Shape *b) {
    return strncmp(a->fingerprint, b->fingerprint, strcspn(a->fingerprint, ";") + 1) == 0;
}

static gboolean has_source(const Judge *judge, const PastRun *run, const Shape *shape) {
    const RunFacts *facts = run_facts(judge, run);
    for (guint i = 0; i < source_count(facts); i++)
        if (source_at(facts, i)->facts.measured && !source_at(facts, i)->gone &&
            shape_is_from(shape, source_at(facts, i)->facts.format))
            return TRUE;
    return FALSE;
}

typedef struct {
    guint builds;     /* since the start, or since a change was accepted */
    guint with_scope; /* the latest in a row */
    guint with_source;
    const Shape *shape; /* of the latest value */
    const PastRun *run; /* which gave it */
    Habit habit;
} Streaks;

static gboolean is_habit(const Streaks *streaks, guint in_a_row) {
    return in_a_row >= CLAMP(streaks->builds, FEWEST_FOR_HABIT, RECENT_BUILDS);
}

/* A new and more exact source may take over while the old one is still recorded. */
static const Shape *lost_source(const Judge *judge, const Streaks *streaks, const PastRun *run,
                                const Shape *shape) {
    if (!shape || !streaks->habit.source || same_source(shape, streaks->shape) ||
        !run_facts(judge, run)->sources)
        return NULL;
    return has_source(judge, run, streaks->shape) && !has_source(judge, streaks->run, shape)
               ? NULL
               : streaks->shape;
}

/* Returns what the build is held to. */
static Habit add_build(Judge *judge, const Rule *rule, const Subject *subject, const Build *build,
                       Streaks *streaks) {
    const PastRun *run = NULL;
    const Shape *shape = NULL;
    guint having = 0;
    guint lacking = 0;
    for (guint i = 0; i < build->runs->len; i++) {
        PastRun *next = build->runs->pdata[i];
        if (next->failed || !rule_covers(judge, rule, next))
            continue;
        const Shape *found = history_read(judge->history, subject, next).shape;
        having += found != NULL;
        lacking += found == NULL;
        if (found && (!shape || lost_source(judge, streaks, run, shape))) {
            shape = found;
            run = next;
        }
    }
    Habit held = streaks->habit;
    gboolean lost = lost_source(judge, streaks, run, shape) != NULL;
    if ((lost || lacking) && build_acceptance(build, subject->name, subject->phase)) {
        *streaks = (Streaks){0};
        held = (Habit){0};
    } else if (lost || !(having + lacking)) {
        return held;
    }
    if (shape && held.source && !same_source(shape, held.source))
        held.source = streaks->habit.source = NULL;
    streaks->builds++;
    streaks->with_scope = lacking ? 0 : streaks->with_scope + 1;
    if (shape) {
        gboolean goes_on = streaks->shape && same_source(shape, streaks->shape);
        streaks->with_source = goes_on ? streaks->with_source + 1 : 1;
        streaks->shape = shape;
        streaks->run = run;
    }
    /* A thread that is gone is shown once as 0, unless a budget wants it there. */
    if (!having && absent_is_zero(judge, subject) && isnan(rule->min))
        streaks->habit.scope = FALSE;
    streaks->habit.scope |= is_habit(streaks, streaks->with_scope);
    if (is_habit(streaks, streaks->with_source))
        streaks->habit.source = streaks->shape;
    return held;
}

Habit subject_habit(Judge *judge, const Rule *rule, const Subject *subject, const PastRun *run) {
    const RunFacts *facts = run_facts(judge, run);
    Fitness *fitness = judge->fitness;
    HabitKey key = {facts->series, subject, rule->where, isnan(rule->min)};
    const HabitKey *last = &fitness->habit_key;
    if (key.series != last->series || key.subject != last->subject || key.where != last->where ||
        key.no_min != last->no_min) {
        fitness->habit_key = key;
        history_preload(judge->history, (Subject *)subject);
        g_autoptr(GPtrArray) builds = series_lineage(judge, facts->series);
        Streaks streaks = {0};
        for (guint i = 0; i < builds->len; i++) {
            const Build *build = builds->pdata[i];
            Habit habit = add_build(judge, rule, subject, build, &streaks);
            for (guint j = 0; j < build->runs->len; j++)
                fitness->runs[((const PastRun *)build->runs->pdata[j])->index].habit = habit;
        }
    }
    Habit habit = facts->habit;
    const Shape *shape = history_read(judge->history, subject, run).shape;
    if (!facts->sources || (shape && habit.source && same_source(shape, habit.source)) ||
        (!shape && habit.source && has_source(judge, run, habit.source)))
        habit.source = NULL;
    return habit;
}
