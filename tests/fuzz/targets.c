/* The libFuzzer targets. SPPIPE_FUZZ_TARGET picks one: a format's name, "container", "config",
 * "library" or "modules". Without it, the program lists them or, given files, the format of each.
 */
#include <stdio.h>
#include <stdlib.h>

#include "pipeline/config/config.h"
#include "stages/parse/input/container.h"
#include "stages/parse/symbols/elf_head.h"
#include "stages/store/model/intake.h"
#include "tests/fuzz/targets.h"

static const char *target;

/* Whatever a parser accepts, the modules must cope with too. */
static void analyse(Store *store) {
    /* A long window keeps wild timestamps cheap. */
    const AnalyzeOptions options = {.window_ns = 100000 * NS_PER_S};
    if (!store_close_input(store, NULL))
        abort();
    g_autoptr(Analysis) analysis = analysis_new(store, &options);
    analysis_run(analysis);
    g_autoptr(GError) error = NULL;
    if (!store_check(store, &error))
        g_error("%s", error->message);
}

static gboolean parse(const Format *format, Text bytes, Source *source) {
    const ParseOptions options = {0};
    g_autoptr(Input) input = input_from_memory(bytes.at, bytes.size);
    source_begin_file(source, "input", format->name);
    g_autoptr(GError) error = NULL;
    gboolean parsed = format->parse(input, source, &options, &error);
    g_assert(parsed == !error);
    source_end_file(source);
    if (parsed && format->finish)
        format->finish(source);
    return parsed;
}

static void parse_and_analyse(const Format *format, Text bytes) {
    g_autoptr(Store) store = store_new(g_get_tmp_dir(), NULL);
    Source *source = store_add_source(store, format->name);
    if (parse(format, bytes, source)) {
        store_keep_source(store, source);
        analyse(store);
    }
}

/* Making a store costs more than most parses, so one serves many inputs. */
static gboolean parse_and_drop(const Format *format, Text bytes) {
    enum { INPUTS_PER_STORE = 256 };
    static Store *store;
    if (store && store->sources_added == INPUTS_PER_STORE)
        g_clear_pointer(&store, store_free);
    if (!store)
        store = store_new(g_get_tmp_dir(), NULL);
    Source *source = store_add_source(store, format->name);
    gboolean parsed = parse(format, bytes, source);
    store_drop_source(store, source);
    return parsed;
}

static void fuzz_format(const Format *format, Text bytes, guint analyse_one_in) {
    format->probe((Text){bytes.at, MIN(bytes.size, PROBE_BYTES)});
    g_autoptr(GBytes) content = g_bytes_new_static(bytes.at, bytes.size);
    if (parse_and_drop(format, bytes) && g_bytes_hash(content) % analyse_one_in == 0)
        parse_and_analyse(format, bytes);
}

static void fuzz_container(Text bytes) {
    enum { ENOUGH_LINES = 10000 };
    g_autoptr(Container) container = container_new(input_from_memory(bytes.at, bytes.size));
    const char *member = NULL;
    for (Input *input; (input = container_next(container, &member));) {
        format_identify(input_peek(input, PROBE_BYTES));
        for (Line line = {0}; line.number < ENOUGH_LINES && input_line(input, &line);)
            g_assert(line.text.size <= MAX_LINE_BYTES);
    }
}

/* The rest of a library is read by libelf and libdw in a child process. */
static void fuzz_library(Text bytes) {
    g_autofree char *copy = g_memdup2(bytes.at, bytes.size);
    g_autoptr(Elf) elf = elf_open_bytes(copy, bytes.size);
    g_autofree char *build_id = elf_code_segment(elf).size ? elf_build_id(elf) : NULL;
    g_assert(!build_id || strlen(build_id) <= 2 * bytes.size);
}

static void fuzz_config(Text bytes) {
    g_autoptr(GError) error = NULL;
    Node *root = node_parse(bytes, "fuzz.yaml", &error);
    g_autoptr(Config) config = root ? config_from_node(root, NULL, &error) : NULL;
    g_assert(!config != !error);
}

static void fuzz_modules(Text bytes) {
    g_autofree char *request = text_to_utf8(bytes);
    g_autoptr(GError) error = NULL;
    gboolean valid = chart_request_check(request, &(AnalysisKeys){0}, &error);
    g_assert(valid == !error);
}

static const struct {
    const char *name;
    void (*run)(Text bytes);
} others[] = {{"container", fuzz_container},
              {"config", fuzz_config},
              {"library", fuzz_library},
              {"modules", fuzz_modules}};

/* trace.dat is decoded by libtracecmd in a child process, and its text by the ftrace parser. */
static gboolean is_fuzzed(const Format *format) {
    return format->parse && !g_str_equal(format->name, "trace_dat");
}

gboolean fuzz_target_run(const char *name, Text bytes, guint analyse_one_in) {
    for (const Format *const *format = all_formats; *format; format++) {
        if (is_fuzzed(*format) && g_str_equal((*format)->name, name)) {
            fuzz_format(*format, bytes, analyse_one_in);
            return TRUE;
        }
    }
    for (guint i = 0; i < G_N_ELEMENTS(others); i++) {
        if (g_str_equal(others[i].name, name)) {
            others[i].run(bytes);
            return TRUE;
        }
    }
    return FALSE;
}

static void print_targets(void) {
    for (const Format *const *format = all_formats; *format; format++)
        if (is_fuzzed(*format))
            puts((*format)->name);
    for (guint i = 0; i < G_N_ELEMENTS(others); i++)
        puts(others[i].name);
}

static void print_format(const char *path) {
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    const Format *format = format_identify((Text){bytes, size});
    puts(format ? format->name : "unknown");
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer sets the signature. */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    target = g_getenv("SPPIPE_FUZZ_TARGET");
    if (target && fuzz_target_run(target, TEXT(""), 1))
        return 0;
    if (target || *argc == 1)
        print_targets();
    for (int i = 1; !target && i < *argc; i++)
        print_format((*argv)[i]);
    exit(target != NULL);
}

int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size) {
    /* The modules cost far more than a parser. */
    enum { ANALYSE_ONE_IN = 31 };
    fuzz_target_run(target, (Text){(const char *)bytes, size}, ANALYSE_ONE_IN);
    return 0;
}
