/* Fit to judge: the one place that decides whether a value counts, tonight and in baselines.
 * fitness.c has the list of reasons. Its helpers each compare a build with those before it. */
#pragma once

#include "stages/judge/context.h"
#include "stages/store/results/source_facts.h"

typedef struct {
    const char *file;   /* within the run, or "" for all of it; NULL when only its check says why */
    const char *reason; /* NULL when the value is fit */
} Unfit;

typedef struct {
    SourceFacts facts;
    gboolean gone;        /* only an earlier attempt at the run had it */
    const Build *copy_of; /* an earlier build that has the same recording, or NULL */
    const char *phase;    /* that its facts are of; NULL for the whole span */
} PastSource;

/* What the recent builds all had of one subject. */
typedef struct {
    gboolean scope;
    const Shape *source; /* a value from the source that gave it; can be NULL */
} Habit;

typedef struct {
    const BuildSeries *series;
    const Build *build;
    const Candidate *candidate; /* NULL unless its build is judged */
    const char *origin;
    guint repeats;         /* what `expect` asked for when its build was judged */
    GArray *sources;       /* PastSource; NULL for a run that was recorded without them */
    GArray *phase_sources; /* PastSource: each of those again for each phase; can be NULL */
    Habit habit;           /* for Fitness.habit_key */
} RunFacts;

typedef struct {
    const BuildSeries *series;
    const char *about; /* a metric */
    const char *phase;
    GHashTable *found;
} Recent;

typedef struct {
    const BuildSeries *series;
    const Subject *subject;
    gconstpointer where;
    gboolean no_min;
} HabitKey;

struct Fitness {
    RunFacts *runs; /* by PastRun.index */
    guint run_count;
    GHashTable *lengths;      /* lengths.c's findings */
    Recent recent_lengths[2]; /* the last of them asked for: for other metrics, and for totals */
    HabitKey habit_key;       /* what habits.c last worked out */
    const char *role_of;      /* the metric that subject_role() last looked up */
    const MetricRole *role;
};

/* run_facts.c. Also marks as stale each candidate whose recording is an earlier build's. */
Fitness *fitness_new(Judge *judge);
void fitness_free(Fitness *fitness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fitness, fitness_free)

static inline const RunFacts *run_facts(const Judge *judge, const PastRun *run) {
    return &judge->fitness->runs[run->index];
}
static inline guint source_count(const RunFacts *facts) {
    return facts->sources ? facts->sources->len : 0;
}
static inline PastSource *source_at(const RunFacts *facts, guint index) {
    return &g_array_index(facts->sources, PastSource, index);
}
/* Steps through a run's sources as they are in the phase, or for NULL over the whole span. `next`
 * starts at 0. Gives NULL at the end. */
const PastSource *next_source(const RunFacts *facts, const char *phase, guint *next);
/* Whether a value of that shape was, or for a query may have been, read from the format. */
gboolean shape_is_from(const Shape *shape, const char *format);
/* Build *, oldest first: those that a series is compared along. For a pull request they are its
 * reference's, and then the judged one. */
GPtrArray *series_lineage(const Judge *judge, const BuildSeries *series);

/* fitness.c */
const MetricRole *subject_role(Judge *judge, const Subject *subject);
/* Why a run's reading does not count. Only `checked` ones answer to what earlier builds had. */
Unfit reading_unfit(Judge *judge, const Rule *rule, const Subject *subject, PastRun *run,
                    const Reading *reading, gboolean checked);
/* The part of that which is about the recording. With no `shape`, any of the run's will do. */
Unfit recording_unfit(Judge *judge, const Subject *subject, const PastRun *run, const Shape *shape,
                      gboolean is_total);
Unfit source_damage(Judge *judge, const SourceFacts *source);
/* For a run whose value is from the same recording as that of one in `counted` (PastRun *). */
Unfit twin_unfit(Judge *judge, const GPtrArray *counted, PastRun *run, const Shape *shape);
/* Why `counted`, of a build's `covered` runs, are too few for `expect`; or NULL. */
const char *repeats_lack(Judge *judge, const Rule *rule, const Subject *subject,
                         const GPtrArray *counted, guint covered);

/* lengths.c */
typedef struct {
    const char *span; /* each is a reason, or NULL */
    const char *app;
    gboolean app_by_span; /* the app's life had no baseline to be held to */
} Shortfall;
Shortfall source_shortfall(Judge *judge, const char *metric, const PastRun *run,
                           const PastSource *source, gboolean is_total);

/* habits.c. Its `source` is set only when the run has lost it. */
Habit subject_habit(Judge *judge, const Rule *rule, const Subject *subject, const PastRun *run);
static inline gboolean rule_has_wildcard(const Rule *rule) {
    return rule->scope && strchr(rule->scope, '*');
}
/* Whether the metric is by thread, process, function or frequency, where absent means none. */
static inline gboolean absent_is_zero(Judge *judge, const Subject *subject) {
    return subject_role(judge, subject)->absence == ABSENCE_ZERO;
}
