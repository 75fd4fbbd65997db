/* Turns a source's memory reports into the states of its processes. */
#pragma once

#include "stages/store/model/source.h"

/* For intake.c, once threads have their processes. Of the source it changes only its Memory, and
 * what source_task() remembers. */
void memory_follow_reports(Source *source);
/* After that, and once the source has its extent. */
void memory_settle(Source *source);
