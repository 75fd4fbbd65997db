/* The reasons why a value is not fit to judge, in the order in which they are given. */
#include "stages/judge/fitness.h"

#include <math.h>

static const double least_coverage = 0.8;

Unfit source_damage(Judge *judge, const SourceFacts *source) {
    if (*source->corrupt.message && !judge->rules->tolerates_corrupt)
        return (Unfit){source->corrupt.file,
                       judge_text(judge, "corrupt: %s", source->corrupt.message)};
    if (*source->truncated.message && !judge->rules->tolerates_truncated)
        return (Unfit){source->truncated.file,
                       judge_text(judge, "truncated: %s", source->truncated.message)};
    return (Unfit){0};
}

/* This is asked for every reading of a subject in turn, so the last answer is kept. */
const MetricRole *subject_role(Judge *judge, const Subject *subject) {
    static const MetricRole none;
    Fitness *fitness = judge->fitness;
    if (fitness->role_of == subject->name)
        return fitness->role;
    fitness->role_of = subject->name;
    const GArray *metrics = judge->rules->metrics;
    for (guint i = 0; i < metrics->len; i++) {
        const KnownMetric *known = &g_array_index(metrics, KnownMetric, i);
        if (g_pattern_match_simple(known->name, subject->name))
            return fitness->role = &known->role;
    }
    return fitness->role = &none;
}

static GrowthRole growth_of(Judge *judge, const Subject *subject) {
    return metric_growth(subject_role(judge, subject), subject->scope);
}

/* Of the source that the value was read from. */
static Unfit own_source_unfit(Judge *judge, const Subject *subject, const PastRun *run,
                              const PastSource *source, gboolean is_total) {
    const SourceFacts *facts = &source->facts;
    Unfit damage = source_damage(judge, facts);
    if (damage.reason)
        return damage;
    GrowthRole growth = growth_of(judge, subject);
    const char *reason = NULL;
    if (facts->answered < least_coverage)
        reason = judge_text(judge, "the answers stopped, and cover %d%% of the polls",
                            (int)(facts->answered * 100));
    else if (source->copy_of && (judge->request->build || judge->rules->expected->len))
        reason = judge_text(judge, "it is byte for byte the recording of the build %s",
                            source->copy_of->name);
    else if (!isnan(facts->span) && growth != GROWTH_OWN && growth != GROWTH_STARTUP)
        reason = source_shortfall(judge, subject->name, run, source, is_total).span;
    return (Unfit){facts->file, reason};
}

/* What one trace says of the app holds for all that was measured beside it. */
static Unfit app_unfit(Judge *judge, const Subject *subject, const PastRun *run,
                       const PastSource *source) {
    const SourceFacts *facts = &source->facts;
    if (!*facts->app || source_damage(judge, facts).reason)
        return (Unfit){0};
    if (isnan(facts->app_lived))
        return (Unfit){facts->file,
                       judge_text(judge, "the app %s is not among its processes%s%s", facts->app,
                                  *facts->app_nearest ? "; the nearest name is " : "",
                                  facts->app_nearest)};
    if (growth_of(judge, subject) == GROWTH_STARTUP || subject_role(judge, subject)->outlives_app)
        return (Unfit){0};
    Shortfall shortfall = source_shortfall(judge, subject->name, run, source, FALSE);
    gboolean may_time_a_launch =
        shortfall.app_by_span && facts->app_launched && growth_of(judge, subject) == GROWTH_OWN;
    return (Unfit){facts->file, may_time_a_launch ? NULL : shortfall.app};
}

/* A judged run answers with what it gave this time. */
static gboolean is_present(const RunFacts *facts, const PastSource *source) {
    return !source->gone || !facts->candidate || !facts->candidate->in_job;
}

Unfit recording_unfit(Judge *judge, const Subject *subject, const PastRun *run, const Shape *shape,
                      gboolean is_total) {
    const RunFacts *facts = run_facts(judge, run);
    Unfit unfit = {0};
    const PastSource *source = NULL;
    for (guint i = 0; !unfit.reason && (source = next_source(facts, subject->phase, &i));)
        if (is_present(facts, source) && (!shape || shape_is_from(shape, source->facts.format)))
            unfit = own_source_unfit(judge, subject, run, source, is_total);
    for (guint i = 0; !unfit.reason && (source = next_source(facts, subject->phase, &i));)
        if (is_present(facts, source))
            unfit = app_unfit(judge, subject, run, source);
    return unfit;
}

/* The file that should have been the source: one that held nothing, or was passed over. */
static Unfit find_empty_file(Judge *judge, const PastRun *run) {
    const RunFacts *facts = run_facts(judge, run);
    for (guint i = 0; i < source_count(facts); i++)
        if (*source_at(facts, i)->facts.empty && !source_at(facts, i)->facts.measured)
            return (Unfit){source_at(facts, i)->facts.file, source_at(facts, i)->facts.empty};
    const GArray *skipped = judge->request->skipped;
    g_autofree char *folder = g_strconcat("/", facts->origin, "/", NULL);
    Unfit found = {0};
    for (guint i = 0; facts->candidate && skipped && i < skipped->len; i++) {
        const KeyValue *file = &g_array_index(skipped, KeyValue, i);
        const char *inside = g_strrstr(file->key, folder);
        if (inside && (!found.file || strstr(file->value, "empty")))
            found = (Unfit){inside + strlen(folder), file->value};
    }
    return found;
}

static Unfit source_lost(Judge *judge, const PastRun *run, const Shape *usual) {
    const char *format = usual->fingerprint + strcspn(usual->fingerprint, "=") + 1;
    Unfit empty = find_empty_file(judge, run);
    return (Unfit){empty.file,
                   judge_text(judge, "%s%sthe usual source, %.*s, gave no value",
                              empty.reason ? empty.reason : "", empty.reason ? "; " : "",
                              (int)strcspn(format, ";"), format)};
}

/* What cut the recording short may well be why the phase never came. */
static Unfit phase_missing(Judge *judge, const Rule *rule, const PastRun *run) {
    const RunFacts *facts = run_facts(judge, run);
    const char *trim = NULL;
    const PastSource *source = NULL;
    for (guint i = 0; (source = next_source(facts, rule->phase, &i));) {
        if (is_present(facts, source) && !isnan(source->facts.span))
            return (Unfit){0};
        trim = is_present(facts, source) ? source->facts.trim : trim;
    }
    if (!trim)
        return (Unfit){NULL, judge_text(judge, "the phase %s was not measured in it", rule->phase)};
    Unfit cause = recording_unfit(judge, &(Subject){0, rule->metric, ""}, run, NULL, FALSE);
    return (Unfit){cause.reason ? cause.file : NULL,
                   judge_text(judge, "the phase %s (%s) is not in the capture%s%s", rule->phase,
                              trim, cause.reason ? "; " : "", cause.reason ? cause.reason : "")};
}

static Unfit absence(Judge *judge, const Rule *rule, const Subject *subject, const PastRun *run,
                     gboolean checked) {
    if (run->failed)
        return (Unfit){NULL, "the run failed"};
    if (checked && run_facts(judge, run)->candidate) {
        Unfit cause = rule->phase ? phase_missing(judge, rule, run) : (Unfit){0};
        if (!cause.reason)
            cause = recording_unfit(
                judge, subject ? subject : &(Subject){0, rule->metric, "", rule->phase}, run, NULL,
                FALSE);
        if (cause.reason)
            return cause;
        Habit habit = subject ? subject_habit(judge, rule, subject, run) : (Habit){0};
        if (habit.source)
            return source_lost(judge, run, habit.source);
        if (habit.scope && rule_has_wildcard(rule))
            return (Unfit){"", judge_text(judge, "it lacks %s, which the recent builds all had",
                                          subject->scope)};
    }
    return (Unfit){NULL, "the metric is absent"};
}

Unfit reading_unfit(Judge *judge, const Rule *rule, const Subject *subject, PastRun *run,
                    const Reading *reading, gboolean checked) {
    if (!reading->shape)
        return absence(judge, rule, subject, run, checked);
    gboolean is_regression = checked && isnan(rule->min) && isnan(rule->max);
    Unfit unfit = recording_unfit(judge, subject, run, reading->shape,
                                  is_regression && growth_of(judge, subject) == GROWTH_TOTAL);
    if (unfit.reason)
        return unfit;
    if (run_unusable(judge, run))
        return (Unfit){NULL, run->unusable};
    if (reading->coverage < least_coverage)
        return (Unfit){
            NULL, judge_text(judge, "the data covers %d%% of the time, and %d%% is needed",
                             (int)(reading->coverage * 100), (int)lround(least_coverage * 100))};
    const Shape *usual = checked ? subject_habit(judge, rule, subject, run).source : NULL;
    return usual ? source_lost(judge, run, usual) : (Unfit){0};
}

/* The repeats that `sppipe trace` records have one origin, but a labelled folder each. */
static gboolean share_folder(Judge *judge, PastRun *one, PastRun *other) {
    return g_str_equal(run_facts(judge, one)->origin, run_facts(judge, other)->origin) &&
           g_strcmp0(g_tree_lookup(history_labels(judge->history, one), "repeat"),
                     g_tree_lookup(history_labels(judge->history, other), "repeat")) == 0;
}

Unfit twin_unfit(Judge *judge, const GPtrArray *counted, PastRun *run, const Shape *shape) {
    const RunFacts *facts = run_facts(judge, run);
    for (guint i = 0; i < counted->len; i++) {
        const RunFacts *other = run_facts(judge, counted->pdata[i]);
        for (guint j = 0; other->build == facts->build && j < source_count(facts); j++) {
            const SourceFacts *own = &source_at(facts, j)->facts;
            for (guint k = 0; own->has_clock && k < source_count(other); k++) {
                const SourceFacts *twin = &source_at(other, k)->facts;
                if (twin->content != own->content || !shape_is_from(shape, own->format))
                    continue;
                /* A folder's only file of its kind serves all its repeats, and is no copy. */
                if (twin->file != own->file || !share_folder(judge, run, counted->pdata[i]))
                    return (Unfit){own->file,
                                   judge_text(judge, "it is a copy of the recording of %s",
                                              ((const PastRun *)counted->pdata[i])->name)};
            }
        }
    }
    return (Unfit){0};
}

static gboolean is_expected(const Judge *judge, PastRun *run) {
    for (guint i = 0; i < judge->rules->expected->len; i++)
        if (run_has_labels(judge, run, judge->rules->expected->pdata[i]))
            return TRUE;
    return FALSE;
}

const char *repeats_lack(Judge *judge, const Rule *rule, const Subject *subject,
                         const GPtrArray *counted, guint covered) {
    PastRun *run = counted->pdata[0];
    const RunFacts *facts = run_facts(judge, run);
    guint wanted = judge->rules->expected_repeats;
    /* Asking for more repeats must not cost the builds from before their place in the baseline. */
    if (!facts->candidate)
        wanted = facts->sources ? MIN(wanted, MAX(covered, facts->repeats)) : 0;
    if (covered < facts->build->runs->len)
        wanted = MIN(wanted, covered);
    if (counted->len >= wanted || !is_expected(judge, run))
        return NULL;
    /* Under a *, some scopes come and go. */
    if (rule_has_wildcard(rule) &&
        (absent_is_zero(judge, subject) || !subject_habit(judge, rule, subject, run).scope)) {
        guint absent = 0;
        for (guint i = 0; i < facts->build->runs->len; i++) {
            const PastRun *repeat = facts->build->runs->pdata[i];
            absent += !repeat->failed && !history_read(judge->history, subject, repeat).shape;
        }
        if (counted->len + absent >= wanted)
            return NULL;
    }
    return judge_text(judge, "%u of the %u repeats expected %s a usable value", counted->len,
                      wanted, counted->len == 1 ? "has" : "have");
}
