/* The judge stage: records a job's runs in the history, and checks the newest builds against it.
 * Verdicts are worked out afresh from the recorded values, so they do not depend on which nights
 * had a job, and a changed rule applies to the past as well. */
#pragma once

#include "stages/judge/request.h"
#include "stages/judge/rules.h"
#include "stages/judge/series_labels.h"
#include "stages/store/results/job_result.h"

typedef struct {
    Verdicts *verdicts;
    JobStatus status;
    /* The last job's. JOB_PASS when there was none, and when a check fails that did not at the
     * build before: that is a change even on a night that was red already. */
    JobStatus previous_status;
    GPtrArray *warnings; /* char * */
    gint64 job;          /* its row in the history */
} Judgement;

/* `runs` are RunEntry *. Fails only when the history cannot be used, and then leaves it alone. */
Judgement *judge_runs(const GPtrArray *runs, const JudgeRules *rules, const JudgeRequest *request,
                      GError **error);
void judgement_free(Judgement *judgement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judgement, judgement_free)

/* Saves how the job ended, which the next one gets as its previous status. */
gboolean judge_record_status(const JudgeRequest *request, const Judgement *judgement,
                             JobStatus status, GError **error);

typedef enum { AMEND_ACCEPT, AMEND_FORGET, AMEND_RESTORE } AmendKind;

typedef struct {
    AmendKind kind;
    GTree *where;       /* labels, in whose values * is a wildcard */
    const char *build;  /* NULL: the newest of each series */
    const char *metric; /* to accept; NULL: all */
    const char *phase;  /* to accept; NULL: all, and the whole span */
    const char *reason; /* can be NULL */
} Amendment;

/* Returns "SERIES BUILD" (char *) for each build that was amended. None is a usage error. */
GPtrArray *judge_amend(const char *history, const Amendment *amendment, GError **error);
