/* The field numbers of FtraceEvent, one for each kind of kernel event. */
#pragma once

enum { FTRACE_SCHED_SWITCH = 4, FTRACE_SCHED_WAKING = 20, FTRACE_GENERIC = 327 };
enum { FTRACE_ID_LIMIT = 1024 }; /* the recorder numbers the events that it describes from higher */

/* NULL for a number that is not known. */
const char *ftrace_id_name(unsigned id);
