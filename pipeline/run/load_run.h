/* Reads one capture or run for a command that needs no output folder. */
#pragma once

#include "pipeline/discovery/plan.h"

/* `path` is a capture, the folder of one run, or "-" for standard input. Returns a store whose
 * input is closed, after printing its issues. A capture that cannot be read is an error. */
Store *load_run(const char *path, const Config *config, GError **error);

/* The same, but such a capture is only a fatal issue in the store. */
Store *load_run_in_part(const char *path, const Config *config, GError **error);

/* Like load_run(), as a read-only database with every module's results. `path` can also be a SQLite
 * file, or a folder that has a capture.db; that is opened as it is. */
Database *load_database(const char *path, const Config *config, GError **error);

/* Like load_run(), but `path` can also be a capture.db or its folder, which gives back the
 * scheduler's events and the slices. Unless the config has clusters, it gets that run's. */
Store *load_scheduling(const char *path, Config *config, GError **error);

/* Like load_database() for a run of a plan. Its issues, fatal or not, are only in the database. */
Database *load_planned_run(const PlannedRun *run, const Config *config, GError **error);

/* Each as a message, the fatal ones last. */
void print_issues(Database *database);
