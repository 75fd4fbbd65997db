/* Says in one sentence why a frame was late. */
#pragma once

#include "stages/analyze/frames/lateness.h"

/* `path` is its frame_path(), or NULL. */
char *frame_sentence(const FrameStream *stream, const JudgedFrame *judged, gint64 budget_ns,
                     const GArray *path);
/* A "process/thread" as short as it can be for a reader who knows the stream. It lasts as long. */
const char *brief_label(const FrameStream *stream, const char *label);
/* "1085 ms" or "16.7 ms". */
char *ms_words(double ms);
