#include "stages/parse/macrobenchmark/macrobenchmark.h"

#include <math.h>

#include "stages/parse/macrobenchmark/report_reader.h"
#include "stages/store/model/benchmark_values.h"

enum { MAX_VALUES = 100000 };

static const struct {
    const char *label;
    const char *path; /* in the context */
} facts[] = {
    {"device", "build.model"},    {"model", "build.model"},          {"brand", "build.brand"},
    {"sdk", "build.version.sdk"}, {"os_build", "build.fingerprint"}, {"cpu_locked", "cpuLocked"},
};

typedef struct {
    Source *source;
    const ParseOptions *options;
    gint64 tests;
    gint64 values;
} Reading;

static Probe probe(Text start) {
    Text json = report_after_banner(start);
    gboolean has_test =
        text_find(json, TEXT("\"className\"")) && text_find(json, TEXT("\"metrics\""));
    return text_find(json, TEXT("\"benchmarks\"")) &&
                   (has_test || text_find(json, TEXT("\"cpuCoreCount\"")))
               ? PROBE_LIKELY
               : PROBE_NO;
}

/* By letters and digits alone, as versions differ in what becomes of the rest in a file's name. */
static gboolean names_agree(const char *a, const char *b) {
    for (;; a++, b++) {
        while (*a && !g_ascii_isalnum(*a))
            a++;
        while (*b && !g_ascii_isalnum(*b))
            b++;
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static gboolean is_own(const ParseOptions *options, const char *test) {
    return options->benchmark && names_agree(options->benchmark, test);
}

static gboolean is_elsewhere(const ParseOptions *options, const char *test) {
    const GPtrArray *traced = options->traced_benchmarks;
    for (guint i = 0; traced && i < traced->len; i++)
        if (names_agree(traced->pdata[i], test))
            return !is_own(options, test);
    return FALSE;
}

/* Tools that pass the file on can put its numbers in quotes. */
static double number_at(json_object *object, const char *key) {
    const char *text = report_text(object, key);
    double number = NAN;
    return text && text_to_double(text_of(text), &number) ? number : NAN;
}

static void add_metrics(Reading *reading, json_object *metrics, const char *const *keys,
                        BenchmarkValue value, gint64 line) {
    if (!json_object_is_type(metrics, json_type_object))
        return;
    for (struct lh_entry *entry = json_object_get_object(metrics)->head; entry;
         entry = entry->next) {
        json_object *metric = lh_entry_v(entry);
        g_autofree char *name = text_to_utf8(text_of(lh_entry_k(entry)));
        for (const char *const *key = keys; *key && ++reading->values <= MAX_VALUES; key++) {
            g_autofree char *figure = g_ascii_strdown(*key, -1);
            value.metric = name;
            value.figure = figure;
            value.value = number_at(metric, *key);
            value.min = number_at(metric, "minimum");
            value.max = number_at(metric, "maximum");
            if (!isfinite(value.value))
                source_count_damage(reading->source, ISSUE_CORRUPT,
                                    "figures of a test are missing or no number", "line", line);
            else if (!source_add_benchmark_value(reading->source, &value))
                source_count_damage(reading->source, ISSUE_CORRUPT,
                                    "figures are given twice for one Class.test, and count only "
                                    "where they agree",
                                    "line", line);
        }
    }
}

static void add_test(Reading *reading, json_object *test, gint64 line) {
    const char *class_name = report_text(test, "className");
    const char *name = report_text(test, "name");
    if (!class_name || !name) {
        source_count_damage(reading->source, ISSUE_CORRUPT,
                            "tests are no JSON, or lack name or className", "line", line);
        return;
    }
    for (const char *at = class_name; *at; at++)
        class_name = *at == '.' || *at == '$' ? at + 1 : class_name;
    g_autofree char *joined = g_strjoin(".", class_name, name, NULL);
    g_autofree char *scope = text_to_utf8(text_of(joined));
    if (is_elsewhere(reading->options, scope))
        return;
    BenchmarkValue value = {scope, .iterations = number_at(test, "repeatIterations"),
                            .is_own = is_own(reading->options, scope)};
    add_metrics(reading, json_object_object_get(test, "metrics"),
                (const char *const[]){"median", NULL}, value, line);
    add_metrics(reading, json_object_object_get(test, "sampledMetrics"),
                (const char *const[]){"P50", "P90", "P95", "P99", NULL}, value, line);
}

static gboolean add_part(ReportPart part, json_object *object, gint64 line, gpointer data) {
    Reading *reading = data;
    if (part == REPORT_TEST) {
        reading->tests++;
        add_test(reading, object, line);
    } else if (!object) {
        source_count_damage(reading->source, ISSUE_CORRUPT, "contexts are no JSON", "line", line);
    }
    for (guint i = 1; part == REPORT_CONTEXT && i < G_N_ELEMENTS(facts); i++)
        if (report_text(object, facts[i].path))
            source_set_info(reading->source, facts[i].label,
                            text_of(report_text(object, facts[i].path)));
    return reading->values <= MAX_VALUES;
}

/* Damage is no failure, which would fail the run of every trace beside the file. */
static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    Reading reading = {source, options};
    g_autoptr(GError) fault = NULL;
    source->clock = SOURCE_CLOCK_OWN;
    report_read(input, add_part, &reading, &fault);
    if (reading.values > MAX_VALUES)
        return FAIL(error, ERROR_UNSUPPORTED, "past the limit of %d figures in one file",
                    MAX_VALUES);
    if (fault && fault->code != ERROR_CORRUPT)
        return FAIL(error, fault->code, "%s", fault->message);
    if (fault)
        source_add_issue(source, ISSUE_TRUNCATED, "%s", fault->message);
    else if (!reading.tests)
        source_add_issue(source, ISSUE_EMPTY, "it lists no test");
    return TRUE;
}

static gboolean add_labels(ReportPart part, json_object *object, G_GNUC_UNUSED gint64 line,
                           gpointer labels) {
    for (guint i = 0; part == REPORT_CONTEXT && i < G_N_ELEMENTS(facts); i++) {
        const char *given = report_text(object, facts[i].path);
        g_autofree char *value = text_to_utf8(text_trim(text_of(given ? given : "")));
        if (*value)
            g_variant_builder_add(labels, "{ss}", facts[i].label, value);
    }
    return part != REPORT_CONTEXT;
}

GVariant *macrobenchmark_labels(Input *input) {
    GVariantBuilder labels;
    g_variant_builder_init(&labels, G_VARIANT_TYPE("a{ss}"));
    report_read(input, add_labels, &labels, NULL);
    return g_variant_builder_end(&labels);
}

const Format macrobenchmark_format = {
    .name = "macrobenchmark",
    .description = "Macrobenchmark's and Microbenchmark's benchmarkData.json",
    .role = ROLE_RECORDING,
    .probe = probe,
    .parse = parse,
};
