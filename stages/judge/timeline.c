#include "stages/judge/timeline.h"

#include <math.h>
#include <string.h>

enum { TREND_BUILDS = 60 };

const char *build_acceptance(const Build *build, const char *metric, const char *phase) {
    const char *of_all = NULL;
    for (guint i = 0; build->accepted && i < build->accepted->len; i++) {
        const Acceptance *accepted = &g_array_index(build->accepted, Acceptance, i);
        if (*accepted->phase && g_strcmp0(accepted->phase, phase) != 0)
            continue;
        if (g_str_equal(accepted->metric, metric))
            return accepted->reason;
        if (!of_all && !*accepted->metric)
            of_all = accepted->reason;
    }
    return of_all;
}

GPtrArray *timeline_builds(const Candidate *candidate) {
    GPtrArray *builds = g_ptr_array_new();
    for (guint i = 0; candidate->reference && i < candidate->reference->builds->len; i++) {
        Build *build = candidate->reference->builds->pdata[i];
        if (build == candidate->build)
            break;
        if (!build->is_void && build->name != candidate->build->name)
            g_ptr_array_add(builds, build);
    }
    g_ptr_array_add(builds, (gpointer)candidate->build);
    return builds;
}

/* The key of the first "key=value" in one fingerprint that the other lacks, or NULL. */
static const char *key_only_in(Judge *judge, const char *fingerprint, const char *other) {
    g_auto(GStrv) pairs = g_strsplit(fingerprint, ";", -1);
    g_auto(GStrv) others = g_strsplit(other, ";", -1);
    for (char **pair = pairs; *pair; pair++)
        if (!g_strv_contains((const char *const *)others, *pair))
            return judge_text(judge, "%.*s", (int)strcspn(*pair, "="), *pair);
    return NULL;
}

static const char *shape_difference(Judge *judge, const Shape *a, const Shape *b) {
    const char *key = key_only_in(judge, a->fingerprint, b->fingerprint);
    key = key ? key : key_only_in(judge, b->fingerprint, a->fingerprint);
    return key ? key : "unit";
}

static const char *label_difference(const Judge *judge, const Build *a, const Build *b) {
    const GPtrArray *keys = judge->rules->restart_on;
    for (guint i = 0; i < keys->len; i++)
        if (!g_str_equal(build_label(judge->history, a, keys->pdata[i]),
                         build_label(judge->history, b, keys->pdata[i])))
            return keys->pdata[i];
    return NULL;
}

Timeline timeline_load(Judge *judge, const Candidate *candidate, const Rule *rule, Subject *subject,
                       const Shape *shape) {
    GPtrArray *builds = timeline_builds(candidate);
    Timeline timeline = {builds, g_new(int, builds->len),
                         g_array_sized_new(FALSE, FALSE, sizeof(BuildPoint), builds->len),
                         g_ptr_array_sized_new(builds->len)};
    history_preload(judge->history, subject);
    const Shape *other_shape = NULL;
    for (guint i = 0; i < timeline.builds->len; i++) {
        Build *build = timeline.builds->pdata[i];
        BuildValue found = checked_value(judge, rule, subject, build, NULL);
        gboolean accepted = build_acceptance(build, rule->metric, rule->phase) != NULL;
        const char *label = label_difference(judge, build, candidate->build);
        int index = -1;
        if (isnan(found.value)) {
            /* Accepting a night with no value accepts the last value there was. */
            if (accepted && timeline.points->len)
                g_array_index(timeline.points, BuildPoint, timeline.points->len - 1).accepted =
                    TRUE;
        } else if (label || !shapes_compare(found.shape, shape)) {
            timeline.changed = label;
            other_shape = found.shape;
        } else {
            BuildPoint point = {found.value, accepted,
                                build == candidate->build &&
                                    candidate->reference != candidate->series};
            index = (int)timeline.points->len;
            g_array_append_val(timeline.points, point);
            g_ptr_array_add(timeline.valued, build);
        }
        timeline.point_of[i] = index;
    }
    if (other_shape && !timeline.changed)
        timeline.changed = shape_difference(judge, shape, other_shape);
    return timeline;
}

void timeline_clear(Timeline *timeline) {
    g_ptr_array_unref(timeline->builds);
    g_free(timeline->point_of);
    g_array_unref(timeline->points);
    g_ptr_array_unref(timeline->valued);
}

static const Subject *counting_subject(Judge *judge, const Subject *subject) {
    const GArray *metrics = judge->rules->metrics;
    for (guint i = 0; i < metrics->len; i++) {
        const KnownMetric *metric = &g_array_index(metrics, KnownMetric, i);
        if (!metric->role.counted_by || !g_str_equal(metric->name, subject->name))
            continue;
        const GPtrArray *counts =
            history_subjects(judge->history, metric->role.counted_by, subject->phase);
        for (guint j = 0; j < counts->len; j++)
            if (((const Subject *)counts->pdata[j])->scope == subject->scope)
                return counts->pdata[j];
    }
    return NULL;
}

double timeline_event_size(Judge *judge, const Timeline *timeline, const Rule *rule,
                           const Subject *subject) {
    const Subject *counter = counting_subject(judge, subject);
    for (guint i = timeline->points->len; counter && i-- > 0;) {
        double value = g_array_index(timeline->points, BuildPoint, i).value;
        const Build *build = timeline->valued->pdata[i];
        double count = value > 0 ? runs_value(judge, rule, counter, build->runs, NULL).value : 0;
        if (count > 0)
            return value / count;
    }
    return 0;
}

static const char *name_at(const GPtrArray *builds, guint index, Verdicts *verdicts) {
    return verdicts_keep(verdicts, ((const Build *)builds->pdata[index])->name);
}

void timeline_describe(const Timeline *timeline, Verdicts *verdicts, Check *check) {
    const BuildPoint *points = (const BuildPoint *)timeline->points->data;
    guint count = timeline->builds->len;
    for (guint i = count - MIN(count, TREND_BUILDS); i < count; i++) {
        int index = timeline->point_of[i];
        TrendPoint point = {name_at(timeline->builds, i, verdicts),
                            index < 0 ? NAN : points[index].value,
                            index >= 0 && points[index].failed};
        g_array_append_val(check->trend, point);
    }
    if (!check_is_bad(check))
        return;
    guint first_bad = timeline->points->len - 1;
    while (check->verdict == VERDICT_FAIL && first_bad && points[first_bad - 1].failed)
        first_bad--;
    check->since = name_at(timeline->valued, first_bad, verdicts);
    if (first_bad)
        check->last_good = name_at(timeline->valued, first_bad - 1, verdicts);
}
