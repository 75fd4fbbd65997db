/* A recording in the making: what the sources add their jobs to. */
#pragma once

#include "stages/capture/say.h"
#include "stages/capture/target.h"

/* One of scripts/, run on the target under supervise.sh. */
typedef struct {
    const char *name; /* for messages */
    GString *script;
    char *output; /* the file that takes what it prints; an empty one is removed */
    /* In place of `output`: takes each line that it prints. */
    void (*read_line)(gpointer reader, Text line);
    gpointer reader;

    gboolean surrounds; /* it starts before the other jobs and is stopped after them */
    gboolean may_be_empty;
    gboolean can_lack; /* no module names it, so the recording is whole without it */
    char *kept;        /* the file on the target that it sends at the end, or NULL */
    const char *hint;  /* optional: what to try when it fails */
} Job;

typedef struct {
    CaptureRequest *request; /* a shallow copy, which is fitted to the target */
    const Target *target;
    const char *folder;
    Say say;
    GPtrArray *jobs; /* Job * */
    gboolean incomplete, reduced, interrupted;
    char **phone_events; /* NULL until the phone is asked for them */
} Recording;

/* Says what is missing from the recording, which goes on. */
void recording_fail(Recording *recording, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Says what the target cannot give. That is no failure, as nobody asked for it by name. */
void recording_lack(Recording *recording, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The full path of a file of the run, whose folder is made. */
char *recording_path(const Recording *recording, const char *name);
void recording_write(Recording *recording, const char *name, const char *text);

/* Adds a job whose script has DURATION_MS and DURATION_S. `output` names a file of the run. */
Job *recording_add_job(Recording *recording, const char *name, Text script, const char *output);
/* The same for a script that defines `poll`. */
Job *recording_add_poller(Recording *recording, const char *name, Text script, const char *output,
                          gint64 period_ms);
void job_free(Job *job);

/* Sets a variable of the script, quoted. Scripts are constant, so text reaches them in no other
 * way. NULL is empty. */
void job_set(Job *job, const char *variable, const char *value);
void job_set_number(Job *job, const char *variable, gint64 value);
void job_set_duration(Job *job, gint64 duration_ms);
/* Takes `path`, the file that the job records to on the target. */
void job_keep(Job *job, char *path);

/* Appends a blank and the quoted word. */
void append_quoted(GString *words, const char *word);

/* For a failure that may be for want of rights: how to get them, or NULL. */
const char *recording_root_hint(const Recording *recording);
