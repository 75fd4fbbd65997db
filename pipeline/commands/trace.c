#include <stdio.h>

#include "base/error.h"
#include "pipeline/commands/command.h"
#include "pipeline/commands/new_run.h"
#include "pipeline/commands/trace_check.h"
#include "pipeline/config/capture_keys.h"
#include "pipeline/config/config.h"
#include "pipeline/config/labels.h"
#include "pipeline/config/values.h"
#include "pipeline/run/run_log.h"
#include "stages/capture/capture.h"
#include "stages/capture/cooling.h"
#include "stages/capture/sampler/sampler.h"

/* Each stands for the key of `capture` with the same name. */
static const struct {
    const char *name;
    char letter;
    const char *value;
    const char *help;
} text_flags[] = {
    {"duration", 'd', "TIME",
     "Record for this long, at least 1s (default: 60s for game, 10s for startup)"},
    {"sampling-period", 's', "TIME", "Read procfs and sysfs this often (default: 500ms)"},
    {"sampling-mode", 0, "MODE",
     "Or -sm: offline pushes a sampler (default), online uses the shell"},
    {"target", 0, "TARGET", "adb (default), adb:SERIAL, local, ios or ios:UDID"},
    {"app", 0, "PACKAGE", "The app for the modules that name none"},
    {"repeat", 0, "N", "Record N times, into RUN/r1, RUN/r2 and so on"},
    {"cool-down", 0, "TIME", "Between repeats, wait at most this long to cool (default: 10min)"},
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

/* What the command line says. */
typedef struct {
    Node *flags; /* as keys of `capture` */
    Node *root;  /* the config, or NULL */
    char **operands;
    gboolean check;
} Order;

static void order_clear(Order *order) {
    g_clear_pointer(&order->flags, node_free);
    g_clear_pointer(&order->root, node_free);
    g_strfreev(order->operands);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Order, order_clear)

static gboolean read_operands(Order *order, GError **error) {
    const char *first = order->operands[0];
    if (!first)
        return order->check || FAIL(error, ERROR_USAGE,
                                    "say what to record: sppipe trace MODULES | CONFIG.yaml [RUN]");
    if (order->check && order->operands[1])
        return FAIL(error, ERROR_USAGE, "--check keeps nothing, so it takes no RUN");
    if (!config_is_path(first)) {
        add_setting(order->flags, "modules", "trace", g_strdup(first));
        return TRUE;
    }
    if (!(order->root = node_load(first, error)) || !read_map(order->root, config_keys, error))
        return FALSE;
    node_expand_variables(order->root);
    return TRUE;
}

static gboolean read_order(const Command *command, char **arguments, Order *order, GTree *labels,
                           GError **error) {
    char *values[TEXT_FLAG_COUNT] = {NULL};
    gboolean su = FALSE;
    g_auto(GStrv) pairs = NULL;
    GOptionEntry entries[TEXT_FLAG_COUNT + 4] = {
        [TEXT_FLAG_COUNT] = {"execute-su", 0, 0, G_OPTION_ARG_NONE, &su,
                             "Or -su: run the device's commands as root"},
        {"label", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &pairs, "Add a label to run.yaml",
         "KEY=VALUE"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &order->check,
         "Try the phone, and print which modules work"},
    };
    for (guint i = 0; i < TEXT_FLAG_COUNT; i++)
        entries[i] = (GOptionEntry){text_flags[i].name,    text_flags[i].letter, 0,
                                    G_OPTION_ARG_FILENAME, &values[i],           text_flags[i].help,
                                    text_flags[i].value};
    g_auto(GStrv) words = spell_out(arguments);
    order->flags = node_new(NODE_MAP, "trace", NULL);
    order->operands = command_parse(command, words, entries, 0, 2, error);
    for (guint i = 0; i < TEXT_FLAG_COUNT; i++) {
        g_autofree char *origin = g_strconcat("--", text_flags[i].name, NULL);
        add_setting(order->flags, text_flags[i].name, origin, values[i]);
    }
    add_setting(order->flags, "execute-su", "--execute-su", su ? g_strdup("true") : NULL);
    return order->operands && labels_add_pairs(labels, pairs, "--label", error) &&
           read_operands(order, error);
}

static ExitCode record_repeats(const Command *command, char **arguments,
                               const CaptureRequest *request, const Target *target,
                               NewRun *new_run) {
    g_autoptr(GError) error = NULL;
    Warmth at_first = request->repeats > 1 ? cooling_measure(request, target) : (Warmth){0};
    CaptureOutcome worst = CAPTURE_WHOLE;
    for (;;) {
        if (!new_run_create(new_run, target, &error))
            return message_error(error);
        CaptureOutcome outcome = capture_record(request, target, new_run->folder, message);
        if (outcome == CAPTURE_NOT_STARTED) {
            new_run_remove(new_run);
            message("nothing was recorded");
            return EXIT_INCOMPLETE;
        }
        puts(new_run->folder);
        fflush(stdout);
        if (!run_log_add(new_run->folder, command->name, arguments, &error))
            return message_error(error);
        worst = MAX(worst, outcome);
        if (outcome == CAPTURE_INTERRUPTED || new_run->repeat >= request->repeats)
            return worst <= CAPTURE_REDUCED ? EXIT_PASSED : EXIT_INCOMPLETE;
        if (!cooling_wait(request, target, at_first, message, &error))
            return message_error(error);
        new_run_repeat(new_run);
    }
}

static ExitCode run(const Command *command, char **arguments) {
    if (g_strcmp0(*arguments, CAPTURE_SAMPLER_FLAG) == 0)
        return (ExitCode)sampler_main(arguments + 1);
    g_autoptr(GError) error = NULL;
    g_autoptr(NewRun) new_run = new_run_new();
    g_auto(Order) order = {0};
    if (!read_order(command, arguments, &order, new_run->labels, &error))
        return message_error(error);
    if (order.check)
        return trace_check(order.root, order.flags);
    g_autoptr(CaptureRequest) request =
        capture_keys_read(order.root, order.flags, new_run->labels, &error);
    if (!request ||
        !new_run_place(new_run, order.root, order.operands[1], request->repeats > 0, &error))
        return message_error(error);
    g_autoptr(Target) target = target_open(request, &error);
    return target ? record_repeats(command, arguments, request, target, new_run)
                  : message_error(error);
}

const Command trace_command = {
    .name = "trace",
    .operands = "MODULES | CONFIG.yaml [RUN]",
    .summary = "Record a phone or this machine into runs/RUN",
    .details =
        "MODULES is a list such as \"cpu_load,gpu_freq(100ms),frames(com.example.game)\".\n"
        "RUN defaults to the time, and is never overwritten.\n\n"
        "  Whole         game(PACKAGE): all that frames, energy and memory need, as the phone "
        "allows\n"
        "                startup(PACKAGE): stops the app, and traces its launch\n"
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
