#include "stages/judge/regression.h"

#include <math.h>

#include "stages/judge/student.h"

enum { LONGEST_STEP = 3 };

typedef struct {
    double mean;
    guint count;
    double noise; /* a standard deviation */
    guint degrees;
} Baseline;

typedef struct {
    guint index;
    guint level; /* rises at each accept and each lasting improvement */
    double value;
    Baseline baseline; /* of the members up to this one */
} Member;

typedef struct {
    Method *method;
    const Rule *rule;
    Better better;
    Sample *samples;
    Member *members; /* the builds that baselines draw on, oldest first */
    guint member_count;
    guint level;
    guint settled; /* samples before this one are no longer part of any step */
    guint anchor;  /* the member at which drift is measured from */
    guint gains;   /* clear improvements in a row */
    gboolean drifting;
    gboolean was_accepted;
} Replay;

Method regression_method(guint baseline_builds, guint checks) {
    const double false_alarms_per_job = 0.02;
    return (Method){baseline_builds, false_alarms_per_job / (LONGEST_STEP * MAX(checks, 1))};
}

static double member_value(const Replay *replay, guint member) {
    return replay->members[member].value;
}

static guint members_before(const Replay *replay, guint index) {
    guint count = replay->member_count;
    while (count && replay->members[count - 1].index >= index)
        count--;
    return count;
}

/* The mean is that of the newest level. The noise is pooled over as many levels as it takes. */
static Baseline baseline_of_members(const Replay *replay) {
    Baseline baseline = {NAN};
    double squares = 0;
    guint end = replay->member_count;
    while (end && baseline.degrees + 1 < replay->method->builds) {
        guint level = replay->members[end - 1].level;
        guint room = replay->method->builds - baseline.degrees;
        double origin = member_value(replay, end - 1);
        double sum = 0;
        double sum_of_squares = 0;
        guint count = 0;
        for (; end && count < room && replay->members[end - 1].level == level; count++) {
            double offset = member_value(replay, --end) - origin;
            sum += offset;
            sum_of_squares += offset * offset;
        }
        squares += MAX(sum_of_squares - sum * sum / count, 0);
        baseline.degrees += count - 1;
        if (!baseline.count)
            baseline = (Baseline){origin + sum / count, count, 0, baseline.degrees};
    }
    baseline.noise = baseline.degrees ? sqrt(squares / baseline.degrees) : 0;
    return baseline;
}

static Baseline baseline_before(const Replay *replay, guint index) {
    guint count = members_before(replay, index);
    return count ? replay->members[count - 1].baseline : (Baseline){NAN};
}

static gboolean is_ready(const Replay *replay, const Baseline *baseline) {
    return baseline->count >= (replay->level ? 1 : FEWEST_BASELINE_BUILDS);
}

/* How far the mean of `builds` builds must be from the baseline to be significant. */
static double margin(const Replay *replay, const Baseline *baseline, guint builds) {
    if (!baseline->degrees)
        return 0;
    double *critical = &replay->method->critical[baseline->degrees];
    if (*critical == 0)
        *critical = student_critical(replay->method->tail, baseline->degrees);
    return *critical * baseline->noise * sqrt(1.0 / builds + 1.0 / baseline->count);
}

static double threshold_at(Threshold threshold, double level) {
    const double rounding = 1e-9;
    return threshold.amount * (threshold.relative ? fabs(level) : 1) + rounding * fabs(level);
}

static gboolean is_worse(const Replay *replay, double change) {
    return replay->better == BETTER_NEITHER || (change > 0) == (replay->better == BETTER_LOWER);
}

static double mean_of_newest(const Replay *replay, guint index, guint builds) {
    double sum = 0;
    for (guint i = 0; i < builds; i++)
        sum += replay->samples[index - i].value;
    return sum / builds;
}

typedef struct {
    guint builds; /* 0 for no step */
    double change;
    double weight; /* how well this length explains the values */
} Step;

static Step step_of_length(const Replay *replay, guint index, guint builds) {
    Baseline baseline = baseline_before(replay, index + 1 - builds);
    double change = mean_of_newest(replay, index, builds) - baseline.mean;
    if (!is_ready(replay, &baseline) || !(fabs(change) > margin(replay, &baseline, builds)))
        return (Step){0};
    /* Each must carry its part, or one bad night would take its good neighbours with it. */
    double least = MAX(threshold_at(replay->rule->min_change, baseline.mean), fabs(change) / 2);
    for (guint i = 0; i < builds; i++)
        if ((replay->samples[index - i].value - baseline.mean) * copysign(1, change) <= least)
            return (Step){0};
    return (Step){builds, change, fabs(change) / sqrt(1.0 / builds + 1.0 / baseline.count)};
}

static Step likeliest_step(const Replay *replay, guint index, Step best) {
    guint longest = replay->samples[index].alone ? 1 : LONGEST_STEP;
    for (guint builds = 2; builds <= longest && replay->settled + builds <= index + 1; builds++) {
        Step step = step_of_length(replay, index, builds);
        if (step.weight > best.weight)
            best = step;
    }
    return best;
}

static guint anchor_builds(const Replay *replay) {
    return replay->was_accepted ? 1 : FEWEST_BASELINE_BUILDS;
}

static Baseline drift_anchor(const Replay *replay) {
    Baseline anchor = {.count = anchor_builds(replay)};
    for (guint i = 0; i < anchor.count; i++)
        anchor.mean += member_value(replay, replay->anchor + i) / anchor.count;
    return anchor;
}

/* A creep would pass for noise in a standard deviation, so here the noise comes from the
 * differences between neighbours. */
static double drift_margin(const Replay *replay, Baseline anchor) {
    double squares = 0;
    guint pairs = 0;
    for (guint i = replay->member_count - 1; i > 0 && pairs + 1 < replay->method->builds; i--) {
        if (replay->members[i].level != replay->members[i - 1].level)
            continue;
        double difference = member_value(replay, i) - member_value(replay, i - 1);
        squares += difference * difference;
        pairs++;
    }
    anchor.noise = pairs ? sqrt(squares / (2 * pairs)) : 0;
    anchor.degrees = (2 * pairs + 2) / 3; /* neighbouring differences share a value */
    return margin(replay, &anchor, LONGEST_STEP);
}

/* A share of a level that is within min_change of zero would fail what min_change allows. */
static double allowed_drift(const Rule *rule, double level) {
    double drift = threshold_at(rule->max_drift, level);
    double step = threshold_at(rule->min_change, level);
    return rule->max_drift.relative && !rule->min_change.relative && fabs(level) <= step
               ? MAX(drift, step)
               : drift;
}

static gboolean has_drifted(const Replay *replay, guint index, double *from) {
    guint anchor_end = replay->anchor + anchor_builds(replay);
    if (replay->samples[index].alone || anchor_end > replay->member_count ||
        replay->members[anchor_end - 1].index + LONGEST_STEP > index)
        return FALSE;
    Baseline anchor = drift_anchor(replay);
    double change = mean_of_newest(replay, index, LONGEST_STEP) - anchor.mean;
    double newest = (replay->samples[index].value - anchor.mean) * copysign(1, change);
    *from = anchor.mean;
    return is_worse(replay, change) &&
           MIN(fabs(change), newest) > allowed_drift(replay->rule, anchor.mean) &&
           fabs(change) > drift_margin(replay, anchor);
}

static void admit(Replay *replay, guint index) {
    replay->members[replay->member_count++] =
        (Member){index, replay->level, replay->samples[index].value};
    replay->members[replay->member_count - 1].baseline = baseline_of_members(replay);
}

static void start_level(Replay *replay, guint first, guint last) {
    replay->level++;
    for (guint index = first; index <= last; index++)
        admit(replay, index);
    replay->settled = last + 1;
    replay->gains = 0;
}

static void describe_members(const Replay *replay, guint first, guint count, Finding *finding) {
    finding->usable = count;
    for (guint i = 0; i < count; i++)
        finding->members[i] = replay->members[first + count - 1 - i].index;
}

static void describe_baseline(const Replay *replay, guint before, Finding *finding) {
    Baseline baseline = baseline_before(replay, before);
    describe_members(replay, members_before(replay, before) - baseline.count, baseline.count,
                     finding);
    gboolean ready = is_ready(replay, &baseline);
    finding->verdict = ready ? VERDICT_PASS : VERDICT_NO_BASELINE;
    finding->baseline = ready ? baseline.mean : NAN;
    finding->detectable = ready ? MAX(margin(replay, &baseline, 1),
                                      threshold_at(replay->rule->min_change, baseline.mean))
                                : NAN;
}

static void accept_sample(Replay *replay, guint index, Finding *finding) {
    describe_baseline(replay, index, finding);
    finding->verdict = VERDICT_PASS;
    replay->anchor = replay->member_count;
    replay->was_accepted = TRUE;
    replay->drifting = FALSE;
    start_level(replay, index, index);
}

/* A clear gain would widen the noise and hide the next regression. It stays out of the baseline
 * until it has lasted, and then starts a level of its own. */
static void note_good_sample(Replay *replay, guint index, gboolean clear_gain) {
    replay->gains = clear_gain ? replay->gains + 1 : 0;
    if (!clear_gain)
        admit(replay, index);
    else if (replay->gains == LONGEST_STEP)
        start_level(replay, index + 1 - LONGEST_STEP, index);
}

static void judge_sample(Replay *replay, guint index, Finding *finding) {
    Step single = step_of_length(replay, index, 1);
    Step step = likeliest_step(replay, index, single);
    guint first = index + 1 - MAX(step.builds, 1);
    gboolean stepped = step.builds && is_worse(replay, step.change);
    double from = NAN;
    /* Once builds fail for drift the baseline stands still, and the creep looks like a step. */
    replay->drifting = (!stepped || replay->drifting) && has_drifted(replay, index, &from);
    describe_baseline(replay, first, finding);
    finding->drifted = replay->drifting;
    if (replay->drifting) {
        first = index;
        finding->baseline = from;
        describe_members(replay, replay->anchor, anchor_builds(replay), finding);
    }
    if (stepped || replay->drifting) {
        finding->verdict = VERDICT_FAIL;
        replay->member_count = members_before(replay, first);
        replay->gains = 0;
        for (guint i = first; i <= index; i++)
            replay->samples[i].failed = TRUE;
        return;
    }
    if (step.builds)
        finding->verdict = VERDICT_IMPROVED;
    note_good_sample(replay, index, single.builds > 0);
}

Finding regression_judge(Method *method, const Rule *rule, Better better, Sample *samples,
                         guint count) {
    g_autofree Member *members = g_new0(Member, count);
    Replay replay = {method, rule, better, samples, members};
    Finding finding = {VERDICT_NO_BASELINE};
    for (guint index = 0; index < count; index++) {
        gboolean was_failing = finding.verdict == VERDICT_FAIL;
        samples[index].failed = finding.drifted = FALSE;
        if (samples[index].accepted)
            accept_sample(&replay, index, &finding);
        else
            judge_sample(&replay, index, &finding);
        finding.is_new = finding.verdict == VERDICT_FAIL && !was_failing;
    }
    return finding;
}
