/* For slices from a table, whose rows can be in any order and need not give a depth. */
#pragma once

#include "stages/store/model/slices.h"

enum { DEPTH_UNKNOWN = -3 };

/* After the task's last task_add_slice(): puts parents before their children, and gives each
 * slice of DEPTH_UNKNOWN the depth that the times imply. */
void task_restack(Source *source, Task *task);
