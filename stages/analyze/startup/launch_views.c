#include "stages/analyze/startup/launch_views.h"

#include <math.h>

#include "base/order.h"
#include "stages/analyze/ranking_chart.h"
#include "stages/analyze/startup/launch.h"
#include "stages/analyze/time/span.h"
#include "stages/analyze/waits/path_chart.h"
#include "stages/analyze/waits/path_sum.h"
#include "stages/analyze/waits/subject.h"

enum { MOST_TIMELINES = 3, MOST_PATH_ROWS = 8, MOST_EXPLAINED = 200 };

typedef struct {
    const Launch *launch;
    guint number; /* from 1 */
    char *title;
    gboolean is_app;
    char *sentence; /* NULL for one that is not explained */
} Listed;

static void listed_clear(gpointer data) {
    g_free(((Listed *)data)->title);
    g_free(((Listed *)data)->sentence);
}

static GArray *list_launches(const Analysis *analysis, const GPtrArray *launches) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Listed));
    g_array_set_clear_func(list, listed_clear);
    for (guint i = 0; i < launches->len; i++) {
        const Launch *launch = launches->pdata[i];
        gboolean has_type = launch->type != LAUNCH_UNKNOWN;
        Listed listed = {launch, i + 1,
                         g_strdup_printf("launch %u of %s%s%s", i + 1, launch->package,
                                         has_type ? ", " : "",
                                         has_type ? launch_type_name(launch->type) : ""),
                         analysis_is_app(analysis, launch->package)};
        g_array_append_val(list, listed);
    }
    return list;
}

static int app_and_longest_first(gconstpointer a, gconstpointer b) {
    const Listed *first = *(Listed *const *)a;
    const Listed *second = *(Listed *const *)b;
    int order = ORDER(second->is_app, first->is_app);
    return order
               ? order
               : ORDER(interval_length(second->launch->time), interval_length(first->launch->time));
}

static void add_timeline(Analysis *analysis, const Listed *listed, const GArray *path) {
    const Launch *launch = listed->launch;
    g_autofree char *name = g_strdup_printf("startup_%u", listed->number);
    g_autofree char *title = g_strdup(listed->title);
    *title = g_ascii_toupper(*title);
    Chart *chart = path_chart(analysis, launch->source, path, name, title);
    if (!chart)
        return;
    chart_set_note(chart, "%s", listed->sentence);
    if (!isnan(launch->first_display_ns))
        path_chart_mark(chart, path, launch->time.start_ns + (gint64)launch->first_display_ns,
                        "first frame");
    analysis_add_chart(analysis, chart);
}

static void add_path_rows(Table *table, const Listed *listed, const PathSum *sum) {
    g_autoptr(GArray) shares = path_sum_shares(sum);
    gint64 rest_ns = path_sum_ns(sum);
    for (guint i = 0; i < MIN(shares->len, MOST_PATH_ROWS + 1); i++) {
        const PathShare *share = &g_array_index(shares, PathShare, i);
        gboolean is_rest = i == MOST_PATH_ROWS;
        g_autofree char *words = is_rest ? g_strdup("other") : path_share_words(share);
        table_put_int(table, listed->number);
        table_put_real(table, (double)(is_rest ? rest_ns : share->ns) / NS_PER_MS);
        table_put_text(table, words);
        rest_ns -= share->ns;
    }
}

/* Until a cold start has made the main thread, that counts as waiting for its maker. */
static GArray *path_of(Waits *waits, const Launch *launch) {
    Interval time = launch->time;
    gint64 known_ns = time.end_ns;
    StateSpell spell = waits_state(waits, launch->main_thread, time.start_ns, &known_ns);
    gboolean was_woken = spell.next.entry == ENTERED_BY_WAKEUP && spell.next.waker > THREAD_IDLE;
    ThreadId before = was_woken ? spell.next.waker : launch->starter;
    if (spell.change.state != THREAD_STATE_UNKNOWN || spell.change.entry == ENTERED_BY_LOSS ||
        before <= THREAD_IDLE)
        return critical_path(waits, launch->main_thread, time);
    GArray *path = critical_path(waits, before, (Interval){time.start_ns, known_ns});
    for (guint i = 0; i < path->len; i++) {
        PathSegment *segment = &g_array_index(path, PathSegment, i);
        segment->depth++;
        segment->awaited = segment->waiter;
        segment->waiter = waits_label(waits, launch->main_thread);
        segment->reason = waits_text(waits, launch->type == LAUNCH_COLD ? "process start" : "");
    }
    g_autoptr(GArray) rest =
        critical_path(waits, launch->main_thread, (Interval){known_ns, time.end_ns});
    return g_array_append_vals(path, rest->data, rest->len);
}

/* The kernel cuts a main thread's name to something like "om.example.game". */
static PathSum *sum_of(const GArray *path, const char *label) {
    static const char main_label[] = "the main thread";
    g_autoptr(GArray) renamed = g_array_copy((GArray *)path);
    for (guint i = 0; i < renamed->len; i++) {
        PathSegment *segment = &g_array_index(renamed, PathSegment, i);
        segment->waiter = main_label;
        segment->label = segment->label == label ? main_label : segment->label;
    }
    PathSum *sum = path_sum_new();
    path_sum_add(sum, renamed);
    return sum;
}

static const char *why_unexplained(Analysis *analysis, const Launch *launch) {
    if (!launch->finished)
        return "It had not finished when the recording ended.";
    if (launch->main_thread == THREAD_UNKNOWN)
        return "For its stages and path, record the app's atrace sections.";
    return waits_get(analysis, launch->source) ? NULL : "For its path, " WAITS_ADVICE ".";
}

/* Gives the launches their sentences, subjects, timelines and rows of `paths`. */
static void explain(Analysis *analysis, GArray *list, Table *paths) {
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    for (guint i = 0; i < list->len; i++) {
        Listed *listed = &g_array_index(list, Listed, i);
        listed->sentence = g_strdup(why_unexplained(analysis, listed->launch));
        if (!listed->sentence)
            g_ptr_array_add(ranked, listed);
    }
    g_ptr_array_sort(ranked, app_and_longest_first);
    for (guint rank = 0; rank < MIN(ranked->len, MOST_EXPLAINED); rank++) {
        Listed *listed = ranked->pdata[rank];
        const Launch *launch = listed->launch;
        Waits *waits = waits_get(analysis, launch->source);
        g_autoptr(GArray) path = path_of(waits, launch);
        g_autoptr(PathSum) sum = sum_of(path, waits_label(waits, launch->main_thread));
        listed->sentence = path_sentence(sum);
        analysis_add_subject(analysis, launch->source, listed->title, path, listed->sentence);
        add_path_rows(paths, listed, sum);
        if (rank < MOST_TIMELINES)
            add_timeline(analysis, listed, path);
    }
}

static void add_launch_rows(Analysis *analysis, Table *table, const GArray *list) {
    for (guint i = 0; i < list->len; i++) {
        const Listed *listed = &g_array_index(list, Listed, i);
        const Launch *launch = listed->launch;
        table_put_int(table, listed->number);
        table_put_text(table, launch->package);
        table_put_text(table, launch_type_name(launch->type));
        table_put_real(
            table, span_seconds(analysis_span(analysis, launch->source), launch->time.start_ns));
        table_put_real(table,
                       launch->finished ? (double)interval_length(launch->time) / NS_PER_MS : NAN);
        table_put_real(table, launch->first_display_ns / NS_PER_MS);
        table_put_real(table, launch->full_display_ns / NS_PER_MS);
        table_put_text(table, listed->sentence);
    }
}

static void add_stages(Analysis *analysis, const GArray *list) {
    static const char *const titles[LAUNCH_STAGES] = {
        "System",      "Process start", "Application bind", "Activity start", "Activity resume",
        "First frame", "other"};
    g_autoptr(Table) table =
        analysis_new_table(analysis, "stages", "Stages of each launch", TABLE_RANKED);
    Chart *chart = ranking_chart_new("startup", "Stages of each launch", "Time", "ms", list->len);
    chart->kind = CHART_STACKED_BARS;
    table_add_column(table, "launch", COLUMN_INT, "");
    for (int stage = 0; stage < LAUNCH_STAGES; stage++) {
        table_add_column(table, launch_stage_name(stage), COLUMN_REAL, "ms");
        chart_new_series(chart, titles[stage], SERIES_LINE);
    }
    for (guint i = 0; i < list->len; i++) {
        const Listed *listed = &g_array_index(list, Listed, i);
        if (listed->launch->main_thread == THREAD_UNKNOWN)
            continue;
        double bars_ms[LAUNCH_STAGES];
        table_put_int(table, listed->number);
        for (int stage = 0; stage < LAUNCH_STAGES; stage++) {
            double time_ms = (double)listed->launch->stages_ns[stage] / NS_PER_MS;
            table_put_real(table, time_ms);
            bars_ms[stage] = time_ms > 0 ? time_ms : NAN;
        }
        ranking_chart_add(chart, listed->title, bars_ms);
    }
    analysis_add_chart(analysis, chart);
}

void launch_views_add(Analysis *analysis, const GPtrArray *launches) {
    static const Column columns[] = {
        {"launch", COLUMN_INT},      {"package", COLUMN_TEXT},    {"type", COLUMN_TEXT},
        {"start", COLUMN_REAL, "s"}, {"time", COLUMN_REAL, "ms"}, {"ttid", COLUMN_REAL, "ms"},
        {"ttfd", COLUMN_REAL, "ms"}, {"why", COLUMN_TEXT},        {0}};
    static const Column path_columns[] = {
        {"launch", COLUMN_INT}, {"time", COLUMN_REAL, "ms"}, {"what", COLUMN_TEXT}, {0}};
    g_autoptr(GArray) list = list_launches(analysis, launches);
    g_autoptr(Table) table = analysis_new_table(analysis, NULL, "Launches", TABLE_RANKED);
    table_add_columns(table, columns);
    table_create(table); /* so that it comes before the others */
    add_stages(analysis, list);
    g_autoptr(Table) paths =
        analysis_new_table(analysis, "path", "Critical path of each launch", TABLE_RANKED);
    table_add_columns(paths, path_columns);
    explain(analysis, list, paths);
    add_launch_rows(analysis, table, list);
}
