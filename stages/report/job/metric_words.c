#include "stages/report/job/metric_words.h"

#include <math.h>

#include "stages/report/text/printable.h"
#include "stages/report/text/prose.h"
#include "stages/store/results/metric_title.h"
#include "stages/store/results/run_phase.h"

void extent_add(Extent *extent, double value) {
    gboolean restarts = !extent->count++ || isnan(value);
    extent->low = restarts || value < extent->low ? value : extent->low;
    extent->high = restarts || value > extent->high ? value : extent->high;
}

void movement_add(Movement *movement, double value, double baseline) {
    movement->rose = value > baseline;
    extent_add(&movement->amount, fabs(value - baseline));
    extent_add(&movement->percent, baseline > 0 ? 100 * fabs(value - baseline) / baseline : NAN);
}

/* By the last word before any that starts a complement: "Janks in ten minutes", "Time in janks". */
static gboolean is_plural(const char *thing) {
    static const char *const joiners[] = {"a",    "after", "an", "at",   "by", "for", "in",
                                          "kept", "of",    "on", "past", "to", NULL};
    g_auto(GStrv) words = g_strsplit(thing, " ", -1);
    char **head = words;
    while (head[1] && !g_strv_contains(joiners, head[1]))
        head++;
    return g_str_has_suffix(*head, "s");
}

/* "CPU load, mean" is "mean CPU load". Returns whether that is a plural. */
static gboolean add_title(GString *prose, const char *metric) {
    g_autofree char *thing = metric_title(metric, NULL);
    if (g_str_has_suffix(metric, thing)) {
        prose_add_name(prose, thing);
        return FALSE;
    }
    char *comma = strstr(thing, ", ");
    const char *figure = comma ? comma + 2 : "";
    if (comma)
        *comma = '\0';
    if (g_ascii_islower(thing[1]))
        thing[0] = g_ascii_tolower(thing[0]);
    if (!*figure)
        g_string_append(prose, thing);
    else if (g_ascii_isdigit(figure[1]))
        g_string_append_printf(prose, "%s at %s", thing, figure);
    else if (strchr(figure, ' '))
        g_string_append_printf(prose, "%s of the %s", thing, figure);
    else
        g_string_append_printf(prose, "%s %s", figure, thing);
    return is_plural(thing);
}

void words_add_subject(GString *prose, const char *metric, const char *scope, const char *phase) {
    gboolean plural = add_title(prose, metric);
    g_autofree char *bare = metric_title(metric, NULL);
    g_autofree char *whole = metric_title(metric, scope);
    if (strlen(whole) > strlen(bare))
        prose_add_name(g_string_append(prose, " of "), whole + strlen(bare) + strlen(": "));
    if (*phase)
        prose_add_name(
            g_string_append(prose, g_str_equal(metric, PHASE_LENGTH_METRIC) ? " of " : " during "),
            phase);
    g_string_append(prose, plural ? " are" : " is");
}

void words_add_extent(GString *prose, Extent extent, const char *unit) {
    prose_add_range(prose, value_for_people(round_to_digits(extent.low, 2), unit),
                    value_for_people(round_to_digits(extent.high, 2), unit));
}

void words_add_movement(GString *prose, const Movement *movement, const char *unit) {
    const double most_percent = 500; /* beyond which the baseline was next to nothing */
    g_string_append(prose, movement->rose ? "up " : "down ");
    if (g_str_equal(unit, "%"))
        words_add_extent(prose, movement->amount, "points");
    else if (movement->percent.high <= most_percent && !g_str_equal(unit, "°C"))
        words_add_extent(prose, movement->percent, "%");
    else
        words_add_extent(g_string_append(prose, "by "), movement->amount, unit);
}
