/* Memory as the kernel's events and Android's low-memory killer tell of it. */
#pragma once

#include "stages/store/model/source.h"

enum { LOW_MEMORY_KILL_COMM, LOW_MEMORY_KILL_PID };

/* A process's GPU memory, or with a pid of 0 the system's. FALSE when it cannot be right. */
gboolean memory_report_gpu(Source *source, gint64 ts_ns, gint64 gpu, gint64 pid, gint64 bytes);

/* lmkd names a section or an instant "lmk,PID,REASON,SCORE". Any other name is passed over. */
void lmkd_read_name(Source *source, gint64 ts_ns, Text name);
/* Before 2022 it set a counter to the victim's pid. Any other counter is passed over. */
void lmkd_read_counter(Source *source, gint64 ts_ns, Text name, double value);
