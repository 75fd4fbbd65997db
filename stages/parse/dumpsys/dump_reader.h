/* Hands the lines of a source to the kind of dump that they belong to. */
#pragma once

#include "stages/parse/dumpsys/log.h"

enum { GFXINFO, LATENCY, MEMINFO, CPUINFO, BATTERY, THERMAL, TIME_IN_STATE, TIMESTATS, KINDS };
enum { NO_DUMP = KINDS };

extern const DumpKind *const dump_kinds[KINDS];

typedef struct {
    DumpLog log;
    gpointer states[KINDS];

    /* Of the file being read. */
    int current; /* a kind, or NO_DUMP */
    gboolean opened[KINDS];
    gboolean had_data[KINDS];
} DumpReader;

/* The next line that is not empty, and in `text` the same without its padding. */
gboolean dump_next_line(Input *input, Line *line, Text *text);
/* The name in "DUMP OF SERVICE [PRIORITY] name:", as plain `dumpsys` prints it; else empty. */
Text dump_service_heading(Text line);

/* The source's reader, ready for another file. */
DumpReader *dump_reader_begin_file(Source *source);
/* Ends the current dump, and starts one of that kind unless it is NO_DUMP. */
void dump_reader_switch(DumpReader *reader, int kind);
void dump_reader_read(DumpReader *reader, Text line);
/* Adds an issue for each kind whose dumps held nothing, with the device's `error` unless that is
 * NULL. Returns whether it added any. */
gboolean dump_reader_report_empty(const DumpReader *reader, const char *error);
gboolean dump_reader_opened_any(const DumpReader *reader);
/* For Format.finish. */
void dump_reader_finish(Source *source);
