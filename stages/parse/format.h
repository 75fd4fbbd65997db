/* What every input format provides. formats.c lists them. */
#pragma once

#include "base/error.h"
#include "stages/parse/input/input.h"
#include "stages/parse/input/written_number.h"
#include "stages/store/model/source.h"

enum { PROBE_BYTES = 64 << 10 };

/* The surest answer wins, whatever the order of the table. */
typedef enum { PROBE_NO, PROBE_MAYBE, PROBE_LIKELY, PROBE_CERTAIN } Probe;

typedef enum {
    ROLE_RECORDING, /* whole in itself: several of one family in a folder are repeats */
    ROLE_PIECE,     /* such as a polled dump: all of one family in a run are joined */
    ROLE_COMPANION, /* explains the recordings of its family, and is read before each */
    ROLE_DUPLICATE, /* holds only what another file of the run does, so it is skipped */
} FormatRole;

typedef struct Format Format;
typedef struct LibraryIndex LibraryIndex;

/* Settings that only the user can know. */
typedef struct {
    gboolean simpleperf_interval_counts; /* it ran with --interval-only-values */
    gboolean art_frames;                 /* keep the frames of ART's interpreter in stacks */
    SourceClock trace_clock;      /* of ftrace text and trace.dat, unless the text names its own */
    gint64 profiler_interval_ns;  /* between the rows of sdpcli's CSV; 0 when it is not known */
    DecimalMark decimal_mark;     /* of CSV; when it is unknown, each file's own numbers tell */
    const Format *assumed_format; /* of a file that no probe claims; can be NULL */
    LibraryIndex *libraries;      /* those of `symbols:`; can be NULL */

    /* From the names of traces. One JSON serves many runs, and each leaves out the others' tests.
     */
    const char *benchmark;              /* that of this run's trace, or NULL */
    const GPtrArray *traced_benchmarks; /* char *: those of all the runs; can be NULL */
} ParseOptions;

struct Format {
    const char *name;        /* as in summary.json */
    const char *description; /* one line, for `sppipe modules` */
    FormatRole role;
    const char *family; /* formats that hold one kind of recording; NULL: its own name */

    /* Sees up to PROBE_BYTES, unwrapped and in UTF-8, and never the file's name. */
    Probe (*probe)(Text start);
    /* Optional: when no probe knows the bytes but they nearly are of this format, says why not. */
    char *(*explain_refusal)(Text start);
    /* Streams the input into `source`. Damage that leaves something usable is reported on the
     * source, and is no failure. FALSE takes the whole source back; its message gives the line or
     * offset, and not the path. The caller reports a read error, and lines that are too long. */
    gboolean (*parse)(Input *input, Source *source, const ParseOptions *options, GError **error);
    /* Optional: called once after the last file of a source, if that file was of this format. */
    void (*finish)(Source *source);
};

/* Ends with NULL. */
extern const Format *const all_formats[];

/* NULL when there is none that can be read. */
const Format *format_named(const char *name);
/* NULL when no format knows these bytes. */
const Format *format_identify(Text start);
/* For bytes that no format knows: why one that came close does not, or what well-known
 * file they are, or NULL. */
char *format_explain_refusal(Text start);
const char *format_family(const Format *format);
