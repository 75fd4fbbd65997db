/* Stretches that a module finds worth explaining, such as a slow frame or a launch. They are kept
 * in capture.db, and are what `sppipe explain` prints by default. */
#pragma once

#include "stages/analyze/waits/critical_path.h"

/* For a module's `present`. `subject` is a few words, such as "frame 12 of NavigationBar0".
 * `path` is an array of PathSegment that tiles the subject's stretch: one critical path, or several
 * joined end to end. Where there are no Waits, add nothing. Subjects are printed in this order.
 * `--app` goes by the thread of the first path. A NULL `sentence` stands for path_sentence(). */
void analysis_add_subject(Analysis *analysis, const Source *source, const char *subject,
                          const GArray *path, const char *sentence);
