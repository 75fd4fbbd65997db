#include "stages/judge/timeline.h"

#include <math.h>
#include <string.h>

enum { TREND_BUILDS = 60 };

const char *build_acceptance(const Build *build, const char *metric) {
    if (!build->accepted)
        return NULL;
    const char *reason = key_values_find(build->accepted, metric);
    return reason ? reason : key_values_find(build->accepted, "");
}

static GPtrArray *builds_up_to(const Candidate *candidate) {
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
    GPtrArray *builds = builds_up_to(candidate);
    Timeline timeline = {builds, g_new(int, builds->len),
                         g_array_sized_new(FALSE, FALSE, sizeof(Sample), builds->len),
                         g_ptr_array_sized_new(builds->len)};
    history_preload(judge->history, subject);
    const Shape *other_shape = NULL;
    for (guint i = 0; i < timeline.builds->len; i++) {
        Build *build = timeline.builds->pdata[i];
        BuildValue found = runs_value(judge, rule, subject, build->runs, NULL);
        gboolean accepted = build_acceptance(build, rule->metric) != NULL;
        const char *label = label_difference(judge, build, candidate->build);
        int index = -1;
        if (isnan(found.value)) {
            /* Accepting a night with no value accepts the last value there was. */
            if (accepted && timeline.samples->len)
                g_array_index(timeline.samples, Sample, timeline.samples->len - 1).accepted = TRUE;
        } else if (label || !shapes_compare(found.shape, shape)) {
            timeline.changed = label;
            other_shape = found.shape;
        } else {
            Sample sample = {found.value, accepted,
                             build == candidate->build &&
                                 candidate->reference != candidate->series};
            index = (int)timeline.samples->len;
            g_array_append_val(timeline.samples, sample);
            g_ptr_array_add(timeline.sampled, build);
        }
        timeline.sample_of[i] = index;
    }
    if (other_shape && !timeline.changed)
        timeline.changed = shape_difference(judge, shape, other_shape);
    return timeline;
}

void timeline_clear(Timeline *timeline) {
    g_ptr_array_unref(timeline->builds);
    g_free(timeline->sample_of);
    g_array_unref(timeline->samples);
    g_ptr_array_unref(timeline->sampled);
}

static const char *name_at(const GPtrArray *builds, guint index, Verdicts *verdicts) {
    return verdicts_keep(verdicts, ((const Build *)builds->pdata[index])->name);
}

void timeline_describe(const Timeline *timeline, Verdicts *verdicts, Check *check) {
    const Sample *samples = (const Sample *)timeline->samples->data;
    guint count = timeline->builds->len;
    for (guint i = count - MIN(count, TREND_BUILDS); i < count; i++) {
        int index = timeline->sample_of[i];
        TrendPoint point = {name_at(timeline->builds, i, verdicts),
                            index < 0 ? NAN : samples[index].value,
                            index >= 0 && samples[index].failed};
        g_array_append_val(check->trend, point);
    }
    if (check->verdict != VERDICT_FAIL)
        return;
    guint first_bad = timeline->samples->len - 1;
    while (first_bad && samples[first_bad - 1].failed)
        first_bad--;
    check->since = name_at(timeline->sampled, first_bad, verdicts);
    if (first_bad)
        check->last_good = name_at(timeline->sampled, first_bad - 1, verdicts);
}
