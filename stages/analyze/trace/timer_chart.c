#include "stages/analyze/trace/timer_chart.h"

#include <math.h>

#include "base/order.h"
#include "base/short_names.h"
#include "base/top_list.h"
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

typedef struct {
    GArray *first; /* Bars: as many as are drawn */
    guint count;
} Ranking;

static Ranking ranking_start(void) {
    return (Ranking){g_array_new(FALSE, FALSE, sizeof(Bars))};
}

static void ranking_clear(Ranking *ranking) {
    g_array_unref(ranking->first);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ranking, ranking_clear)

static void ranking_add(Ranking *ranking, Bars bars) {
    top_list_offer(ranking->first, RANKING_BARS, &bars, most_own_first);
    ranking->count++;
}

static gboolean is_named_as_wait(const char *name) {
    static const char *const words[] = {"wait", "sleep", "idle", "poll", "lookingforwork"};
    for (const char *at = name; *at; at++) {
        gboolean starts_word = at == name || !g_ascii_isalpha(at[-1]) || g_ascii_isupper(*at);
        for (guint i = 0; starts_word && i < G_N_ELEMENTS(words); i++)
            if ((*at | ('a' - 'A')) == *words[i] &&
                !g_ascii_strncasecmp(at, words[i], strlen(words[i])))
                return TRUE;
    }
    return FALSE;
}

static Chart *chart_of(const char *name, const char *title, const char *label, Ranking ranking) {
    const GArray *all = ranking.first;
    Chart *chart = ranking_chart_new(name, title, label, "ms", ranking.count);
    chart_new_series(chart, "Self", SERIES_LINE);
    chart_new_series(chart, "Total", SERIES_LINE);
    for (guint i = 0; i < all->len; i++)
        ranking_chart_add(chart, g_array_index(all, Bars, i).name, g_array_index(all, Bars, i).ms);
    return chart;
}

/* NULL unless the scheduler tells. */
static Chart *by_cpu_time(const char *name, const TimerTally *tally) {
    g_auto(Ranking) all = ranking_start();
    for (guint i = 0; tally->knows_running && i < tally->by_name->len; i++) {
        const Timer *timer = timers_read_ahead(tally->by_name, i);
        Bars bars = {timer->name,
                     {timer->self_running_ns / NS_PER_MS, timer->running_ns / NS_PER_MS}};
        if (timer->running_ns > 0)
            ranking_add(&all, bars);
    }
    if (!all.count)
        return NULL;
    Chart *chart = chart_of(name, "Timers, by time on a CPU", "Time on a CPU", all);
    chart_extend_note(chart, "Waits do not count here; the table has each timer's whole time");
    return chart;
}

static Chart *by_name_and_time(const char *name, const TimerTally *tally) {
    enum { NAME_LETTERS = 50 };
    g_auto(Ranking) work = ranking_start();
    g_auto(Ranking) waits = ranking_start();
    for (guint i = 0; i < tally->by_name->len; i++) {
        const Timer *timer = timers_read_ahead(tally->by_name, i);
        Bars bars = {timer->name, {timer->self_ns / NS_PER_MS, timer->total_ns / NS_PER_MS}};
        ranking_add(is_named_as_wait(timer->name) ? &waits : &work, bars);
    }
    Chart *chart = chart_of(name, "Timers, by self time", "Time", work.count ? work : waits);
    if (work.count && waits.count) {
        g_autofree char *longest =
            short_name(g_array_index(waits.first, Bars, 0).name, NAME_LETTERS);
        g_autofree char *note = g_strdup_printf(
            "Without %u whose names say that they wait, such as %s", waits.count, longest);
        chart_extend_note(chart, note);
    }
    return chart;
}

Chart *timer_chart(const char *name, const TimerTally *tally) {
    Chart *chart = by_cpu_time(name, tally);
    return chart ? chart : by_name_and_time(name, tally);
}
