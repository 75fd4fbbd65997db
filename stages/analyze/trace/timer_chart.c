#include "stages/analyze/trace/timer_chart.h"

#include <math.h>

#include "base/order.h"
#include "base/short_names.h"
#include "stages/analyze/ranking_chart.h"

typedef struct {
    const char *name;
    double ms[2]; /* self, which can be NaN, and total */
} Bars;

static double own_ms(const Bars *bars) {
    return isnan(bars->ms[0]) ? fmax(bars->ms[1], -1) : bars->ms[0];
}

static int most_own_first(gconstpointer a, gconstpointer b) {
    return ORDER(own_ms(b), own_ms(a));
}

static gboolean is_named_as_wait(const char *name) {
    static const char *const words[] = {"wait", "sleep", "idle", "poll", "lookingforwork"};
    for (const char *at = name; *at; at++) {
        gboolean starts_word = at == name || !g_ascii_isalpha(at[-1]) || g_ascii_isupper(*at);
        for (guint i = 0; starts_word && i < G_N_ELEMENTS(words); i++)
            if (g_ascii_tolower(*at) == *words[i] &&
                !g_ascii_strncasecmp(at, words[i], strlen(words[i])))
                return TRUE;
    }
    return FALSE;
}

static Chart *chart_of(const char *name, const char *title, const char *label, GArray *all) {
    Chart *chart = ranking_chart_new(name, title, label, "ms", all->len);
    chart_new_series(chart, "Self", SERIES_LINE);
    chart_new_series(chart, "Total", SERIES_LINE);
    g_array_sort(all, most_own_first);
    for (guint i = 0; i < all->len; i++)
        ranking_chart_add(chart, g_array_index(all, Bars, i).name, g_array_index(all, Bars, i).ms);
    return chart;
}

/* NULL unless the scheduler tells. */
static Chart *by_cpu_time(const char *name, const TimerTally *tally) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Bars));
    for (guint i = 0; tally->knows_running && i < tally->by_name->len; i++) {
        const Timer *timer = tally->by_name->pdata[i];
        Bars bars = {timer->name,
                     {timer->self_running_ns / NS_PER_MS, timer->running_ns / NS_PER_MS}};
        if (timer->running_ns > 0)
            g_array_append_val(all, bars);
    }
    if (!all->len)
        return NULL;
    Chart *chart = chart_of(name, "Timers, by time on a CPU", "Time on a CPU", all);
    chart_extend_note(chart, "Waits do not count here; the table has each timer's whole time");
    return chart;
}

static Chart *by_name_and_time(const char *name, const TimerTally *tally) {
    enum { NAME_LETTERS = 50 };
    g_autoptr(GArray) work = g_array_new(FALSE, FALSE, sizeof(Bars));
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(Bars));
    for (guint i = 0; i < tally->by_name->len; i++) {
        const Timer *timer = tally->by_name->pdata[i];
        Bars bars = {timer->name, {timer->self_ns / NS_PER_MS, timer->total_ns / NS_PER_MS}};
        g_array_append_val(is_named_as_wait(timer->name) ? waits : work, bars);
    }
    Chart *chart = chart_of(name, "Timers, by self time", "Time", work->len ? work : waits);
    if (work->len && waits->len) {
        g_array_sort(waits, most_own_first);
        g_autofree char *longest = short_name(g_array_index(waits, Bars, 0).name, NAME_LETTERS);
        g_autofree char *note = g_strdup_printf(
            "Without %u whose names say that they wait, such as %s", waits->len, longest);
        chart_extend_note(chart, note);
    }
    return chart;
}

Chart *timer_chart(const char *name, const TimerTally *tally) {
    Chart *chart = by_cpu_time(name, tally);
    return chart ? chart : by_name_and_time(name, tally);
}
