/* The two kinds of line that `perf script` and report_sample.py print. */
#pragma once

#include "base/text.h"

/* ADDRESS SYMBOL[+0xOFFSET] (LIBRARY) */
typedef struct {
    guint64 address;
    Text symbol;
    Text library;
    gboolean has_library;
} FrameLine;

gboolean frame_line_read(Text line, FrameLine *frame);

/* COMM [PID/]TID [[CPU]] [SECONDS:] [PERIOD] [EVENT:] REST, with a time or an event or both. */
typedef struct {
    Text comm;
    gint64 pid; /* -1 when absent */
    gint64 tid;
    gint32 cpu;
    gboolean has_time;
    gint64 ts_ns;
    gint64 period; /* 1 when absent */
    Text event;
    Text rest;
} SampleLine;

gboolean sample_line_read(Text line, SampleLine *sample);
