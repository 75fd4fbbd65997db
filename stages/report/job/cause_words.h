/* The end of a story's sentence, which says why. */
#pragma once

#include "stages/report/job/story.h"
#include "stages/store/results/job_result.h"

/* Appends ": RenderThread spends 4.3 ms more a frame in Draw" for what explains the story, and
 * "; meanwhile ..." for what only came with it. It says only what holds for each lead check. */
void cause_words_add(GString *prose, const Story *story, const JobResult *job);
