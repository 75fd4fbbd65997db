/* The stretch that a user names to `sppipe explain`. */
#pragma once

#include "stages/analyze/analysis.h"

#define ASKED_NO_TIME G_MININT64

/* At least one of the two names is given, and * is a wildcard in both. */
typedef struct {
    const char *slice;  /* its longest instance that the other fields allow */
    const char *thread; /* a name, "process/thread", a process for its main thread, or a tid */
    /* From the span's start; a `from_ns` beyond its end puts both on the capture's own clock. */
    gint64 from_ns;
    gint64 to_ns;
} AskedSubject;

/* Finds it among the app's threads, if there is an app, and adds it as subject.h does. */
gboolean analysis_add_asked_subject(Analysis *analysis, const AskedSubject *asked, GError **error);
