/* A story as one sentence, with no metric's name in it. */
#pragma once

#include "stages/report/job/story.h"
#include "stages/store/results/job_result.h"

/* Sets its `effect` and `sentence`. `devices` is how many the job judged. */
void story_put_in_words(Story *story, const JobResult *job, guint devices);
/* "2. " for the second of several stories (Story *); empty for one alone. */
char *story_number(const GPtrArray *stories, guint index);
/* "2. Frame time, p95 in battle", over its detail. */
char *story_heading(const GPtrArray *stories, guint index);
/* "In pixel8/battle: last good b108, first bad b109", and the judge's reason, of its lead. */
char *story_onset(const Story *story);
