#include "stages/report/job/cause_words.h"

#include <math.h>

#include "stages/report/job/cause_kinds.h"
#include "stages/report/job/check_remark.h"
#include "stages/report/job/metric_words.h"
#include "stages/report/text/prose.h"
#include "stages/store/results/wait_scope.h"

typedef struct {
    GString *prose;
    const GPtrArray *leads; /* const Check * */
    const RunResult *run;   /* behind the first; can be NULL */
} Telling;

static const Check *lead_at(const Telling *telling, guint index) {
    return telling->leads->pdata[index];
}

static gboolean all_have(const Telling *telling, const Cause *cause) {
    for (guint i = 0; i < telling->leads->len; i++)
        if (!check_find_cause(lead_at(telling, i), cause))
            return FALSE;
    return TRUE;
}

/* A thread of the app goes by its own name. */
static void add_thread(const Telling *telling, const char *name) {
    const char *app = telling->run ? key_values_find(telling->run->properties, "app") : NULL;
    gboolean is_apps = app && *app && g_str_has_prefix(name, app) && name[strlen(app)] == '/';
    prose_add_name(telling->prose, is_apps ? name + strlen(app) + 1 : name);
}

/* "4.3 ms more a frame" for a check of frames, else "2,082 ms more". */
static void add_time(const Telling *telling, const Cause *like, const char *more) {
    Extent whole = {0};
    Extent per_frame = {0};
    for (guint i = 0; i < telling->leads->len; i++) {
        const Cause *cause = check_find_cause(lead_at(telling, i), like);
        extent_add(&whole, cause_rise(cause));
        extent_add(&per_frame, cause_rise_per_frame(cause, lead_at(telling, i)));
    }
    const Check *lead = lead_at(telling, 0);
    gboolean by_frame =
        g_str_has_prefix(lead->metric, "frames.") && !*lead->scope && per_frame.low > 0;
    words_add_extent(telling->prose, by_frame ? per_frame : whole, like->unit);
    g_string_append_printf(telling->prose, " %s%s", more, by_frame ? " a frame" : "");
}

/* The timer's rise over the thread's, if the timer is that thread's alone; else NaN. */
static Extent share_of_thread(const Telling *telling, const Cause *timer, const Cause *thread) {
    const Metric *metric =
        telling->run ? metrics_find(telling->run->metrics, timer->metric, timer->scope) : NULL;
    if (!metric || !g_str_equal(metric->owner, thread->scope) || !all_have(telling, timer))
        return (Extent){NAN, NAN};
    Extent share = {0};
    for (guint i = 0; i < telling->leads->len; i++)
        extent_add(&share, cause_rise(check_find_cause(lead_at(telling, i), timer)) /
                               cause_rise(check_find_cause(lead_at(telling, i), thread)));
    return share;
}

/* A timer also counts waits, so one that rose by far more than its thread ran is not where it ran.
 */
static void add_place_in_thread(const Telling *telling, const Cause *thread) {
    const double most = 0.5, nearly_all = 0.9, too_much = 1.25;
    const GArray *causes = lead_at(telling, 0)->causes;
    for (guint i = 0; i < causes->len; i++) {
        const Cause *timer = &g_array_index(causes, Cause, i);
        if (!g_str_equal(timer->metric, "timer.self"))
            continue;
        Extent share = share_of_thread(telling, timer, thread);
        if (!(share.low > most && share.high <= too_much))
            continue;
        g_string_append(telling->prose, share.low >= nearly_all ? " in " : ", mostly in ");
        prose_add_name(telling->prose, timer->scope);
        return;
    }
}

static void tell_thread(const Telling *telling, const Cause *cause) {
    add_thread(telling, cause->scope);
    g_string_append(telling->prose, " spends ");
    add_time(telling, cause, "more");
    size_t length = telling->prose->len;
    add_place_in_thread(telling, cause);
    if (telling->prose->len == length)
        g_string_append(telling->prose, " on a CPU");
}

static void tell_process(const Telling *telling, const Cause *cause) {
    prose_add_name(telling->prose, cause->scope);
    g_string_append(telling->prose, " spends ");
    add_time(telling, cause, "more");
    g_string_append(telling->prose, " on a CPU");
}

static void tell_timer(const Telling *telling, const Cause *cause) {
    prose_add_name(telling->prose, cause->scope);
    g_string_append(telling->prose, " takes ");
    add_time(telling, cause, "more");
}

static void tell_wait(const Telling *telling, const Cause *cause) {
    static const char *const not_names[] = {
        "a CPU",           "a timer or interrupt", "I/O", "a kernel worker",
        "a binder thread", "the kernel",           NULL};
    g_autofree char *waiter = wait_scope_waiter(cause->scope);
    const char *rest = cause->scope + MIN(strlen(waiter) + strlen(WAIT_FOR), strlen(cause->scope));
    const char *slice = strstr(rest, WAIT_IN);
    g_autofree char *awaited = slice ? g_strndup(rest, slice - rest) : g_strdup(rest);
    if (g_str_equal(cause->metric, "startup.wait"))
        g_string_append(telling->prose, "the main thread");
    else
        add_thread(telling, waiter);
    g_string_append(telling->prose, " waits ");
    add_time(telling, cause, "more");
    g_string_append(telling->prose, WAIT_FOR);
    if (g_strv_contains(not_names, awaited))
        g_string_append(telling->prose, awaited);
    else
        add_thread(telling, awaited);
    if (slice)
        prose_add_name(g_string_append(telling->prose, WAIT_IN), slice + strlen(WAIT_IN));
}

static void tell_stage(const Telling *telling, const Cause *cause) {
    const char *slash = strrchr(cause->scope, '/');
    g_autofree char *stage = g_strdelimit(g_strdup(slash ? slash + 1 : cause->scope), "_", ' ');
    g_string_append_printf(telling->prose, "the stage “%s” takes ", stage);
    add_time(telling, cause, "more");
}

static Extent rises(const Telling *telling, const Cause *like) {
    Extent extent = {0};
    for (guint i = 0; i < telling->leads->len; i++)
        extent_add(&extent, cause_rise(check_find_cause(lead_at(telling, i), like)));
    return extent;
}

static void tell_function(const Telling *telling, const Cause *cause) {
    prose_add_name(telling->prose, cause->scope);
    words_add_extent(g_string_append(telling->prose, " has "), rises(telling, cause), "points");
    g_string_append(telling->prose, " more of the stack samples");
}

static void tell_power(const Telling *telling, const Cause *cause) {
    prose_add_name(telling->prose, cause->scope);
    words_add_extent(g_string_append(telling->prose, " draws "), rises(telling, cause),
                     cause->unit);
    g_string_append(telling->prose, " more");
}

static void tell_memory(const Telling *telling, const Cause *cause) {
    gboolean is_same = g_str_equal(cause->scope, lead_at(telling, 0)->scope) && *cause->scope &&
                       !g_str_equal(cause->scope, "all");
    g_string_append(telling->prose, is_same ? "its " : "");
    words_add_subject(telling->prose, cause->metric, is_same ? "" : cause->scope, "");
    words_add_extent(g_string_append(telling->prose, " up by "), rises(telling, cause),
                     cause->unit);
}

static void tell_throttling(const Telling *telling, const Cause *like) {
    Extent now = {0};
    Extent before = {0};
    for (guint i = 0; i < telling->leads->len; i++) {
        const Cause *cause = check_find_cause(lead_at(telling, i), like);
        extent_add(&now, cause->value);
        extent_add(&before, cause->baseline);
    }
    prose_add_name(telling->prose, like->scope);
    words_add_extent(g_string_append(telling->prose, " is throttled "), now, like->unit);
    words_add_extent(g_string_append(telling->prose, " of the time, up from "), before, like->unit);
}

static void tell_supply(const Telling *telling, const Cause *cause) {
    g_string_append(telling->prose, cause_rise(cause) > 0 ? "outside power was plugged in"
                                                          : "outside power was unplugged");
}

static void tell_label(const Telling *telling, const Cause *cause) {
    prose_add_name(g_string_append(telling->prose, "the label "), cause->scope);
    if (*cause->label_to)
        prose_add_name(g_string_append(telling->prose, " changed to "), cause->label_to);
    else
        g_string_append(telling->prose, " went away");
}

static void tell_level(const Telling *telling, const Cause *like) {
    Movement movement = {0};
    for (guint i = 0; i < telling->leads->len; i++) {
        const Cause *cause = check_find_cause(lead_at(telling, i), like);
        movement_add(&movement, cause->value, cause->baseline);
    }
    words_add_subject(telling->prose, like->metric, like->scope, "");
    words_add_movement(g_string_append_c(telling->prose, ' '), &movement, like->unit);
}

static void tell(const Telling *telling, const Cause *cause) {
    static const struct {
        const char *metric;
        void (*tell)(const Telling *, const Cause *);
    } tellers[] = {
        {"thread_load.time", tell_thread},
        {"app_load.time", tell_process},
        {"timer.self", tell_timer},
        {"wait.time", tell_wait},
        {"startup.wait", tell_wait},
        {"startup.stage", tell_stage},
        {"samples.self", tell_function},
        {"power.subsystem", tell_power},
        {"memory.anon", tell_memory},
        {"memory.swap", tell_memory},
        {"memory.gpu", tell_memory},
        {"power.on_usb", tell_supply},
        {"label", tell_label},
        {"cpu_freq.capped", tell_throttling},
    };
    guint i = 0;
    while (i < G_N_ELEMENTS(tellers) && !g_str_equal(tellers[i].metric, cause->metric))
        i++;
    (i < G_N_ELEMENTS(tellers) ? tellers[i].tell : tell_level)(telling, cause);
}

static gboolean explains_all(const Telling *telling, const Cause *like) {
    for (guint i = 0; i < telling->leads->len; i++)
        if (!cause_explains(check_find_cause(lead_at(telling, i), like), lead_at(telling, i)))
            return FALSE;
    return TRUE;
}

static const Cause *shared_circumstance(const Telling *telling, const Cause *told) {
    const GArray *causes = lead_at(telling, 0)->causes;
    for (guint i = 0; i < causes->len; i++) {
        const Cause *cause = &g_array_index(causes, Cause, i);
        if (cause != told && cause_is_circumstance(cause) && all_have(telling, cause))
            return cause;
    }
    return NULL;
}

/* The one phase in which the check's own metric moved the same way, or NULL. */
static const char *only_phase(const Check *check) {
    const char *phase = NULL;
    for (guint i = 0; i < check->causes->len; i++) {
        const Cause *cause = &g_array_index(check->causes, Cause, i);
        if (!*cause->phase || g_str_equal(cause->phase, check->phase) ||
            !g_str_equal(cause->metric, check->metric) ||
            (cause_rise(cause) > 0) != (check->value > check->baseline))
            continue;
        if (phase)
            return NULL;
        phase = cause->phase;
    }
    return phase;
}

static void add_phase(const Telling *telling) {
    const char *phase = only_phase(lead_at(telling, 0));
    for (guint i = 1; phase && i < telling->leads->len; i++)
        phase = g_strcmp0(only_phase(lead_at(telling, i)), phase) == 0 ? phase : NULL;
    if (phase)
        prose_add_name(g_string_append(telling->prose, "; it shows during "), phase);
}

void cause_words_add(GString *prose, const Story *story, const JobResult *job) {
    const Check *lead = story_lead(story);
    g_autoptr(RunResult) run = story->cause ? check_load_run(job, lead) : NULL;
    const Telling telling = {prose, story_leads(story), run};
    const Cause *cause = check_telling_cause(lead);
    if (story->cause && !all_have(&telling, cause))
        cause = all_have(&telling, story->cause) ? check_find_cause(lead, story->cause) : NULL;
    gboolean explains = cause && explains_all(&telling, cause);
    if (cause) {
        g_string_append(prose, explains ? ": " : "; meanwhile ");
        tell(&telling, cause);
    }
    const Cause *circumstance = shared_circumstance(&telling, cause);
    if (circumstance) {
        g_string_append(prose, cause && !explains ? ", and " : "; meanwhile ");
        tell(&telling, circumstance);
    }
    add_phase(&telling);
}
