/* Holds each source's span, and the app's life in it, to those of the fit builds before. */
#include <math.h>

#include "stages/judge/fitness.h"
#include "stages/judge/timeline.h"

static const double least_share = 0.8;
static const double total_tolerance = 0.05;

/* The shortest and longest of some sources, in seconds. */
typedef struct {
    guint builds;
    double shortest;
    double longest;
    double app_lived;        /* the shortest; NaN when none had the app */
    double app_active_share; /* the least share of the span that it was still running at */
} Usual;

typedef struct {
    const SourceFacts *source;
    const Build *build;
} Member;

/* The latest sources of one format and trim that were fit. */
typedef struct {
    GArray *members; /* Member, oldest first */
    gboolean accepted;
    Member early_exit; /* the last that was unfit only for want of a baseline for the app */
} Baseline;

static void baseline_free(gpointer baseline) {
    g_array_unref(((Baseline *)baseline)->members);
    g_free(baseline);
}

static Usual usual_before(const Judge *judge, const Baseline *baseline, const Build *build) {
    Usual usual = {0, NAN, NAN, NAN, NAN};
    const Build *last = build;
    for (guint i = baseline->members->len; i-- > 0;) {
        const Member *member = &g_array_index(baseline->members, Member, i);
        if (member->build == build)
            continue;
        if (member->build != last && usual.builds == judge->rules->baseline_builds)
            break;
        usual.builds += member->build != last;
        last = member->build;
        const SourceFacts *source = member->source;
        usual.shortest = fmin(usual.shortest, source->span);
        usual.longest = fmax(usual.longest, source->span);
        usual.app_lived = fmin(usual.app_lived, source->app_lived);
        usual.app_active_share = fmin(usual.app_active_share, source->app_active / source->span);
    }
    return usual;
}

static gboolean is_outside(const Usual *usual, double span) {
    return span < (1 - total_tolerance) * usual->shortest ||
           span > (1 + total_tolerance) * usual->longest;
}

static const char *span_reason(Judge *judge, const SourceFacts *source, const Usual *usual,
                               gboolean holds_totals) {
    if (source->marked)
        return NULL;
    if (source->span < least_share * usual->shortest)
        return judge_text(judge, "it spans %.4g s, and earlier builds at least %.4g s",
                          source->span, usual->shortest);
    if (holds_totals && is_outside(usual, source->span))
        return judge_text(
            judge, "it spans %.4g s, and earlier builds %.4g to %.4g s, so totals do not compare",
            source->span, usual->shortest, usual->longest);
    return NULL;
}

static gboolean was_killed(const SourceFacts *source) {
    return *source->app_killed && !isnan(source->app_died);
}

static const char *app_reason(Judge *judge, const SourceFacts *source, const Usual *usual) {
    enum { STEADY_BUILDS = 3 };
    gboolean died = !isnan(source->app_died);
    gboolean by_span = source->marked || isnan(usual->app_lived);
    if (was_killed(source))
        return judge_text(judge, "%s was killed %.4g s into the %.4g s, by %s", source->app,
                          source->app_died, source->span, source->app_killed);
    if (source->app_lived < least_share * (by_span ? source->span : usual->app_lived)) {
        if (died)
            return judge_text(judge, "%s died %.4g s into the %.4g s", source->app,
                              source->app_died, source->span);
        if (!by_span && source->app_launched)
            return judge_text(judge, "%s lived for %.4g s, and in earlier builds at least %.4g s",
                              source->app, source->app_lived, usual->app_lived);
    }
    /* A death that the trace has no event for, or a freeze. An app that often idles is let be. */
    if (!source->marked && usual->builds >= STEADY_BUILDS && usual->app_active_share > 0.9 &&
        source->app_active < source->span / 2)
        return judge_text(judge,
                          "%s last ran %.4g s into the %.4g s, and in earlier builds to the end",
                          source->app, source->app_active, source->span);
    return NULL;
}

/* An app that exits when it is done does so at the same point each night. One that was running
 * already and is gone before half time is more likely to crash each night. */
static gboolean exits_as_before(const Baseline *baseline, const SourceFacts *source,
                                const Build *build) {
    const SourceFacts *before = baseline->early_exit.source;
    return before && baseline->early_exit.build != build && !source->marked &&
           (source->app_launched || source->app_lived >= source->span / 2) &&
           fmin(source->app_lived, before->app_lived) >=
               least_share * fmax(source->app_lived, before->app_lived);
}

typedef struct {
    Judge *judge;
    const char *metric;
    const char *phase;
    gboolean is_total;
    GHashTable *baselines;  /* what must be equal to compare -> Baseline * */
    GHashTable *shortfalls; /* SourceFacts * -> Shortfall *, for those that have one */
} Walk;

static Baseline *baseline_for(const Walk *walk, const Build *build, const SourceFacts *source) {
    g_autoptr(GString) key = g_string_new(source->format);
    g_string_append_printf(key, "\n%s", source->trim);
    const GPtrArray *labels = walk->judge->rules->restart_on;
    for (guint i = 0; i < labels->len; i++)
        g_string_append_printf(key, "\n%s",
                               build_label(walk->judge->history, build, labels->pdata[i]));
    Baseline *baseline = g_hash_table_lookup(walk->baselines, key->str);
    if (!baseline) {
        baseline = g_new0(Baseline, 1);
        baseline->members = g_array_new(FALSE, FALSE, sizeof(Member));
        g_hash_table_insert(walk->baselines, g_strdup(key->str), baseline);
    }
    return baseline;
}

static void weigh_source(const Walk *walk, const Build *build, const SourceFacts *source) {
    Judge *judge = walk->judge;
    if (isnan(source->span) || source_damage(judge, source).reason)
        return;
    Baseline *baseline = baseline_for(walk, build, source);
    Usual usual = usual_before(judge, baseline, build);
    gboolean settled = baseline->accepted || usual.builds >= FEWEST_BASELINE_BUILDS;
    Shortfall shortfall = {span_reason(judge, source, &usual, walk->is_total && settled),
                           app_reason(judge, source, &usual),
                           isnan(usual.app_lived) && !was_killed(source)};
    Member member = {source, build};
    if (build_acceptance(build, walk->metric, walk->phase)) {
        if (shortfall.app || is_outside(&usual, source->span))
            g_array_set_size(baseline->members, 0);
        baseline->accepted = TRUE;
        shortfall = (Shortfall){0};
    } else if (shortfall.app && shortfall.app_by_span && !shortfall.span) {
        if (exits_as_before(baseline, source, build)) {
            g_hash_table_remove(walk->shortfalls, baseline->early_exit.source);
            g_array_append_val(baseline->members, baseline->early_exit);
            shortfall.app = NULL;
        }
        baseline->early_exit = member;
    }
    if (shortfall.span || shortfall.app)
        g_hash_table_insert(walk->shortfalls, (gpointer)source,
                            g_memdup2(&shortfall, sizeof shortfall));
    else if (source->answered >= least_share)
        g_array_append_val(baseline->members, member);
}

static GHashTable *find_shortfalls(Judge *judge, const BuildSeries *series, const char *metric,
                                   const char *phase, gboolean is_total) {
    g_autoptr(GHashTable) baselines =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, baseline_free);
    Walk walk = {judge,    metric,    phase,
                 is_total, baselines, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_autoptr(GPtrArray) builds = series_lineage(judge, series);
    for (guint i = 0; i < builds->len; i++) {
        const Build *build = builds->pdata[i];
        for (guint j = 0; j < build->runs->len; j++) {
            const RunFacts *facts = run_facts(judge, build->runs->pdata[j]);
            const PastSource *source = NULL;
            for (guint k = 0; (source = next_source(facts, phase, &k));)
                weigh_source(&walk, build, &source->facts);
        }
    }
    return walk.shortfalls;
}

Shortfall source_shortfall(Judge *judge, const char *metric, const PastRun *run,
                           const PastSource *source, gboolean is_total) {
    const BuildSeries *series = run_facts(judge, run)->series;
    Recent *recent = &judge->fitness->recent_lengths[is_total];
    if (recent->series != series || recent->about != metric || recent->phase != source->phase) {
        char *key = g_strdup_printf("%p %d %s\n%s", (const void *)series, is_total, metric,
                                    source->phase ? source->phase : "");
        GHashTable *found = g_hash_table_lookup(judge->fitness->lengths, key);
        if (found)
            g_free(key);
        else
            g_hash_table_insert(
                judge->fitness->lengths, key,
                found = find_shortfalls(judge, series, metric, source->phase, is_total));
        *recent = (Recent){series, metric, source->phase, found};
    }
    const Shortfall *shortfall = g_hash_table_lookup(recent->found, &source->facts);
    return shortfall ? *shortfall : (Shortfall){0};
}
