/* Whether a thread ended, as far as the trace shows. */
#pragma once

#include "stages/store/model/tasks.h"

/* Once the input is closed: whether the thread that had the task at that time exited later.
 * It can read every switch, so it is for rare questions. */
gboolean task_dies_after(const Source *source, const Task *task, gint64 ts_ns);
