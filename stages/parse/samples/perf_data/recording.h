/* What the parts of the perf.data reader share. */
#pragma once

#include "stages/parse/samples/fields.h"
#include "stages/parse/samples/file_copy.h"
#include "stages/parse/samples/perf_data/hiperf.h"
#include "stages/parse/samples/perf_data/maps.h"
#include "stages/parse/samples/profiling.h"

/* What perf_event_attr says of one event. */
typedef struct {
    guint32 type;
    guint64 config;
    guint64 period; /* of a sample that gives none */
    guint64 sample_type;
    guint64 read_format;
    guint64 flags;
    char *name; /* NULL until something names it */
    int event;  /* the profile's, once a sample was seen */
} Attr;

enum {
    ATTR_EXCLUDE_USER = 1 << 4,
    ATTR_EXCLUDE_KERNEL = 1 << 5,
    ATTR_FREQUENCY = 1 << 10,
    ATTR_SAMPLE_ID_ALL = 1 << 18,
};

typedef struct {
    guint32 type;
    guint16 misc;
    Text body;
    gint64 offset; /* in the file, of the record or of the one that it was packed in */
} PerfRecord;

typedef struct {
    Source *source;
    Profile *profile;
    FileCopy file;
    guint64 data_offset;
    guint64 data_size;
    gboolean data_is_cut; /* which is reported already */

    GArray *attrs;       /* Attr; at least one */
    GHashTable *attr_of; /* an event id -> its index in attrs */
    gboolean events_declared;
    gboolean from_simpleperf;
    gboolean from_hiperf;
    gboolean traces_off_cpu;
    gboolean keeps_art_frames;

    Symbols *symbols;
    Maps *maps;
    HiperfStacks *shared_stacks; /* can be NULL */
    GArray *chain;               /* call_chain.c's, for the sample being read */
    guint64 lost_in_records;
    guint64 lost_in_summary;
    gboolean has_raw_stacks;
    GError *failure; /* stops the reading */
} PerfFile;

static inline Attr *recording_attr(const PerfFile *recording, guint index) {
    return &g_array_index(recording->attrs, Attr, index);
}

/* sections.c: reads everything but the records. */
gboolean recording_read_sections(PerfFile *recording, GError **error);

/* event_names.c */
/* simpleperf's lines of "name,type,config". */
void recording_name_events(PerfFile *recording, Text list);
/* From the kernel's descriptions of tracepoints. */
void recording_name_tracepoints(PerfFile *recording, Text formats);
/* Gives each Attr its event, named by its numbers if need be. */
void recording_declare_events(PerfFile *recording);

/* record_stream.c: unpacks, joins and orders the records, and applies each. */
void recording_read_records(PerfFile *recording);

/* records.c */
/* 0 for a record that has none. */
gint64 recording_time_of(const PerfFile *recording, const PerfRecord *record);
void recording_apply(PerfFile *recording, const PerfRecord *record);

/* call_chain.c */
GArray *call_chain_new(void);
typedef struct {
    gint32 pid;
    guint64 ip;
    gboolean in_kernel;
    Text addresses; /* as in the file */
    Text servers;   /* HarmonyOS's kernel: the pid that each part of the chain ran in */
} CallChain;
StackId recording_stack(PerfFile *recording, const CallChain *sample);
