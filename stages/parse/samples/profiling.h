/* What the formats of stack samples share. */
#pragma once

#include "stages/parse/damage.h"
#include "stages/parse/format.h"
#include "stages/parse/input/scan.h"
#include "stages/store/model/stacks.h"

/* The source's profile, on a clock of its own. */
Profile *profiling_start(Source *source);
/* Reports the samples that the recorder `lost`. Fails when there are none at all. */
gboolean profiling_finish(Profile *profile, guint64 lost, GError **error);

/* Like profile_event(), and reports its limit. With `traces_off_cpu`, sched_switch is an off-CPU
 * event. */
int profiling_event(Profile *profile, Text name, gboolean traces_off_cpu);
/* Keeps those of simpleperf's facts about a recording that an overview shows. */
void profiling_note(Source *source, Text key, Text value);

/* What a library's name tells of the code in it. */
CodeKind library_kind(Text library);
/* For the outputs of simpleperf whose addresses are `vaddr_in_file`. */
CodeMappingId profiling_file_mapping(Profile *profile, NameId path, CodeKind kind);
/* The name for code with no symbol: simpleperf's "libx.so[+1f0]", or perf's "[libx.so]". */
NameId name_by_offset(Names *names, Text library, guint64 offset);
NameId name_by_library(Names *names, Text library);
/* Whether the symbol is only what name_by_offset() would make. */
gboolean is_name_by_offset(Text symbol, Text library, guint64 offset);
