#include "stages/export/chrome.h"

#include "pipeline/commands/export/samples.h"
#include "stages/store/model/stacks.h"

static gboolean write_trace(Store *store, const char *event, FILE *stream, GError **error) {
    const Profile *profile = store_main_profile(store);
    if (profile && profile->untimed && profile->samples->len)
        message("warning: the samples have no times, so they are laid out in order, 1 ms each");
    return export_chrome(store, event, stream, error);
}

static ExitCode run(const Command *command, char **arguments) {
    return run_sample_export(command, arguments, "Take only this event's samples", write_trace);
}

const Command export_chrome_command = {
    .name = "export chrome",
    .operands = "INPUT OUTPUT",
    .summary = "Stack samples, slices and counters as JSON for chrome://tracing and Perfetto",
    .run = run,
};
