/* What `export chrome` and `export folded` share: their flags, input and output. */
#pragma once

#include <stdio.h>

#include "pipeline/commands/command.h"
#include "stages/store/model/store.h"

typedef gboolean (*SampleExport)(Store *store, const char *event, FILE *stream, GError **error);

/* `event_help` explains --event. */
ExitCode run_sample_export(const Command *command, char **arguments, const char *event_help,
                           SampleExport write);
