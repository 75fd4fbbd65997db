#include "stages/report/job/cause_kinds.h"

#include <math.h>

#define WAITING "frames.", "ios_fps.", "hitches.", "trace.", "timer."
#define WORKING WAITING, "cpu_load.", "cpu_cycles.", "app_load.", "power.", "energy."

typedef struct {
    const char *metric;       /* how the cause's name starts */
    const char *explains[14]; /* how the names of checks start */
    gboolean is_part;         /* it is in the check's unit, and adds up to it with others */
} CauseKind;

static const CauseKind kinds[] = {
    {"thread_load.time", {WORKING}},
    {"app_load.time", {WORKING}},
    {"timer.self", {WORKING, "thread_load."}},
    {"samples.self", {WORKING, "thread_load.", "samples.", "pmu."}},
    {"wait.time", {WAITING, "thread_state."}},
    {"startup.stage", {"startup."}, TRUE},
    {"startup.wait", {"startup."}, TRUE},
    {"memory.anon", {"memory.", "heap."}, TRUE},
    {"memory.swap", {"memory."}, TRUE},
    {"memory.gpu", {"memory."}, TRUE},
    {"power.subsystem", {"power.", "energy."}, TRUE},
};

/* Each with the sign of a change for the worse; 0 for either. */
static const struct {
    const char *metric;
    int worse;
} circumstances[] = {
    {"cpu_freq.avg", -1},   {"gpu_freq.avg", -1},     {"ddr_freq.avg", -1},   {"dsu_freq.avg", -1},
    {"cpu_freq.capped", 1}, {"thermal.max", 1},       {"memory.pressure", 1}, {"memory.kills", 1},
    {"power.on_usb", 0},    {"memory.available", -1},
};

static const CauseKind *kind_of(const Cause *cause) {
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(cause->metric, kinds[i].metric))
            return &kinds[i];
    return NULL;
}

double cause_rise(const Cause *cause) {
    return cause->value - (isnan(cause->baseline) ? 0 : cause->baseline);
}

/* One process's work or memory is no part of another's. */
static gboolean is_of_other_process(const Cause *cause, const Check *check) {
    static const char *const by_process[] = {"app_load.", "cpu_cycles.per_", "energy.estimate",
                                             "memory.",   "startup.",        "thread_state."};
    gboolean names_process = !g_str_equal(cause->metric, "timer.self") &&
                             !g_str_equal(cause->metric, "samples.self") &&
                             !g_str_equal(cause->metric, "power.subsystem");
    for (guint i = 0; names_process && i < G_N_ELEMENTS(by_process); i++) {
        if (!g_str_has_prefix(check->metric, by_process[i]) || !*check->scope ||
            g_str_equal(check->scope, "all"))
            continue;
        return !g_str_has_prefix(cause->scope, check->scope) ||
               !strchr("/ ", cause->scope[strlen(check->scope)]);
    }
    return FALSE;
}

/* The least time that an average frame must have gained for the check to move as it did, in ms.
 * NaN for a check that does not say. */
static double frame_time_gained(const Check *check) {
    if (g_str_equal(check->metric, "frames.fps"))
        return 1000 / check->value - 1000 / check->baseline;
    if (!g_str_has_prefix(check->metric, "frames.p"))
        return NAN;
    double percentile = g_ascii_strtod(check->metric + strlen("frames.p"), NULL);
    return (check->value - check->baseline) * (1 - percentile / 100);
}

double cause_rise_per_frame(const Cause *cause, const Check *check) {
    return cause->value / check->frames -
           (cause->value - cause_rise(cause)) / check->baseline_frames;
}

static gboolean is_too_small(const Cause *cause, const Check *check) {
    const double least_share = 0.25;
    if (g_str_equal(cause->unit, "ms") &&
        cause_rise_per_frame(cause, check) < least_share * frame_time_gained(check))
        return TRUE;
    return g_str_equal(cause->unit, check->unit) && !g_str_equal(cause->unit, "%") &&
           cause_rise(cause) < least_share * (check->value - check->baseline);
}

static gboolean has_grown(const Cause *cause, const Check *check) {
    return kind_of(cause) && cause_rise(cause) > 0 && g_str_equal(cause->phase, check->phase);
}

gboolean cause_explains(const Cause *cause, const Check *check) {
    const CauseKind *kind = kind_of(cause);
    if (!has_grown(cause, check) || is_of_other_process(cause, check) || is_too_small(cause, check))
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(kind->explains) && kind->explains[i]; i++)
        if (g_str_has_prefix(check->metric, kind->explains[i]))
            return TRUE;
    return FALSE;
}

gboolean cause_is_circumstance(const Cause *cause) {
    const double least_change = 0.1;
    double rise = cause->value - cause->baseline;
    for (guint i = 0; i < G_N_ELEMENTS(circumstances); i++)
        if (g_str_equal(cause->metric, circumstances[i].metric))
            return rise * circumstances[i].worse >= 0 &&
                   fabs(rise) >= least_change * fabs(cause->baseline);
    return cause_is_label(cause);
}

const Cause *check_telling_cause(const Check *check) {
    const Cause *coinciding = NULL;
    for (guint i = 0; i < check->causes->len; i++) {
        const Cause *cause = &g_array_index(check->causes, Cause, i);
        if (cause_explains(cause, check))
            return cause;
        gboolean is_notable =
            cause_is_circumstance(cause) || (has_grown(cause, check) && !kind_of(cause)->is_part);
        if (!coinciding && is_notable)
            coinciding = cause;
    }
    return coinciding;
}

const Cause *check_root_cause(const Check *check) {
    const Cause *telling = check_telling_cause(check);
    if (!telling || !g_str_equal(telling->metric, "power.subsystem") ||
        !g_str_match_string("cpu", telling->scope, FALSE))
        return telling;
    for (guint i = 0; i < check->causes->len; i++) {
        const Cause *cause = &g_array_index(check->causes, Cause, i);
        if (cause_explains(cause, check) && !kind_of(cause)->is_part)
            return cause;
    }
    return telling;
}

static gboolean is_like(const Cause *cause, const Cause *like) {
    if (!g_str_equal(cause->metric, like->metric) || !g_str_equal(cause->scope, like->scope))
        return FALSE;
    return cause_is_label(like) ? g_str_equal(cause->label_to, like->label_to)
                                : (cause_rise(cause) > 0) == (cause_rise(like) > 0);
}

const Cause *check_find_cause(const Check *check, const Cause *like) {
    for (guint i = 0; i < check->causes->len; i++) {
        const Cause *cause = &g_array_index(check->causes, Cause, i);
        if (is_like(cause, like) &&
            (cause_is_label(cause) || g_str_equal(cause->phase, check->phase)))
            return cause;
    }
    return NULL;
}
