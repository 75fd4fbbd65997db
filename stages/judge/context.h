/* What the parts of the judge share while they work on one job. */
#pragma once

#include "stages/judge/history.h"
#include "stages/judge/request.h"
#include "stages/judge/rules.h"
#include "stages/store/results/job_result.h"

/* A series, and the build of it that is judged. */
typedef struct {
    const BuildSeries *series;
    const Build *build;           /* NULL when it lacks the one asked for */
    gboolean in_job;              /* this job had a run of that build */
    gboolean behind;              /* another series has gone on to a build that this one lacks */
    gboolean stale;               /* its verdicts may not be about the latest build */
    const Build *passed_over;     /* one of its own that is newer, or came later; can be NULL */
    const BuildSeries *reference; /* where its baseline is: itself unless --baseline; can be NULL */
} Candidate;

typedef struct Fitness Fitness;

typedef struct {
    History *history;
    const JudgeRules *rules;
    const JudgeRequest *request;
    GArray *candidates; /* Candidate */
    Verdicts *verdicts;
    Fitness *fitness;
} Judge;

/* A build's value: the median of its usable repeats. */
typedef struct {
    double value;       /* NaN when there is none */
    const Shape *shape; /* can be NULL then */
    const char *lack;   /* why there is none */
} BuildValue;

/* candidates.c: chooses the builds to judge. Runs must know whether they are in the job. */
GArray *candidates_choose(const Judge *judge);
/* A check with the candidate's series, build and staleness. */
Check *candidate_add_check(Judge *judge, const Candidate *candidate, CheckKind kind);
/* Why the candidate has no build. */
const char *candidate_lack(Judge *judge, const Candidate *candidate);

/* values.c */
const char *judge_text(Judge *judge, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* "cpu_load.avg[big]", with the rule's own scope unless one is given. */
const char *rule_name(Judge *judge, const Rule *rule, const char *scope);
gboolean rule_covers(const Judge *judge, const Rule *rule, PastRun *run);
/* Subject *: those that the rule names, and that one of the runs (PastRun *) has. */
GPtrArray *rule_subjects(Judge *judge, const Rule *rule, const GPtrArray *runs);
/* Why none of the run's values counts, or NULL. */
const char *run_unusable(Judge *judge, PastRun *run);
/* Over the runs (PastRun *) that the rule covers, for a table or a cause. */
BuildValue runs_value(Judge *judge, const Rule *rule, const Subject *subject, const GPtrArray *runs,
                      GPtrArray *used);
/* The same for a check, which also asks for the usual source and enough repeats. With `used`, it
 * adds the runs behind the value there, and reports those that were unfit. */
BuildValue checked_value(Judge *judge, const Rule *rule, const Subject *subject, const Build *build,
                         GPtrArray *used);
/* The rule's subjects in the build, and under a * those that the recent builds all had. */
GPtrArray *checked_subjects(Judge *judge, const Rule *rule, const Build *build);

/* checks.c: budgets and regressions. Returns whether one fails that did not at the build before. */
gboolean judge_metrics(Judge *judge);
/* causes.c: compares `build` with the builds (Build *, newest first) of the check's baseline. */
void judge_causes(Judge *judge, const Rule *rule, const Build *build, const GPtrArray *baseline,
                  Check *check);
/* expect.c */
void judge_expected_runs(Judge *judge);
/* `labels` are KeyValue. */
gboolean run_has_labels(const Judge *judge, PastRun *run, const GArray *labels);
/* overlooked.c: builds that should have been the judged ones. */
void judge_overlooked_builds(Judge *judge);
/* pivots.c */
void judge_tables(Judge *judge);
