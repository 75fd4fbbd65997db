#include "stages/analyze/time/windows.h"

gint64 analysis_chart_window_ns(const Analysis *analysis, const Span *span) {
    enum { ENOUGH_WINDOWS = 25 };
    static const int divisors[] = {2, 5, 10};
    gint64 decade_ns = analysis_window_ns(analysis);
    gint64 window_ns = decade_ns;
    for (guint i = 0; !analysis->options->window_ns && window_ns > NS_PER_US &&
                      interval_length(span->whole) / window_ns < ENOUGH_WINDOWS;
         i = (i + 1) % G_N_ELEMENTS(divisors)) {
        window_ns = decade_ns / divisors[i];
        if (divisors[i] == 10)
            decade_ns = window_ns;
    }
    return window_ns;
}

static gint64 count_windows(gint64 length_ns, gint64 window_ns) {
    return (length_ns - 1) / window_ns + 1;
}

gboolean windows_fit(gint64 length_ns, gint64 window_ns, guint columns, GError **error) {
    gint64 limit = MIN(MAX_WINDOWS, MAX_WINDOW_CELLS / MAX(columns, 1));
    g_autofree char *window = window_describe(window_ns);
    return count_windows(length_ns, window_ns) <= limit ||
           FAIL(error, ERROR_UNSUPPORTED,
                "the capture spans %.0f s, which is more than the limit of %d windows of %s; raise "
                "`window`, or look for a wild timestamp",
                (double)length_ns / NS_PER_S, (int)limit, window);
}

GArray *windows_lay(const Span *span, gint64 window_ns, guint columns, GError **error) {
    gint64 length_ns = interval_length(span->whole);
    if (!windows_fit(length_ns, window_ns, columns, error))
        return NULL;
    gint64 count = count_windows(length_ns, window_ns);
    GArray *edges = g_array_sized_new(FALSE, FALSE, sizeof(gint64), count + 1);
    for (gint64 i = 0; i <= count; i++) {
        gint64 edge_ns = i < count ? span->whole.start_ns + i * window_ns : span->whole.end_ns;
        g_array_append_val(edges, edge_ns);
    }
    return edges;
}

char *window_describe(gint64 window_ns) {
    if (window_ns >= NS_PER_S)
        return g_strdup_printf("%.9g s", (double)window_ns / NS_PER_S);
    return g_strdup_printf("%.9g ms", (double)window_ns / NS_PER_MS);
}
