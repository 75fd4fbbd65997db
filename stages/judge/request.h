/* What one job asks of the judge, besides the rules of its config. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;      /* the job's; jobs of one name follow each other */
    const char *history;   /* the file's path; NULL judges with no history */
    gboolean no_record;    /* the file is neither changed nor created */
    const char *build;     /* judge this one; NULL: the newest of each series */
    GTree *baseline;       /* labels that lead from a series to the one it is judged against */
    GTree *common_labels;  /* those of --label: a series that differs is another job's */
    gboolean partial;      /* runs were left out on purpose, so none is missing */
    const GArray *skipped; /* KeyValue: a path that was not read, and why; can be NULL */
    const GPtrArray
        *vacant; /* RunEntry *, with name, labels and failure: folders with no capture */
} JudgeRequest;
