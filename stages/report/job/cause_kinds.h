/* Which of the things that moved with a check are worth a sentence, and which can explain it. */
#pragma once

#include "stages/store/results/verdicts.h"

/* The rise from its baseline, where a scope that is new rose from 0. */
double cause_rise(const Cause *cause);
/* The same of its share of one frame. NaN unless the check knows its frames. */
double cause_rise_per_frame(const Cause *cause, const Check *check);
/* Whether it is a part of what the check measures or can hold that up, and is large enough to.
 * Others only coincide. */
gboolean cause_explains(const Cause *cause, const Check *check);
/* Whether it is a label that changed, or a large change for the worse in how the device ran. */
gboolean cause_is_circumstance(const Cause *cause);

/* The first that explains it, else the first that is worth a word; can be NULL. */
const Cause *check_telling_cause(const Check *check);
/* The same, but for the work behind a CPU's power, which it then shares with other checks. */
const Cause *check_root_cause(const Check *check);
/* The check's own cause that is the same as `like` and went the same way, or NULL. */
const Cause *check_find_cause(const Check *check, const Cause *like);
