#include <stdio.h>

#include "pipeline/commands/command.h"
#include "pipeline/commands/new_run.h"
#include "pipeline/config/capture_keys.h"
#include "pipeline/config/config.h"
#include "pipeline/config/labels.h"
#include "pipeline/config/values.h"
#include "pipeline/run/run_log.h"
#include "stages/capture/capture.h"
#include "stages/capture/sampler/sampler.h"

/* Each stands for the key of `capture` with the same name. */
static const struct {
    const char *name;
    char letter;
    const char *value;
    const char *help;
} text_flags[] = {
    {"duration", 'd', "TIME", "Record for this long, at least 1s"},
    {"sampling-period", 's', "TIME", "Read procfs and sysfs this often (default: 500ms)"},
    {"sampling-mode", 0, "MODE",
     "Or -sm: offline pushes a sampler (default), online uses the shell"},
    {"target", 0, "TARGET", "adb (default), adb:SERIAL, local, ios or ios:UDID"},
    {"app", 0, "PACKAGE", "The app for frames, memory, heap, hotspots and timers"},
    {"workload", 0, "COMMAND", "Run this on this machine meanwhile"},
    {"nodes", 0, "FILE", "Try the procfs and sysfs nodes in this YAML file first"},
    {"perfetto-config", 0, "FILE", "Merge this (default: configs/perfetto/perfetto.conf)"},
    {"instruments-template", 0, "NAME", "Record an iPhone with this (default: System Trace)"},
};
enum { TEXT_FLAG_COUNT = G_N_ELEMENTS(text_flags) };

/* Takes `value`. `origin` names it in messages. */
static void add_setting(Node *flags, const char *name, const char *origin, char *value) {
    if (!value)
        return;
    Node *key = node_new(NODE_SCALAR, origin, name);
    g_strdelimit(key->text, "-", '_');
    g_ptr_array_add(flags->keys, key);
    g_ptr_array_add(flags->items, node_new(NODE_SCALAR, origin, value));
    g_free(value);
}

/* tracecat has two flags of two letters, which GLib would take for four of one. */
static char **spell_out(char **arguments) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (; *arguments; arguments++)
        g_strv_builder_add(words, g_str_equal(*arguments, "-sm")   ? "--sampling-mode"
                                  : g_str_equal(*arguments, "-su") ? "--execute-su"
                                                                   : *arguments);
    return g_strv_builder_end(words);
}

/* Fills `flags` and `labels`, and returns the operands. */
static char **read_arguments(const Command *command, char **arguments, Node *flags, GTree *labels,
                             GError **error) {
    char *values[TEXT_FLAG_COUNT] = {NULL};
    gboolean su = FALSE;
    g_auto(GStrv) pairs = NULL;
    GOptionEntry entries[TEXT_FLAG_COUNT + 3] = {
        [TEXT_FLAG_COUNT] = {"execute-su", 0, 0, G_OPTION_ARG_NONE, &su,
                             "Or -su: run the device's commands as root"},
        {"label", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &pairs, "Add a label to run.yaml",
         "KEY=VALUE"},
    };
    for (guint i = 0; i < TEXT_FLAG_COUNT; i++)
        entries[i] = (GOptionEntry){text_flags[i].name,    text_flags[i].letter, 0,
                                    G_OPTION_ARG_FILENAME, &values[i],           text_flags[i].help,
                                    text_flags[i].value};
    g_auto(GStrv) words = spell_out(arguments);
    g_auto(GStrv) operands = command_parse(command, words, entries, 1, 2, error);
    for (guint i = 0; i < TEXT_FLAG_COUNT; i++) {
        g_autofree char *origin = g_strconcat("--", text_flags[i].name, NULL);
        add_setting(flags, text_flags[i].name, origin, values[i]);
    }
    add_setting(flags, "execute-su", "--execute-su", su ? g_strdup("true") : NULL);
    if (operands && !config_is_path(operands[0]))
        add_setting(flags, "modules", "trace", g_strdup(operands[0]));
    return operands && labels_add_pairs(labels, pairs, "--label", error)
               ? g_steal_pointer(&operands)
               : NULL;
}

static CaptureRequest *read_request(const Command *command, char **arguments, NewRun *new_run,
                                    GError **error) {
    g_autoptr(Node) flags = node_new(NODE_MAP, "trace", NULL);
    g_auto(GStrv) operands = read_arguments(command, arguments, flags, new_run->labels, error);
    if (!operands)
        return NULL;
    g_autoptr(Node) root = NULL;
    if (config_is_path(operands[0])) {
        if (!(root = node_load(operands[0], error)) || !read_map(root, config_keys, error))
            return NULL;
        node_expand_variables(root);
    }
    g_autoptr(CaptureRequest) request = capture_keys_read(root, flags, new_run->labels, error);
    return request && new_run_place(new_run, root, operands[1], error) ? g_steal_pointer(&request)
                                                                       : NULL;
}

static ExitCode run(const Command *command, char **arguments) {
    if (g_strcmp0(*arguments, CAPTURE_SAMPLER_FLAG) == 0)
        return (ExitCode)sampler_main(arguments + 1);
    g_autoptr(GError) error = NULL;
    g_autoptr(NewRun) new_run = new_run_new();
    g_autoptr(CaptureRequest) request = read_request(command, arguments, new_run, &error);
    g_autoptr(Target) target = request ? target_open(request, &error) : NULL;
    if (!target || !new_run_create(new_run, target, &error))
        return message_error(error);

    CaptureOutcome outcome = capture_record(request, target, new_run->folder, message);
    if (outcome == CAPTURE_NOT_STARTED) {
        new_run_remove(new_run);
        message("nothing was recorded");
        return EXIT_INCOMPLETE;
    }
    puts(new_run->folder);
    if (!run_log_add(new_run->folder, command->name, arguments, &error))
        return message_error(error);
    return outcome == CAPTURE_WHOLE ? EXIT_PASSED : EXIT_INCOMPLETE;
}

const Command trace_command = {
    .name = "trace",
    .operands = "MODULES | CONFIG.yaml [RUN]",
    .summary = "Record a phone or this machine into runs/RUN",
    .details =
        "MODULES is a list such as \"cpu_load,gpu_freq(100ms),frames(com.example.game)\".\n"
        "RUN defaults to the time, and is never overwritten.\n\n"
        "  Perfetto      cpu_load cpu_load_summary app_load thread_load cpu_cycles cpu_idle\n"
        "                cpu_freq cpu_freq_stat timers(PACKAGE); add ftrace to do without "
        "Perfetto\n"
        "  Sampled       cpu_load2 cpu_freq2 cpu_freq_stat2 gpu_freq gpu_freq_stat ddr_freq\n"
        "                ddr_freq_stat dsu_freq, each (PERIOD); thermal_zone(ZONE,...|PERIOD)\n"
        "  simpleperf    simpleperf([PACKAGE|]EVENT,...[|PERIOD]) hotspots(PACKAGE)\n"
        "  dumpsys, am   frames(PACKAGE[|LAYER][|PERIOD]) memory(PACKAGE[|PERIOD]) heap(PACKAGE)\n"
        "  Instruments   ios_cpu_load ios_app_load ios_cpu_freq\n"
        "  By hand       profiler, for Snapdragon Profiler\n",
    .run = run,
};
