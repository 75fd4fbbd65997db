/* Files that the build puts into the program. A NUL follows each. */
#pragma once

#include "base/text.h"

extern const Text embedded_nodes_yaml;
/* Empty when the build had no cross compiler. */
extern const Text embedded_arm64_sampler;

/* scripts/NAME.sh */
extern const Text embedded_supervise_sh, embedded_poll_sh, embedded_survey_sh;
extern const Text embedded_ftrace_sh, embedded_gfxinfo_sh, embedded_heap_sh;
extern const Text embedded_meminfo_sh, embedded_online_sh, embedded_perf_record_sh;
extern const Text embedded_perf_stat_sh, embedded_perfetto_sh, embedded_sampler_sh;
extern const Text embedded_launch_sh, embedded_simpleperf_sh;
extern const Text embedded_simpleperf_record_sh, embedded_simpleperf_stat_sh;
extern const Text embedded_surfaceflinger_sh, embedded_thermalservice_sh, embedded_xctrace_sh;
