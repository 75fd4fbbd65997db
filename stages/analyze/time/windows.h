/* Equal stretches of time, laid from the start of a span. The last can be shorter. */
#pragma once

#include "stages/analyze/time/span.h"

enum { MAX_WINDOWS = 1000000, MAX_WINDOW_CELLS = 16000000 };

/* analysis_window_ns(), but for a short span when no window was configured: then a finer, round
 * one. */
gint64 analysis_chart_window_ns(const Analysis *analysis, const Span *span);

/* Refuses a time that has more windows than the limits allow, for `columns` values in each. */
gboolean windows_fit(gint64 length_ns, gint64 window_ns, guint columns, GError **error);
/* The gint64 edges, one more than the windows, if they fit. The span must have a length. */
GArray *windows_lay(const Span *span, gint64 window_ns, guint columns, GError **error);

/* "500 ms", "1 s". */
char *window_describe(gint64 window_ns);
