/* What else moved when a check failed: where the time went, the conditions, and the labels. */
#include <math.h>
#include <string.h>

#include "base/order.h"
#include "stages/judge/context.h"
#include "stages/judge/wait_causes.h"
#include "stages/store/results/wait_scope.h"

enum { MOST_TIMES = 6, MOST_WAITS = 4, MOST_FUNCTIONS = 3, MOST_CONDITIONS = 3 };

typedef struct {
    Judge *judge;
    const Rule *rule;
    const Build *build;
    const GPtrArray *baseline;
    Check *check;
    gboolean fell;        /* the failure is a fall of a metric that should move neither way */
    gboolean in_launch;   /* it looks among the metrics of launches, and no others */
    GHashTable *regulars; /* filled with the waiters that the baseline has */
} CauseSearch;

typedef struct {
    guint count;
    double mean;
    double squares; /* of the distances from the mean */
} Spread;

static Spread spread_in_baseline(const CauseSearch *search, const Subject *subject,
                                 const Shape *shape) {
    Spread spread = {0};
    for (guint i = 0; i < search->baseline->len; i++) {
        const Build *build = search->baseline->pdata[i];
        BuildValue past = runs_value(search->judge, search->rule, subject, build->runs, NULL);
        if (isnan(past.value) || !shapes_compare(past.shape, shape))
            continue;
        double distance = past.value - spread.mean;
        spread.mean += distance / ++spread.count;
        spread.squares += distance * (past.value - spread.mean);
    }
    return spread;
}

static gboolean is_beyond_noise(const Spread *spread, double value) {
    const double deviations = 4;
    /* One or two builds say little about noise. */
    double least_share = spread->count < 3 ? 0.1 : 0.02;
    double noise = spread->count > 1 ? sqrt(spread->squares / (spread->count - 1)) : 0;
    return fabs(value - spread->mean) > MAX(deviations * noise, least_share * fabs(spread->mean));
}

/* Small scopes come and go at the edge of the top twenty, and all are new to a baseline that was
 * recorded without the metric. Neither makes a newcomer. */
static void add_newcomers(const GArray *unknown, double total, GArray *movers) {
    const double least_share = 0.01;
    for (guint i = 0; i < unknown->len; i++)
        if (g_array_index(unknown, Mover, i).change > least_share * total)
            g_array_append_val(movers, g_array_index(unknown, Mover, i));
}

static void add_movers(const CauseSearch *search, const char *metric, CauseRole role,
                       GArray *movers) {
    Judge *judge = search->judge;
    const GPtrArray *subjects = history_subjects(judge->history, metric, search->rule->phase);
    g_autoptr(GArray) unknown = g_array_new(FALSE, FALSE, sizeof(Mover));
    gboolean baseline_has_metric = FALSE;
    double total = 0;
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *subject = subjects->pdata[i];
        BuildValue now = runs_value(judge, search->rule, subject, search->build->runs, NULL);
        if (isnan(now.value))
            continue;
        Spread spread = spread_in_baseline(search, subject, now.shape);
        total += now.value;
        baseline_has_metric |= spread.count > 0;
        if (role == CAUSE_WAIT && spread.count)
            g_hash_table_add(search->regulars, wait_scope_waiter(subject->scope));
        gboolean is_checked = g_str_equal(metric, search->check->metric) &&
                              g_str_equal(subject->scope, search->check->scope);
        if (is_checked || (spread.count && !is_beyond_noise(&spread, now.value)))
            continue;
        Mover mover = {{metric, verdicts_keep(judge->verdicts, subject->scope),
                        verdicts_keep(judge->verdicts, now.shape->unit), now.value,
                        spread.count ? spread.mean : NAN, "", "", search->check->phase},
                       now.value - spread.mean,
                       role};
        g_array_append_val(spread.count ? movers : unknown, mover);
    }
    /* Each waiter's waits add up to about the whole span. */
    if (role == CAUSE_WAIT)
        total /= MAX(g_hash_table_size(search->regulars), 1);
    if (role != CAUSE_CONDITION && baseline_has_metric)
        add_newcomers(unknown, total, movers);
}

static void find_movers(const CauseSearch *search, CauseRole role, GArray *movers) {
    const GArray *metrics = search->judge->rules->metrics;
    for (guint i = 0; i < metrics->len; i++) {
        const KnownMetric *metric = &g_array_index(metrics, KnownMetric, i);
        if (metric->role.cause == role &&
            (metric->role.growth == GROWTH_STARTUP) == search->in_launch)
            add_movers(search, metric->name, role, movers);
    }
}

static int by_change(gconstpointer left, gconstpointer right) {
    return ORDER(fabs(((const Mover *)right)->change), fabs(((const Mover *)left)->change));
}

static void name_first(const CauseSearch *search, const GArray *movers, guint most) {
    const double least_share_of_first = 0.05;
    for (guint i = 0; i < movers->len && most; i++) {
        const Mover *mover = &g_array_index(movers, Mover, i);
        if (fabs(mover->change) <
            least_share_of_first * fabs(g_array_index(movers, Mover, 0).change))
            continue;
        g_array_append_val(search->check->causes, mover->cause);
        most--;
    }
}

static gboolean any_grew(const GArray *movers) {
    for (guint i = 0; i < movers->len; i++)
        if (g_array_index(movers, Mover, i).change > 0)
            return TRUE;
    return FALSE;
}

static void drop_shrunk(GArray *movers) {
    for (guint i = movers->len; i-- > 0;)
        if (g_array_index(movers, Mover, i).change < 0)
            g_array_remove_index(movers, i);
}

/* A thread's change shows again in its process and its timers. The thread says most. */
static void put_thread_first(GArray *movers) {
    Mover *all = (Mover *)movers->data;
    for (guint i = 0; i < movers->len && fabs(all[i].change) >= fabs(all[0].change) / 2; i++) {
        if (all[i].role != CAUSE_THREAD)
            continue;
        Mover thread = all[i];
        memmove(all + 1, all, i * sizeof *all);
        all[0] = thread;
        break;
    }
}

/* Mover: the chain of waits that may explain the failure. */
static GArray *find_waits(CauseSearch search, const GArray *times) {
    GArray *waits = g_array_new(FALSE, FALSE, sizeof(Mover));
    g_autoptr(GHashTable) regulars = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    search.regulars = regulars;
    if (!search.fell)
        find_movers(&search, CAUSE_WAIT, waits);
    drop_shrunk(waits);
    g_array_sort(waits, by_change);
    wait_causes_choose(waits, times, regulars);
    return waits;
}

/* Every night some process's memory or some subsystem's power moves, which explains nothing but a
 * check of its own kind: one whose metric starts with either of these. */
static void name_parts(const CauseSearch *search, CauseRole role, const char *family,
                       const char *other_family) {
    enum { MOST_PARTS = 3 };
    const char *metric = search->check->metric;
    if (!g_str_has_prefix(metric, family) && !g_str_has_prefix(metric, other_family))
        return;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Mover));
    find_movers(search, role, parts);
    drop_shrunk(parts);
    g_array_sort(parts, by_change);
    name_first(search, parts, MOST_PARTS);
}

static void name_work(const CauseSearch *search) {
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(Mover));
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(Mover));
    find_movers(search, CAUSE_THREAD, times);
    find_movers(search, CAUSE_TIME, times);
    find_movers(search, CAUSE_FUNCTION, functions);
    g_autoptr(GArray) waits = find_waits(*search, times);
    if (!search->fell && (waits->len || any_grew(times) || any_grew(functions))) {
        drop_shrunk(times);
        drop_shrunk(functions);
    }
    g_array_sort(times, by_change);
    g_array_sort(functions, by_change);
    put_thread_first(times);
    WaitPlace place = wait_causes_place(waits, times);
    name_first(search, waits, place == WAITS_LEAD ? MOST_WAITS : 0);
    name_first(search, times, MOST_TIMES);
    name_first(search, waits, place == WAITS_FOLLOW ? MOST_WAITS : 0);
    name_first(search, functions, MOST_FUNCTIONS);
}

/* A launch is short beside its capture, so what moved inside it comes first. */
static void name_launch_work(CauseSearch search) {
    const GArray *metrics = search.judge->rules->metrics;
    for (guint i = 0; i < metrics->len; i++) {
        const KnownMetric *metric = &g_array_index(metrics, KnownMetric, i);
        search.in_launch |= metric->role.growth == GROWTH_STARTUP &&
                            g_str_equal(metric->name, search.check->metric);
    }
    if (search.in_launch)
        name_work(&search);
}

static gboolean is_one_cpu(const char *scope) {
    return g_str_has_prefix(scope, "cpu") && !scope[3 + strspn(scope + 3, "0123456789")];
}

/* The CPUs of a cluster share its clock, so the cluster speaks for them. */
static gboolean repeats_cluster(const GArray *movers, const Cause *cpu) {
    const double rounding = 1e-3;
    for (guint i = 0; is_one_cpu(cpu->scope) && i < movers->len; i++) {
        const Cause *other = &g_array_index(movers, Mover, i).cause;
        if (other->metric == cpu->metric && !is_one_cpu(other->scope) &&
            fabs(other->value - cpu->value) <= rounding * fabs(cpu->value))
            return TRUE;
    }
    return FALSE;
}

static void name_conditions(const CauseSearch *search) {
    g_autoptr(GArray) movers = g_array_new(FALSE, FALSE, sizeof(Mover));
    find_movers(search, CAUSE_CONDITION, movers);
    for (guint i = movers->len; i-- > 0;) {
        Mover *mover = &g_array_index(movers, Mover, i);
        mover->change =
            fabs(mover->change) / MAX(fabs(mover->cause.value), fabs(mover->cause.baseline));
        if (repeats_cluster(movers, &mover->cause))
            g_array_remove_index(movers, i);
    }
    g_array_sort(movers, by_change);
    name_first(search, movers, MOST_CONDITIONS);
}

static void name_in_phase(const CauseSearch *search, const char *metric, const char *scope,
                          const char *phase) {
    Judge *judge = search->judge;
    const Subject *subject = history_subject(judge->history, metric, scope, phase);
    BuildValue now = runs_value(judge, search->rule, subject, search->build->runs, NULL);
    Spread spread = isnan(now.value) ? (Spread){0} : spread_in_baseline(search, subject, now.shape);
    if (!spread.count || !is_beyond_noise(&spread, now.value))
        return;
    Cause cause = {metric,
                   scope,
                   verdicts_keep(judge->verdicts, now.shape->unit),
                   now.value,
                   spread.mean,
                   "",
                   "",
                   verdicts_keep(judge->verdicts, phase)};
    g_array_append_val(search->check->causes, cause);
}

/* When it happened: the phases in which a value of the whole span moved, or whose length did. */
static void name_phases(const CauseSearch *search) {
    const GPtrArray *phases = search->judge->rules->phases;
    const Check *check = search->check;
    for (guint i = 0; !search->rule->phase && i < phases->len; i++) {
        name_in_phase(search, check->metric, check->scope, phases->pdata[i]);
        if (!g_str_equal(check->metric, PHASE_LENGTH_METRIC))
            name_in_phase(search, PHASE_LENGTH_METRIC, "", phases->pdata[i]);
    }
}

/* A label that differs from night to night, such as a commit, explains nothing. */
static void name_label(const CauseSearch *search, const char *key) {
    enum { STEADY_BUILDS = 3 };
    const char *before = build_label(search->judge->history, search->baseline->pdata[0], key);
    const char *now = build_label(search->judge->history, search->build, key);
    if (g_str_equal(before, now) || g_strv_contains(series_labels, key) ||
        g_str_equal(key, "build") || g_str_equal(key, "time"))
        return;
    for (guint i = 1; i < MIN(search->baseline->len, STEADY_BUILDS); i++)
        if (!g_str_equal(build_label(search->judge->history, search->baseline->pdata[i], key),
                         before))
            return;
    Verdicts *verdicts = search->judge->verdicts;
    Cause cause = {"label",
                   verdicts_keep(verdicts, key),
                   "",
                   NAN,
                   NAN,
                   verdicts_keep(verdicts, before),
                   verdicts_keep(verdicts, now),
                   ""};
    g_array_append_val(search->check->causes, cause);
}

static void name_labels(const CauseSearch *search) {
    GTree *now = build_labels(search->judge->history, search->build);
    GTree *before = build_labels(search->judge->history, search->baseline->pdata[0]);
    for (GTreeNode *node = g_tree_node_first(now); node; node = g_tree_node_next(node))
        name_label(search, g_tree_node_key(node));
    for (GTreeNode *node = g_tree_node_first(before); node; node = g_tree_node_next(node))
        if (!g_tree_lookup(now, g_tree_node_key(node)))
            name_label(search, g_tree_node_key(node));
}

static double overall_value(const CauseSearch *search, const Build *build, const char *metric) {
    const Subject *subject =
        history_subject(search->judge->history, metric, "", search->rule->phase);
    return subject ? runs_value(search->judge, search->rule, subject, build->runs, NULL).value
                   : NAN;
}

/* A time that was added up over the whole span cannot be shared among the frames of a part of it.
 */
static double frames_filling_span(const CauseSearch *search, const Build *build) {
    const double leeway = 0.05;
    double frames = overall_value(search, build, "frames.count");
    double seconds = frames / overall_value(search, build, "frames.fps");
    return fabs(seconds / overall_value(search, build, PHASE_LENGTH_METRIC) - 1) <= leeway ? frames
                                                                                           : NAN;
}

static void count_frames(const CauseSearch *search) {
    double sum = 0;
    for (guint i = 0; i < search->baseline->len; i++)
        sum += frames_filling_span(search, search->baseline->pdata[i]);
    search->check->frames = frames_filling_span(search, search->build);
    search->check->baseline_frames = sum / search->baseline->len;
}

void judge_causes(Judge *judge, const Rule *rule, const Build *build, const GPtrArray *baseline,
                  Check *check) {
    CauseSearch search = {judge, rule,
                          build, baseline,
                          check, check->better == BETTER_NEITHER && check->value < check->baseline};
    name_parts(&search, CAUSE_MEMORY, "memory.", "heap.");
    name_parts(&search, CAUSE_POWER, "power.", "energy.");
    name_launch_work(search);
    name_work(&search);
    name_conditions(&search);
    name_labels(&search);
    name_phases(&search);
    count_frames(&search);
}
