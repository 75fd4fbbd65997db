#include "stages/judge/regression.h"

enum { LONGEST_STEP = 3, FURTHEST_ONSET = 4, DRIFT_BUILDS = 5 };

/* Builds in a row that are all off the level before them, to one side. */
typedef struct {
    int side; /* 1 above the level, -1 below, 0 for no step */
    guint first;
    double level;
    double change; /* of their median; positive */
} Step;

/* What drift is measured from. */
typedef struct {
    guint end; /* the build after its last; 0 while there is none */
    guint builds;
    double level;
} Anchor;

typedef struct {
    const Watch *watch;
    BuildPoint *points;
    guint *members; /* the builds of this level that failed no step, oldest first */
    guint member_count;
    Step episode; /* the step that keeps the check red */
    Anchor anchor;
    gboolean drifting;
    gboolean was_accepted;
} Replay;

static double median_between(const Replay *replay, guint first, guint last) {
    double values[DRIFT_BUILDS];
    for (guint i = first; i <= last; i++)
        values[i - first] = replay->points[i].value;
    return median_of(values, last + 1 - first);
}

/* How far the nearest of these builds is from the level, on that side of it. */
static double least_distance(const Replay *replay, guint first, guint last, double level,
                             int side) {
    double least = INFINITY;
    for (guint i = first; i <= last; i++)
        least = fmin(least, side * (replay->points[i].value - level));
    return least;
}

static guint members_before(const Replay *replay, guint index) {
    guint count = replay->member_count;
    while (count && replay->members[count - 1] >= index)
        count--;
    return count;
}

/* NaN while there is no baseline. */
static double level_before(const Replay *replay, guint index) {
    double values[MOST_BASELINE_BUILDS];
    guint end = members_before(replay, index);
    guint count = MIN(end, replay->watch->method.level_builds);
    if (!count || (index < FEWEST_BASELINE_BUILDS && !replay->was_accepted))
        return NAN;
    for (guint i = 0; i < count; i++)
        values[i] = replay->points[replay->members[end - 1 - i]].value;
    return median_of(values, count);
}

/* A level of 0 among whole numbers is taken for a count of rare events. */
static double event_size(const Replay *replay, guint first, double level) {
    if (replay->watch->event_size > 0 || level != 0)
        return replay->watch->event_size;
    for (guint i = first - MIN(first, DRIFT_BUILDS); i <= first; i++)
        if (replay->points[i].value != floor(replay->points[i].value))
            return 0;
    return 1;
}

/* Rare events show no noise until one happens. With this floor, one more fails only on its third
 * night. An absolute min_change already says how many count. */
static double noise_margin(const Replay *replay, guint first, guint builds, double level) {
    const double noise_per_event = 0.75;
    const Watch *watch = replay->watch;
    double noise = noise_before(replay->points, first, watch->method.level_builds);
    if (watch->rule->min_change.relative)
        noise = fmax(noise, noise_per_event * event_size(replay, first, level));
    return noise_factor(builds, watch->method.sensitivity) * noise;
}

static double least_change(const Rule *rule, double level) {
    return fmax(threshold_at(rule->min_change, level), rule->floor);
}

static double margin(const Replay *replay, guint first, guint builds, double level) {
    return fmax(least_change(replay->watch->rule, level),
                noise_margin(replay, first, builds, level));
}

static gboolean is_worse(const Replay *replay, int side) {
    Better better = replay->watch->better;
    return side && (better == BETTER_NEITHER || (side > 0) == (better == BETTER_LOWER));
}

/* The step, for better or worse, of the builds that end at `last`, which is no member yet. */
static Step step_of_length(const Replay *replay, guint last, guint builds) {
    guint first = last + 1 - builds;
    if (builds > replay->member_count || first < replay->anchor.end ||
        members_before(replay, first) + builds - 1 != replay->member_count)
        return (Step){0};
    double level = level_before(replay, first);
    int side = replay->points[last].value > level ? 1 : -1;
    double least = least_distance(replay, first, last, level, side);
    /* Most builds end at the first test, which spares them the noise. */
    if (isnan(level) || least <= least_change(replay->watch->rule, level) ||
        least <= noise_margin(replay, first, builds, level))
        return (Step){0};
    return (Step){side, first, level, side * (median_between(replay, first, last) - level)};
}

static Step lasting_step(const Replay *replay, guint last) {
    Step step = {0};
    for (guint builds = 2; !step.side && builds <= LONGEST_STEP; builds++)
        step = step_of_length(replay, last, builds);
    return step;
}

/* The builds just before a step that were over halfway to it belong to it. */
static void open_episode(Replay *replay, Step step, guint last) {
    guint count = members_before(replay, step.first);
    while (count > 1 && replay->members[count - 1] + 1 == step.first &&
           last - step.first < FURTHEST_ONSET && step.first > replay->anchor.end &&
           step.side * (replay->points[step.first - 1].value - step.level) > step.change / 2)
        step.first = replay->members[--count];
    replay->member_count = count;
    replay->episode = step;
    replay->drifting = FALSE;
    for (guint i = step.first; i <= last; i++)
        replay->points[i].failed = TRUE;
}

static gboolean episode_lasts(const Replay *replay, guint index) {
    const Step *step = &replay->episode;
    return step->side * (replay->points[index].value - step->level) >
           fmin(step->change / 2, margin(replay, step->first, LONGEST_STEP, step->level));
}

/* A share of a level that is within min_change of zero would fail what min_change allows. */
static double allowed_drift(const Rule *rule, double level) {
    double drift = fmax(threshold_at(rule->max_drift, level), rule->floor);
    double step = threshold_at(rule->min_change, level);
    return rule->max_drift.relative && !rule->min_change.relative && fabs(level) <= step
               ? fmax(drift, step)
               : drift;
}

/* It takes three bad builds in a row to turn red, and one to stay red. */
static gboolean has_drifted(const Replay *replay, guint last) {
    const Anchor *anchor = &replay->anchor;
    if (!anchor->end || last + 1 < anchor->end + DRIFT_BUILDS)
        return FALSE;
    double change = median_between(replay, last + 1 - DRIFT_BUILDS, last) - anchor->level;
    int side = change > 0 ? 1 : -1;
    guint first = last + 1 - LONGEST_STEP;
    double least = fmin(fabs(change), least_distance(replay, replay->drifting ? last : first, last,
                                                     anchor->level, side));
    return is_worse(replay, side) && least > allowed_drift(replay->watch->rule, anchor->level) &&
           least > noise_margin(replay, first, LONGEST_STEP, anchor->level);
}

static void start_level(Replay *replay, guint first, guint last) {
    replay->member_count = 0;
    for (guint i = first; i <= last; i++)
        replay->members[replay->member_count++] = i;
}

/* The median follows any gain within a few builds. It goes at once to one that is far beyond the
 * noise, which a benchmark's second mode seldom is. */
static gboolean is_clear_gain(const Replay *replay, guint last) {
    const double clearly = 2;
    Step step = step_of_length(replay, last, LONGEST_STEP);
    return step.side && !is_worse(replay, step.side) &&
           least_distance(replay, step.first, last, step.level, step.side) >
               clearly * noise_margin(replay, step.first, 1, step.level);
}

static void admit(Replay *replay, guint index) {
    if (is_clear_gain(replay, index))
        start_level(replay, index + 1 - LONGEST_STEP, index);
    else
        replay->members[replay->member_count++] = index;
    if (!replay->anchor.end && index + 1 == FEWEST_BASELINE_BUILDS)
        replay->anchor = (Anchor){index + 1, index + 1, median_between(replay, 0, index)};
}

static void describe_baseline(const Replay *replay, guint first, Finding *finding) {
    guint end = members_before(replay, first);
    finding->usable = MIN(end, replay->watch->method.level_builds);
    for (guint i = 0; i < finding->usable; i++)
        finding->members[i] = replay->members[end - 1 - i];
    double level = finding->baseline = level_before(replay, first);
    finding->detectable = isnan(level) ? NAN : margin(replay, first, 1, level);
}

static void describe_drift(const Replay *replay, Finding *finding) {
    finding->baseline = replay->anchor.level;
    finding->usable = replay->anchor.builds;
    for (guint i = 0; i < finding->usable; i++)
        finding->members[i] = replay->anchor.end - 1 - i;
}

/* Whether a first bad build fails without waiting for the next. */
static gboolean fails_at_once(const Replay *replay, guint index, Finding *finding) {
    const Watch *watch = replay->watch;
    if (!watch->method.confirm || replay->points[index].alone)
        return TRUE;
    describe_baseline(replay, index, finding);
    if (replay->points[index].rerecorded)
        finding->confirmation = "a second recording bears it out";
    else if (watch->evidence)
        finding->confirmation = watch->evidence(watch->data, index, finding);
    return finding->confirmation != NULL;
}

/* Only the `newest` build's baseline is described, so only it can be no_baseline. */
static Verdict judge_build(Replay *replay, guint index, gboolean newest, Finding *finding) {
    BuildPoint *point = &replay->points[index];
    Step lasting = point->alone || replay->episode.side ? (Step){0} : lasting_step(replay, index);
    if (replay->episode.side && (point->alone || !episode_lasts(replay, index)))
        replay->episode = (Step){0};
    Step single = replay->episode.side ? (Step){0} : step_of_length(replay, index, 1);
    gboolean drifted = !point->alone && has_drifted(replay, index);
    if (is_worse(replay, lasting.side))
        open_episode(replay, lasting, index);
    else if (!drifted && is_worse(replay, single.side) && fails_at_once(replay, index, finding))
        open_episode(replay, single, index);
    if (newest)
        describe_baseline(replay, replay->episode.side ? replay->episode.first : index, finding);
    if (replay->episode.side) {
        finding->baseline = replay->episode.level;
        return VERDICT_FAIL;
    }
    admit(replay, index);
    finding->drifted = replay->drifting = drifted;
    if (drifted) {
        describe_drift(replay, finding);
        return VERDICT_FAIL;
    }
    if (is_worse(replay, single.side))
        return VERDICT_SUSPECT;
    if (single.side || lasting.side)
        return VERDICT_IMPROVED;
    return isnan(finding->baseline) ? VERDICT_NO_BASELINE : VERDICT_PASS;
}

/* The newest three bad builds become the level, unless the accepted one is a step beyond them. */
static void accept_build(Replay *replay, guint index) {
    guint onset = replay->episode.side ? replay->episode.first : index;
    guint first = replay->drifting ? index + 1 - LONGEST_STEP
                                   : MAX(onset, index + 1 - MIN(index + 1, LONGEST_STEP));
    double level = median_between(replay, first, index);
    double distance = replay->points[index].value - level;
    if (is_worse(replay, distance > 0 ? 1 : -1) &&
        fabs(distance) > margin(replay, onset, 1, level)) {
        first = index;
        level = replay->points[index].value;
    }
    replay->points[onset].starts_level = TRUE;
    replay->points[index].failed = FALSE;
    start_level(replay, first, index);
    replay->anchor = (Anchor){index + 1, index + 1 - first, level};
    replay->episode = (Step){0};
    replay->drifting = FALSE;
    replay->was_accepted = TRUE;
}

Finding regression_judge(const Watch *watch, BuildPoint *points, guint count) {
    g_autofree guint *members = g_new(guint, count);
    Replay replay = {watch, points, members};
    Finding finding = {VERDICT_NO_BASELINE};
    for (guint index = 0; index < count; index++) {
        gboolean was_failing = finding.verdict == VERDICT_FAIL;
        finding.confirmation = NULL;
        finding.drifted = points[index].starts_level = FALSE;
        finding.verdict = judge_build(&replay, index, index + 1 == count, &finding);
        points[index].failed = finding.verdict == VERDICT_FAIL;
        if (points[index].accepted) {
            accept_build(&replay, index);
            finding.verdict = VERDICT_PASS;
        }
        finding.is_new = finding.verdict == VERDICT_FAIL && !was_failing;
    }
    return finding;
}
