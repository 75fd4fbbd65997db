/* What the judge needs to know of one source to say whether its values are fit to judge. They are
 * kept in capture.db and in history.db, under the same columns. */
#pragma once

#include "stages/store/db/database.h"

typedef struct {
    const char *file;
    const char *message; /* empty when there is no such damage */
} FileDamage;

/* No text is NULL. Times are seconds, and unknown is NaN. */
typedef struct {
    const char *format;
    const char *file;    /* its last */
    const char *content; /* a hash of its files; can be empty */
    gboolean has_clock;  /* without one, two recordings may well be the same */
    gboolean measured;   /* some metric came from it */
    const char *trim;
    gboolean marked; /* a marker gives its span */
    double span;
    double answered; /* the share of its span in which polls were being answered */
    FileDamage corrupt;
    FileDamage truncated;
    const char *empty; /* why some or all of it held nothing */

    const char *app;         /* empty unless it was set and this source can tell about it */
    const char *app_nearest; /* where the app is absent: the name most like it */
    gboolean app_launched;   /* it started during the capture */
    double app_lived;        /* within the span, of its longest-lived process; NaN: it is absent */
    double app_died;         /* from the span's start; NaN when it outlived the span */
    double app_active;       /* from the span's start to the last time that it was scheduled */
    const char *app_killed;  /* "lmkd: low memory", where it was killed for memory; else empty */
} SourceFacts;

#define SOURCE_FACT_COLUMNS                                                                        \
    "format, file, content, measured, trim, marked, span, answered, corrupt_file, corrupt,"        \
    " truncated_file, truncated, empty, app, app_nearest, app_launched, app_lived, app_died,"      \
    " app_active, has_clock, app_killed"
/* The fields, as arguments for those columns. */
#define SOURCE_FACT_VALUES(facts)                                                                  \
    (facts)->format, (facts)->file, (facts)->content, (facts)->measured, (facts)->trim,            \
        (facts)->marked, (facts)->span, (facts)->answered, (facts)->corrupt.file,                  \
        (facts)->corrupt.message, (facts)->truncated.file, (facts)->truncated.message,             \
        (facts)->empty, (facts)->app, (facts)->app_nearest, (facts)->app_launched,                 \
        (facts)->app_lived, (facts)->app_died, (facts)->app_active, (facts)->has_clock,            \
        (facts)->app_killed

/* From a row that starts with those columns. */
SourceFacts source_facts_at(Query *row, GStringChunk *texts);

/* These two are for capture.db. `all` is an array of SourceFacts. */
void source_facts_save(Database *database, const SourceFacts *facts);
void source_facts_load(Database *database, GArray *all, GStringChunk *texts);
