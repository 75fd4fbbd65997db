#include "stages/analyze/energy/power_chart.h"

#include "stages/analyze/energy/battery.h"
#include "stages/analyze/energy/rails.h"
#include "stages/analyze/time/time_chart.h"

typedef struct {
    RailWalk walk;
    RailStep step;
} Member;

static gboolean is_member(const Rails *rails, const EnergyUse *rail, const EnergyUse *sum) {
    if (isnan(rail->power_mw))
        return FALSE;
    if (sum->track)
        return sum->track == rail->track;
    return sum == &rails->all || g_str_equal(rail_subsystem(rails->source, rail->track), sum->name);
}

/* The members' power from `now_ns` until the first of them is read again. FALSE at the end. */
static gboolean next_power(GArray *members, gint64 now_ns, Interval *time, double *power_mw) {
    *time = (Interval){now_ns, TIME_LIMIT_NS};
    double sum_mw = 0;
    gint64 shortest_ns = TIME_LIMIT_NS;
    for (guint i = 0; i < members->len; i++) {
        Member *member = &g_array_index(members, Member, i);
        while (member->step.time.end_ns <= now_ns)
            if (!rail_walk_next(&member->walk, &member->step))
                return FALSE;
        Interval step = member->step.time;
        gboolean begun = step.start_ns <= now_ns;
        time->end_ns = MIN(time->end_ns, begun ? step.end_ns : step.start_ns);
        shortest_ns = MIN(shortest_ns, interval_length(step));
        sum_mw += begun ? member->step.energy_mj * NS_PER_S / (double)interval_length(step) : NAN;
    }
    /* Meters are read one after another, and in between, the sum mixes two polls. */
    if (isnan(*power_mw) || interval_length(*time) > shortest_ns / 10)
        *power_mw = sum_mw;
    return members->len > 0;
}

static void plot_use(Chart *chart, const Rails *rails, const EnergyUse *use) {
    const Span *span = rails->span;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(Member));
    for (guint i = 0; i < rails->rails->len; i++) {
        const EnergyUse *rail = &g_array_index(rails->rails, EnergyUse, i);
        if (is_member(rails, rail, use))
            g_array_append_vals(members,
                                &(Member){rail_walk(rail->track, span->whole), {INTERVAL_NONE}}, 1);
    }
    StepPlot plot = step_plot_start(chart, use == &rails->all ? "all rails" : use->name, span);
    for (guint i = 0; i < span->kept->len; i++) {
        Interval kept = interval_overlap(g_array_index(span->kept, Interval, i), span->whole);
        Interval time = {.end_ns = kept.start_ns};
        double power_mw = NAN;
        while (time.end_ns < kept.end_ns && next_power(members, time.end_ns, &time, &power_mw))
            step_plot_add(&plot, interval_overlap(time, kept), power_mw);
    }
    step_plot_finish(&plot);
    for (guint i = 0; i < members->len; i++)
        rail_walk_clear(&g_array_index(members, Member, i).walk);
}

static gboolean is_named(char **patterns, const char *name) {
    while (*patterns && !g_pattern_match_simple(*patterns, name))
        patterns++;
    return *patterns != NULL;
}

static void plot_rails(Chart *chart, const Rails *rails, char **patterns) {
    enum { SUBSYSTEMS_SHOWN = 4 };
    time_chart_include(chart, rails->span);
    if (!*patterns || g_strv_contains((const char *const *)patterns, "all"))
        plot_use(chart, rails, &rails->all);
    for (guint i = 0; i < rails->subsystems->len; i++) {
        const EnergyUse *subsystem = &g_array_index(rails->subsystems, EnergyUse, i);
        if (*patterns ? g_strv_contains((const char *const *)patterns, subsystem->name)
                      : i < SUBSYSTEMS_SHOWN && rails->subsystems->len > 1)
            plot_use(chart, rails, subsystem);
    }
    for (guint i = 0; i < rails->rails->len; i++) {
        const EnergyUse *rail = &g_array_index(rails->rails, EnergyUse, i);
        if (is_named(patterns, rail->name) &&
            rail->name != rail_subsystem(rails->source, rail->track))
            plot_use(chart, rails, rail);
    }
    if (!*patterns && rails->subsystems->len > SUBSYSTEMS_SHOWN)
        chart_set_note(chart, "With the largest %d of %u subsystems", SUBSYSTEMS_SHOWN,
                       rails->subsystems->len);
}

Chart *power_chart(Analysis *analysis, char **patterns) {
    const Rails *rails = rails_get(analysis);
    const Battery *battery = battery_get(analysis);
    if (!rails && !battery)
        return NULL;
    const Source *source = rails ? rails->source : battery->source;
    Chart *chart =
        time_chart_new("energy", "Power", analysis_span(analysis, source), "Power", "mW");
    chart->y[0].min = 0;
    if (rails)
        plot_rails(chart, rails, patterns);
    if (battery && sources_share_clock(source, battery->source) &&
        (!*patterns || is_named(patterns, "battery")))
        battery_drain(analysis, battery, chart);
    if (battery && battery->on_usb)
        chart_extend_note(chart, "The phone was on USB");
    return chart;
}
