#include "pipeline/commands/export/samples.h"

#include "pipeline/run/load_run.h"
#include "stages/export/destination.h"
#include "stages/store/model/intake.h"

ExitCode run_sample_export(const Command *command, char **arguments, const char *event_help,
                           SampleExport write) {
    g_autofree char *event = NULL;
    g_auto(GStrv) settings = NULL;
    const GOptionEntry flags[] = {
        {"event", 0, 0, G_OPTION_ARG_FILENAME, &event, event_help, "NAME"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings,
         "Set one of the config's formats keys, as in formats.art_frames=true", "KEY=VALUE"},
        {0},
    };
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = command_parse(command, arguments, flags, 2, 2, &error);
    g_autoptr(Config) config = operands ? config_load(NULL, settings, &error) : NULL;
    g_autoptr(Store) store = config ? load_run(operands[0], config, &error) : NULL;
    g_autoptr(Destination) destination = store ? destination_open(operands[1], &error) : NULL;
    return destination && write(store, event, destination->stream, &error) &&
                   destination_commit(destination, &error)
               ? EXIT_PASSED
               : message_error(error);
}
