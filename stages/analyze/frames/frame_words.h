/* Says in one sentence why a frame was late. */
#pragma once

#include "stages/analyze/frames/lateness.h"

/* `path` is its frame_path(), or NULL. */
char *frame_sentence(const JudgedFrame *judged, gint64 budget_ns, const GArray *path);
/* "1085 ms" or "16.7 ms". */
char *ms_words(double ms);
