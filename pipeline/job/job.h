/* The whole pipeline: finds the runs, does them, and sums them up. */
#pragma once

#include "pipeline/job/schedule.h"
#include "pipeline/message.h"
#include "stages/judge/judge.h"

typedef struct {
    ScheduleOptions schedule;
    char **labels;    /* "KEY=VALUE"; can be NULL */
    const char *only; /* a glob over run names; can be NULL */
    guint shard;      /* from 1, of `shards`; 0 does the whole job */
    guint shards;
    JudgeRequest judging;
    gboolean no_mail;
} JobOptions;

ExitCode job_run(const Config *config, const JobOptions *options);
