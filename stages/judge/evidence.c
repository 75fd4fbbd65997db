#include "stages/judge/evidence.h"

typedef struct {
    Judge *judge;
    Rule rule; /* the check's, with the metric that is being read */
    const Timeline *timeline;
    guint index;
    const Finding *suspicion;
} Hearing;

/* One subject, or the sum of several, in the suspect build and in its baseline. */
typedef struct {
    const Subject *const *subjects;
    guint count;
    const Shape *shape; /* NULL when the suspect build has no value */
    double value;
    double level; /* NaN when too few of the baseline's builds have it */
} Witness;

static BuildValue subject_at(const Hearing *hearing, const Subject *subject, guint index) {
    const Build *build = hearing->timeline->valued->pdata[index];
    return runs_value(hearing->judge, &hearing->rule, subject, build->runs, NULL);
}

static double value_at(const Hearing *hearing, const Witness *witness, guint index) {
    double sum = NAN;
    for (guint i = 0; i < witness->count; i++) {
        BuildValue found = subject_at(hearing, witness->subjects[i], index);
        if (!isnan(found.value) && shapes_compare(found.shape, witness->shape))
            sum = (isnan(sum) ? 0 : sum) + found.value;
    }
    return sum;
}

static Witness call_witness(const Hearing *hearing, const Subject *const *subjects, guint count) {
    Witness witness = {subjects, count, NULL, NAN, NAN};
    for (guint i = 0; i < count && !witness.shape; i++) {
        BuildValue found = subject_at(hearing, subjects[i], hearing->index);
        witness.shape = isnan(found.value) ? NULL : found.shape;
    }
    if (!witness.shape)
        return witness;
    witness.value = value_at(hearing, &witness, hearing->index);
    double values[MOST_BASELINE_BUILDS];
    guint known = 0;
    for (guint i = 0; i < hearing->suspicion->usable; i++)
        known +=
            !isnan(values[known] = value_at(hearing, &witness, hearing->suspicion->members[i]));
    if (known && known >= MIN(hearing->suspicion->usable, FEWEST_BASELINE_BUILDS))
        witness.level = median_of(values, known);
    return witness;
}

/* The rule for one bad build, on the witness's own noise. `side` is 1 for a rise, -1 for a fall. */
static gboolean has_stepped(const Hearing *hearing, const Witness *witness, int side,
                            double least) {
    double change = side * (witness->value - witness->level);
    if (!(change > fmax(least, threshold_at(DEFAULT_MIN_CHANGE, witness->level))))
        return FALSE;
    const Method *method = &hearing->judge->rules->method;
    BuildPoint points[MOST_BASELINE_BUILDS];
    guint count = 0;
    guint first = hearing->index - MIN(hearing->index, noise_builds(method->level_builds));
    for (guint i = first; i < hearing->index; i++) {
        points[count] = (BuildPoint){value_at(hearing, witness, i)};
        count += !isnan(points[count].value);
    }
    return change >
           noise_factor(1, method->sensitivity) * noise_before(points, count, method->level_builds);
}

/* Witness: each scope of the metric that the suspect build has. */
static GArray *call_witnesses(Hearing *hearing, const KnownMetric *metric) {
    hearing->rule.metric = metric->name;
    GArray *witnesses = g_array_new(FALSE, FALSE, sizeof(Witness));
    const GPtrArray *subjects =
        history_subjects(hearing->judge->history, metric->name, hearing->rule.phase);
    const char *scopes = metric->role.evidence_scopes;
    for (guint i = 0; i < subjects->len; i++) {
        const Subject *const *subject = (const Subject *const *)&subjects->pdata[i];
        if (scopes && !g_pattern_match_simple(scopes, (*subject)->scope))
            continue;
        Witness witness = call_witness(hearing, subject, 1);
        if (witness.shape &&
            (scopes || metric->role.evidence != EVIDENCE_WORK || witness.shape->overall))
            g_array_append_val(witnesses, witness);
    }
    return witnesses;
}

typedef struct {
    const Subject *subject; /* the one that rose most, or NULL */
    gboolean stands_out;    /* a slow device cannot explain it */
} Rise;

/* Among many timers a small one rises by chance, so it must be a share of them all. A slow device
 * lengthens most of them. */
static Rise find_rise(Hearing *hearing, const KnownMetric *metric) {
    const double least_share = 0.01;
    g_autoptr(GArray) witnesses = call_witnesses(hearing, metric);
    double least = 0;
    for (guint i = 0; i < witnesses->len; i++)
        least += least_share * g_array_index(witnesses, Witness, i).value;
    const Witness *most = NULL;
    guint risen = 0;
    guint steady = 0;
    for (guint i = 0; i < witnesses->len; i++) {
        const Witness *witness = &g_array_index(witnesses, Witness, i);
        if (!has_stepped(hearing, witness, 1, least)) {
            steady +=
                witness->level > least &&
                witness->value - witness->level <= threshold_at(DEFAULT_MIN_CHANGE, witness->level);
            continue;
        }
        risen++;
        if (!most || witness->value - witness->level > most->value - most->level)
            most = witness;
    }
    return (Rise){most ? *most->subjects : NULL,
                  metric->role.evidence == EVIDENCE_WORK || steady >= risen};
}

static gboolean any_stepped(Hearing *hearing, const KnownMetric *metric, int side) {
    g_autoptr(GArray) witnesses = call_witnesses(hearing, metric);
    for (guint i = 0; i < witnesses->len; i++)
        if (has_stepped(hearing, &g_array_index(witnesses, Witness, i), side, 0))
            return TRUE;
    return FALSE;
}

/* Without `app`, the baseline's busiest process stands for it. */
static const Subject *find_app(Hearing *hearing, const KnownMetric *load) {
    g_autoptr(GArray) processes = call_witnesses(hearing, load);
    const Witness *busiest = NULL;
    for (guint i = 0; i < processes->len; i++) {
        const Witness *process = &g_array_index(processes, Witness, i);
        if (process->shape->overall)
            return *process->subjects;
        if (process->level > (busiest ? busiest->level : 0))
            busiest = process;
    }
    return busiest ? *busiest->subjects : NULL;
}

static gboolean others_rose(Hearing *hearing, const KnownMetric *load, const Subject *app) {
    const double least_percent_of_core = 2;
    const GPtrArray *all =
        history_subjects(hearing->judge->history, load->name, hearing->rule.phase);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (all->pdata[i] != app)
            g_ptr_array_add(others, all->pdata[i]);
    Witness sum = call_witness(hearing, (const Subject *const *)others->pdata, others->len);
    if (isnan(sum.level)) /* the app had the device to itself */
        return sum.value > least_percent_of_core;
    return has_stepped(hearing, &sum, 1, least_percent_of_core);
}

/* Sets `saw_processes` when the trace shows who else ran. */
static gboolean is_excused(Hearing *hearing, gboolean *saw_processes) {
    const GArray *metrics = hearing->judge->rules->metrics;
    for (guint i = 0; i < metrics->len; i++) {
        const KnownMetric *metric = &g_array_index(metrics, KnownMetric, i);
        EvidenceRole role = metric->role.evidence;
        const Subject *app = role == EVIDENCE_PROCESS_LOAD ? find_app(hearing, metric) : NULL;
        *saw_processes |= app != NULL;
        if ((app && others_rose(hearing, metric, app)) ||
            (role == EVIDENCE_HINDRANCE && any_stepped(hearing, metric, 1)) ||
            (role == EVIDENCE_SPEED && any_stepped(hearing, metric, -1)))
            return TRUE;
    }
    return FALSE;
}

const char *evidence_find(Judge *judge, const Rule *rule, const Timeline *timeline, guint index,
                          const Finding *suspicion) {
    Hearing hearing = {
        judge, {.phase = rule->phase, .where = rule->where}, timeline, index, suspicion};
    Rise best = {0};
    for (guint i = 0; !(best.subject && best.stands_out) && i < judge->rules->metrics->len; i++) {
        const KnownMetric *metric = &g_array_index(judge->rules->metrics, KnownMetric, i);
        if (metric->role.evidence != EVIDENCE_WORK && metric->role.evidence != EVIDENCE_TIME)
            continue;
        Rise rise = find_rise(&hearing, metric);
        best = rise.subject ? rise : best;
    }
    gboolean saw_processes = FALSE;
    if (!best.subject || is_excused(&hearing, &saw_processes) ||
        !(best.stands_out || saw_processes))
        return NULL;
    return judge_text(judge, "the trace bears it out, as %s rose",
                      rule_name(judge, &(Rule){.metric = best.subject->name, .phase = rule->phase},
                                best.subject->scope));
}
