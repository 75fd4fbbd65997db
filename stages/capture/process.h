/* A job while it runs, driven by GLib's main loop. */
#pragma once

#include "stages/capture/recording.h"

typedef struct JobProcess JobProcess;

/* Starts the job. `changed` is called from the main loop when it is under way and when it ends. */
JobProcess *process_start(Recording *recording, const Job *job, GHookFunc changed, gpointer data);
/* Only for one that has ended. */
void process_free(JobProcess *process);

/* The job is recording, or has ended. */
gboolean process_is_under_way(const JobProcess *process);
gboolean process_has_ended(const JobProcess *process);

/* Asks the job to stop and hand over what it has. */
void process_stop(JobProcess *process);
/* Gives up on it. */
void process_kill(JobProcess *process);
