#include "stages/analyze/pmu/ratios.h"

/* Each lists the names of one quantity, as event_parse() spells them, the best first. */
#define CYCLES "cycles|cpu-cycles|cpu-clk-unhalted.thread"
#define INSTRUCTIONS "instructions|inst-retired|inst-retired.any"
#define TASK_CLOCK "task-clock"

enum { MAX_TERMS = 5 };

/* An event's name, taken apart: [PMU/]NAME[/][:]MODIFIERS. */
typedef struct {
    const Tally *tally;
    char *pmu;
    char *name;      /* in lower case, with dashes, and without simpleperf's "raw-" */
    guint modifiers; /* a bit for each that changes what is counted */
} Event;

typedef struct {
    GArray *events; /* Event */
    GArray *ratios;
} Deriver;

/* Events that were counted in the same way, and their estimates. */
typedef struct {
    const Event *events[MAX_TERMS];
    guint count;
} Terms;

static Event event_parse(const Tally *tally) {
    static const char filters[] = "ukhIGH";
    Text rest = text_of(tally->event);
    gboolean has_pmu = strchr(tally->event, '/') != NULL;
    Text pmu = has_pmu ? text_take_until(&rest, '/') : TEXT("");
    Text name = text_take_until(&rest, has_pmu ? '/' : ':');
    if (has_pmu && memchr(name.at, ':', name.size)) {
        rest = name;
        name = text_take_until(&rest, ':');
    }
    if (strspn(rest.at, ":/ukhIGHpPSDWeb") < rest.size) /* a tracepoint */
        return (Event){tally, g_strdup(""), g_strdup("")};
    text_take(&name, TEXT("raw-"));
    Event event = {tally, g_strndup(pmu.at, pmu.size),
                   g_strdelimit(g_ascii_strdown(name.at, (gssize)name.size), "_", '-')};
    for (guint i = 0; filters[i]; i++)
        event.modifiers |= (memchr(rest.at, filters[i], rest.size) != NULL) << i;
    return event;
}

static void event_clear(gpointer data) {
    g_free(((Event *)data)->pmu);
    g_free(((Event *)data)->name);
}

static void ratio_clear(gpointer data) {
    g_free(((Ratio *)data)->scope);
    g_free(((Ratio *)data)->events);
}

static gboolean counted_alike(const Event *a, const Event *b) {
    return a->modifiers == b->modifiers && (!*a->pmu || !*b->pmu || g_str_equal(a->pmu, b->pmu));
}

static const Event *find(const Deriver *deriver, const char *names, const Event *like) {
    for (Text rest = text_of(names); rest.size;) {
        Text name = text_take_until(&rest, '|');
        for (guint i = 0; i < deriver->events->len; i++) {
            const Event *event = &g_array_index(deriver->events, Event, i);
            if (text_equal(name, text_of(event->name)) && counted_alike(event, like))
                return event;
        }
    }
    return NULL;
}

/* Finds an event for each of `names`. Of several sets, the one with the fewest modifiers wins. */
static gboolean find_terms(const Deriver *deriver, const char *const *names, Terms *best) {
    *best = (Terms){0};
    for (guint i = 0; i < deriver->events->len; i++) {
        const Event *like = &g_array_index(deriver->events, Event, i);
        if (like != find(deriver, names[0], like))
            continue;
        Terms terms = {0};
        while (names[terms.count] &&
               (terms.events[terms.count] = find(deriver, names[terms.count], like)))
            terms.count++;
        if (!names[terms.count] && (!best->count || like->modifiers < best->events[0]->modifiers))
            *best = terms;
    }
    return best->count > 0;
}
#define FIND_TERMS(deriver, terms, ...)                                                            \
    find_terms((deriver), (const char *const[]){__VA_ARGS__, NULL}, (terms))

/* The estimate, for as long as the first term was listed: a log can join runs of other events. */
static double term_on(const Terms *terms, guint index, int cpu) {
    const Tally *whole = terms->events[index]->tally;
    const Tally *tally = tally_on_cpu(whole, cpu);
    gint64 first_ns = terms->events[0]->tally->listed_ns;
    double stretch = first_ns && whole->listed_ns ? (double)first_ns / (double)whole->listed_ns : 1;
    return tally ? tally->estimate * stretch : NAN;
}

static double term(const Terms *terms, guint index) {
    return term_on(terms, index, ANY_CPU);
}

static void add(Deriver *deriver, const Terms *terms, const char *metric, const char *scope,
                double value) {
    if (!isfinite(value))
        return;
    GString *events = g_string_new(NULL);
    for (guint i = 0; i < terms->count; i++)
        g_string_append_printf(events, "%s%s", i ? " " : "", terms->events[i]->tally->event);
    Ratio ratio = {metric, g_strdup(scope), value, g_string_free(events, FALSE)};
    g_array_append_val(deriver->ratios, ratio);
}

static void derive_ipc(Deriver *deriver) {
    Terms terms;
    if (!FIND_TERMS(deriver, &terms, INSTRUCTIONS, CYCLES))
        return;
    for (int cpu = ANY_CPU; cpu < (int)terms.events[0]->tally->cpus->len; cpu++) {
        g_autofree char *scope = cpu == ANY_CPU ? g_strdup("") : g_strdup_printf("cpu%d", cpu);
        double ipc = term_on(&terms, 0, cpu) / term_on(&terms, 1, cpu);
        /* Cycles without one instruction mean that the event never got a counter. */
        if (ipc > 0 && isfinite(ipc)) {
            add(deriver, &terms, "pmu.ipc", scope, ipc);
            add(deriver, &terms, "pmu.cpi", scope, 1 / ipc);
        }
    }
}

static void derive_quotients(Deriver *deriver) {
    static const struct {
        const char *metric, *scope, *dividend, *divisor;
        double factor;
        gboolean never_zero; /* a dividend of 0 means that the core cannot count it */
    } quotients[] = {
        {"pmu.ghz", "", CYCLES, TASK_CLOCK, 1e-6, TRUE},
        {"pmu.mips", "", INSTRUCTIONS, TASK_CLOCK, 1e-3, TRUE},
        {"pmu.cache_miss_rate", "", "cache-misses", "cache-references", 100},
        {"pmu.branch_miss_rate", "", "branch-misses|br-mis-pred-retired",
         "branches|branch-instructions|br-retired", 100},
        {"pmu.stalled", "frontend", "stalled-cycles-frontend|idle-cycles-frontend|stall-frontend",
         CYCLES, 100, TRUE},
        {"pmu.stalled", "backend", "stalled-cycles-backend|idle-cycles-backend|stall-backend",
         CYCLES, 100, TRUE},
    };
    Terms terms;
    for (guint i = 0; i < G_N_ELEMENTS(quotients); i++)
        if (FIND_TERMS(deriver, &terms, quotients[i].dividend, quotients[i].divisor) &&
            (term(&terms, 0) > 0 || !quotients[i].never_zero))
            add(deriver, &terms, quotients[i].metric, quotients[i].scope,
                quotients[i].factor * term(&terms, 0) / term(&terms, 1));
    if (FIND_TERMS(deriver, &terms, TASK_CLOCK))
        add(deriver, &terms, "pmu.cpus_utilized", "",
            per_second(term(&terms, 0) / 1000, terms.events[0]->tally->listed_ns));
}

static void derive_mpki(Deriver *deriver) {
    for (guint i = 0; i < deriver->events->len; i++) {
        const Event *event = &g_array_index(deriver->events, Event, i);
        if (!strstr(event->name, "miss") && !strstr(event->name, "refill") &&
            !strstr(event->name, "mis-pred"))
            continue;
        Terms terms = {{event, find(deriver, INSTRUCTIONS, event)}, 2};
        if (terms.events[1])
            add(deriver, &terms, "pmu.mpki", event->tally->event,
                1000 * term(&terms, 0) / term(&terms, 1));
    }
}

typedef struct {
    double frontend, backend, bad_speculation, retiring;
} Slots;

/* Intel's level 1 before Ice Lake: the back end has what the other three leave. */
static Slots slots_by_remainder(double all, double issued, double retired, double fetch_bubbles,
                                double recovery_bubbles) {
    double wasted = issued - retired + recovery_bubbles;
    return (Slots){fetch_bubbles, all - fetch_bubbles - wasted - retired, wasted, retired};
}

static gboolean find_slots(const Deriver *deriver, Terms *t, Slots *slots) {
    enum { INTEL_WIDTH = 4 }; /* of every core that has these four events */
    if (FIND_TERMS(deriver, t, "topdown-fe-bound|topdown-fe-bound.all",
                   "topdown-be-bound|topdown-be-bound.all",
                   "topdown-bad-spec|topdown-bad-speculation.all",
                   "topdown-retiring|topdown-retiring.all"))
        *slots = (Slots){term(t, 0), term(t, 1), term(t, 2), term(t, 3)};
    else if (FIND_TERMS(deriver, t, "topdown-total-slots", "topdown-slots-issued",
                        "topdown-slots-retired", "topdown-fetch-bubbles",
                        "topdown-recovery-bubbles"))
        *slots = slots_by_remainder(term(t, 0), term(t, 1), term(t, 2), term(t, 3), term(t, 4));
    else if (FIND_TERMS(deriver, t, CYCLES, "uops-issued.any", "uops-retired.retire-slots",
                        "idq-uops-not-delivered.core", "int-misc.recovery-cycles"))
        *slots = slots_by_remainder(INTEL_WIDTH * term(t, 0), term(t, 1), term(t, 2), term(t, 3),
                                    INTEL_WIDTH * term(t, 4));
    /* Arm divides by cycles times the core's width, which the file does not give and which differs
     * between a phone's cores. A slot either stalls or issues, so those add up to the same. */
    else if (FIND_TERMS(deriver, t, "stall-slot-frontend", "stall-slot-backend", "op-spec",
                        "op-retired"))
        *slots = (Slots){term(t, 0), term(t, 1), term(t, 2) - term(t, 3), term(t, 3)};
    else
        return FALSE;
    return TRUE;
}

static void derive_topdown(Deriver *deriver) {
    Terms terms;
    Slots slots;
    if (!find_slots(deriver, &terms, &slots))
        return;
    /* Multiplexed counts can put a difference below zero. */
    slots.backend = fmax(slots.backend, 0);
    slots.bad_speculation = fmax(slots.bad_speculation, 0);
    double percent =
        100 / (slots.frontend + slots.backend + slots.bad_speculation + slots.retiring);
    add(deriver, &terms, "pmu.topdown", "frontend_bound", slots.frontend * percent);
    add(deriver, &terms, "pmu.topdown", "backend_bound", slots.backend * percent);
    add(deriver, &terms, "pmu.topdown", "bad_speculation", slots.bad_speculation * percent);
    add(deriver, &terms, "pmu.topdown", "retiring", slots.retiring * percent);
}

GArray *ratios_derive(const Tallies *tallies) {
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(Event));
    g_array_set_clear_func(events, event_clear);
    for (guint i = 0; i < tallies->events->len; i++) {
        const Tally *tally = tallies->events->pdata[i];
        if (!isnan(tally->estimate))
            g_array_append_vals(events, (Event[]){event_parse(tally)}, 1);
    }
    Deriver deriver = {events, g_array_new(FALSE, FALSE, sizeof(Ratio))};
    g_array_set_clear_func(deriver.ratios, ratio_clear);
    derive_ipc(&deriver);
    derive_quotients(&deriver);
    derive_mpki(&deriver);
    derive_topdown(&deriver);
    return deriver.ratios;
}
