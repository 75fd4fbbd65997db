#include "stages/judge/auto_watch.h"

#include "stages/judge/timeline.h"

/* A value that three builds in a row had is missed for this many builds, or until an accept. */
enum { STEADY_BUILDS = 3, MISSED_FOR_BUILDS = 10 };

typedef struct {
    Judge *judge;
    const Rule *rule;
    const GPtrArray *builds; /* Build *, oldest first, up to the judged one */
    GArray *found;           /* AutoWatch */
    GArray *unfit;           /* AutoWatch: the judged build has it, but it cannot be judged */
} Survey;

static const Build *build_back(const Survey *survey, guint age) {
    return survey->builds->pdata[survey->builds->len - 1 - age];
}

static BuildValue value_back(const Survey *survey, const AutoWatch *watch, guint age) {
    return runs_value(survey->judge, &watch->rule, watch->subject, build_back(survey, age)->runs,
                      NULL);
}

static gboolean suits(const BuildValue *found, WatchRole role) {
    return found->shape && found->shape->better != BETTER_NEITHER &&
           (found->shape->overall || role == WATCH_EACH_SCOPE);
}

/* Data that stops must not turn a check green by taking it away. */
static gboolean is_missed(const Survey *survey, const AutoWatch *watch, WatchRole role) {
    guint in_a_row = 0;
    for (guint age = 1; age < survey->builds->len && age - in_a_row <= MISSED_FOR_BUILDS; age++) {
        if (!in_a_row &&
            build_acceptance(build_back(survey, age - 1), watch->rule.metric, watch->rule.phase))
            return FALSE;
        BuildValue past = value_back(survey, watch, age);
        in_a_row = !isnan(past.value) && suits(&past, role) ? in_a_row + 1 : 0;
        if (in_a_row == STEADY_BUILDS)
            return TRUE;
    }
    return FALSE;
}

static void survey_metric(Survey *survey, const char *name, const MetricRole *role) {
    const GPtrArray *subjects = history_subjects(survey->judge->history, name, survey->rule->phase);
    for (guint i = 0; i < subjects->len; i++) {
        AutoWatch watch = {*survey->rule, subjects->pdata[i]};
        watch.rule.metric = watch.subject->name;
        watch.rule.scope = *watch.subject->scope ? watch.subject->scope : NULL;
        watch.rule.floor = role->watch_floor;
        BuildValue now = value_back(survey, &watch, 0);
        if (isnan(now.value) ? is_missed(survey, &watch, role->watch) : suits(&now, role->watch))
            g_array_append_val(survey->found, watch);
        else if (suits(&now, role->watch))
            g_array_append_val(survey->unfit, watch);
    }
}

/* "user.*" stands for each such name that the history has. */
static void survey_names(Survey *survey, const KnownMetric *metric) {
    Database *database = survey->judge->history->database;
    g_autoptr(Query) names = database_query(
        database, "SELECT DISTINCT name FROM subject WHERE name GLOB ? ORDER BY 1", metric->name);
    while (database_next(database, names))
        survey_metric(survey, query_text(names, 0), &metric->role);
}

static gboolean has_found(const Survey *survey, const char *metric) {
    for (guint i = 0; i < survey->found->len; i++) {
        const Rule *found = &g_array_index(survey->found, AutoWatch, i).rule;
        if (g_str_equal(found->metric, metric) && found->phase == survey->rule->phase)
            return TRUE;
    }
    return FALSE;
}

static void survey_all(Survey *survey) {
    const Judge *judge = survey->judge;
    for (guint i = 0; i < judge->rules->metrics->len; i++) {
        const KnownMetric *metric = &g_array_index(judge->rules->metrics, KnownMetric, i);
        const char *unless = metric->role.watch_unless;
        if (metric->role.watch && !(unless && has_found(survey, unless)))
            survey_names(survey, metric);
    }
}

GArray *auto_watches(Judge *judge, const Rule *rule, const Candidate *candidate) {
    Candidate newest = *candidate;
    newest.build = candidate->build ? candidate->build : series_newest(candidate->series);
    g_autoptr(GPtrArray) builds = timeline_builds(&newest);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(AutoWatch));
    g_autoptr(GArray) unfit = g_array_new(FALSE, FALSE, sizeof(AutoWatch));
    Survey survey = {judge, rule, builds, found, unfit};
    survey_all(&survey);
    for (guint i = 0; !rule->phase && i < judge->rules->phases->len; i++) {
        Rule in_phase = *rule;
        in_phase.phase = judge->rules->phases->pdata[i];
        survey_all(&(Survey){judge, &in_phase, builds, found, unfit});
    }
    /* A series that has nothing else must not pass for having nothing to watch. */
    return g_array_ref(found->len ? found : unfit);
}
