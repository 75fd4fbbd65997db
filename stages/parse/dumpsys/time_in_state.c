/* cpufreq's stats/time_in_state: ticks at each frequency since boot. The file does not name its
 * CPU, so that comes from a path before or above the lines, else from the file's own. */
#include "base/order.h"
#include "stages/parse/dumpsys/fields.h"
#include "stages/parse/dumpsys/log.h"
#include "stages/store/model/device_reports.h"

enum { LOWEST_KHZ = 50000, HIGHEST_KHZ = 10000000, NO_CPU = -1, SAME_INSTANT_TICKS = 10 };

typedef struct {
    gint64 freq_khz;
    gint64 ticks;
} Step;

/* Snapshots are ordered by their totals, as names such as "after" and "before" do not sort. */
typedef struct {
    GArray *first; /* Step */
    GArray *last;
} Domain;

typedef struct {
    GArray *steps; /* Step: the snapshot being read, or NULL */
    int cpu;
    GTree *domains; /* name -> Domain * */
} TimeInState;

/* Also as grep prints it, after the file's path. */
static gboolean read_step(Text line, Step *step) {
    const char *path = text_find(line, TEXT("time_in_state:"));
    if (path)
        line = text_between(path + strlen("time_in_state:"), text_end(line));
    Text fields[2];
    return line.size && g_ascii_isdigit(*line.at) && fields_split(line, fields, 2) == 2 &&
           text_to_int(fields[0], &step->freq_khz) && text_to_int(fields[1], &step->ticks) &&
           step->freq_khz >= LOWEST_KHZ && step->freq_khz <= HIGHEST_KHZ && step->ticks >= 0 &&
           step->ticks <= G_MAXINT64 / HIGHEST_KHZ;
}

static gboolean opens(Text line) {
    Step step;
    return read_step(line, &step);
}

/* The N of the last "cpuN" or "policyN". */
static int cpu_in(Text text) {
    int cpu = NO_CPU;
    for (; text.size; text = text_after(text, 1)) {
        Text rest = text;
        gint64 number = 0;
        if ((text_take(&rest, TEXT("cpu")) || text_take(&rest, TEXT("policy"))) &&
            text_take_int(&rest, &number) && number >= 0 && number < MAX_CPUS)
            cpu = (int)number;
    }
    return cpu;
}

static gint64 total_ticks(const GArray *steps) {
    gint64 ticks = 0;
    for (guint i = 0; i < steps->len; i++)
        ticks += g_array_index(steps, Step, i).ticks;
    return ticks;
}

static void domain_free(gpointer data) {
    g_array_unref(((Domain *)data)->first);
    g_array_unref(((Domain *)data)->last);
    g_free(data);
}

static void end(G_GNUC_UNUSED DumpLog *log, gpointer data) {
    TimeInState *state = data;
    g_autoptr(GArray) steps = g_steal_pointer(&state->steps);
    if (!steps)
        return;
    g_array_sort(steps, order_leading_int64);
    int top_mhz = (int)(g_array_index(steps, Step, steps->len - 1).freq_khz + 500) / 1000;
    g_autofree char *name = state->cpu == NO_CPU ? g_strdup_printf("max%dMHz", top_mhz)
                                                 : g_strdup_printf("cpu%d", state->cpu);
    if (!state->domains)
        state->domains = g_tree_new_full(order_keys_naturally, NULL, g_free, domain_free);
    Domain *domain = g_tree_lookup(state->domains, name);
    if (!domain) {
        domain = g_new(Domain, 1);
        *domain = (Domain){g_array_ref(steps), g_array_ref(steps)};
        g_tree_insert(state->domains, g_steal_pointer(&name), domain);
        return;
    }
    gboolean earlier = total_ticks(steps) < total_ticks(domain->first);
    if (earlier || total_ticks(steps) > total_ticks(domain->last)) {
        GArray **kept = earlier ? &domain->first : &domain->last;
        g_array_unref(*kept);
        *kept = g_steal_pointer(&steps);
    }
}

/* Frequencies rise or fall throughout a snapshot. */
static gboolean continues(const GArray *steps, const Step *step) {
    const Step *last = &g_array_index(steps, Step, steps->len - 1);
    int direction = order_leading_int64(step, last);
    return direction &&
           (steps->len == 1 || (direction > 0) == (order_leading_int64(last, last - 1) > 0));
}

static gboolean read_line(DumpLog *log, gpointer data, Text line) {
    TimeInState *state = data;
    Step step;
    if (!read_step(line, &step)) {
        if (g_ascii_isdigit(*line.at))
            dump_log_damage(log, "lines that are not a frequency and a count");
        else
            end(log, state);
        return FALSE;
    }
    if (state->steps && !continues(state->steps, &step))
        end(log, state);
    if (!state->steps) {
        state->steps = g_array_new(FALSE, FALSE, sizeof(Step));
        const char *places[] = {log->caption->str, log->subject, log->source->path};
        state->cpu = cpu_in(line);
        for (guint i = 0; state->cpu == NO_CPU && i < G_N_ELEMENTS(places); i++)
            state->cpu = places[i] ? cpu_in(text_of(places[i])) : NO_CPU;
    }
    g_array_append_val(state->steps, step);
    return step.ticks > 0;
}

static gboolean grew(const Domain *domain) {
    gboolean same_steps = domain->first->len == domain->last->len;
    for (guint i = 0; same_steps && i < domain->first->len; i++) {
        const Step *first = &g_array_index(domain->first, Step, i);
        const Step *last = &g_array_index(domain->last, Step, i);
        same_steps = first->freq_khz == last->freq_khz && first->ticks <= last->ticks;
    }
    return same_steps;
}

static gboolean write_domain(gpointer name, gpointer value, gpointer source) {
    const Domain *domain = value;
    if (!grew(domain)) {
        source_add_issue(
            (Source *)source, ISSUE_CORRUPT,
            "the time_in_state snapshots of %s are left out, as steps differ or counts "
            "fall: the device restarted, or they are of different CPUs; put cpuN in "
            "each file's name or on a line above it",
            (const char *)name);
        return FALSE;
    }
    /* The CPUs of a cluster share one table, so reading each gives copies of one snapshot. */
    gboolean since_boot =
        total_ticks(domain->last) - total_ticks(domain->first) < SAME_INSTANT_TICKS;
    for (guint i = 0; i < domain->last->len; i++) {
        const Step *last = &g_array_index(domain->last, Step, i);
        gint64 before = since_boot ? 0 : g_array_index(domain->first, Step, i).ticks;
        source_add_frequency_time(source, name, since_boot, last->freq_khz, last->ticks - before);
    }
    return FALSE;
}

static void finish(DumpLog *log, gpointer data) {
    const TimeInState *state = data;
    if (state->domains)
        g_tree_foreach(state->domains, write_domain, log->source);
}

static void clear(gpointer state) {
    g_clear_pointer(&((TimeInState *)state)->domains, g_tree_unref);
}

const DumpKind time_in_state_dump = {
    .opens = opens,
    .read = read_line,
    .end = end,
    .finish = finish,
    .state_size = sizeof(TimeInState),
    .clear_state = clear,
    .why_empty = "time_in_state holds only zeros: the kernel keeps no cpufreq statistics",
};
