/* Tells whether a run was already measured with the same captures, settings, labels and
 * program. Captures are compared by content, which file_memo.h saves reading again. */
#pragma once

#include "pipeline/discovery/plan.h"

/* Stands for the program. */
char *run_cache_environment(void);

/* A hash of the contents of the run's captures, without their names. */
char *run_cache_content(const PlannedRun *run);
/* Under which the memo has that hash, or NULL. */
char *run_cache_memo_key(const PlannedRun *run);
/* That hash for each recording, by the name of its last file. The run's own must be known. */
GHashTable *run_cache_recordings(const PlannedRun *run);
/* Changes when a capture is written to, replaced or removed. Cheap, and only good within a job. */
char *run_cache_file_state(const PlannedRun *run);

/* A hash of everything that the run's database depends on. */
char *run_cache_key(const PlannedRun *run, const Config *config, const char *environment,
                    const char *content);

/* The key that `database` was made under, if it serves in place of one made under `key`. */
char *run_cache_find(Database *database, const char *key, const Config *config);
/* Which libraries a run needs is only known once it is parsed. This adds those that named its
 * frames to its key, so that the history takes its new values. */
void run_cache_add_symbols(char **key, const char *path);
/* Removes the files of an earlier result, its database first. */
void run_cache_evict(const char *folder);
