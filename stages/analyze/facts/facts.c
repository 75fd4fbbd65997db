#include "stages/analyze/facts/facts.h"

#include <math.h>

#include "base/order.h"
#include "stages/analyze/time/span.h"
#include "stages/store/model/poll_silences.h"
#include "stages/store/results/phase_facts.h"

/* An issue of the whole run, as when a file changed under the reader, is every source's. */
static FileDamage find_issue(const Source *source, IssueKind kind, GStringChunk *texts) {
    Database *database = source->store->database;
    g_autoptr(Query) row = database_query(
        database,
        "SELECT source, message FROM issue WHERE kind = ?1 AND (source = '' AND ?1 = 'truncated'"
        " OR source IN (SELECT path FROM source_file WHERE source = ?2))",
        issue_kind_name(kind), source->id);
    if (!database_next(database, row))
        return (FileDamage){"", ""};
    return (FileDamage){query_keep(row, 0, texts), query_keep(row, 1, texts)};
}

static gboolean differ_in_digits(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* With a file for each poll, those that hold only an error make a source of their own. Where they
 * have no times, only their names place them. */
static gint64 later_error_files(const Source *source) {
    Database *database = source->store->database;
    g_autoptr(Query) rows =
        database_query(database, "SELECT path FROM source_file WHERE format = 'dumpsys'");
    gint64 count = 0;
    while (database_next(database, rows))
        count += differ_in_digits(query_text(rows, 0), source->path) &&
                 order_naturally(query_text(rows, 0), source->path) > 0;
    return count;
}

static double answered_share(const Source *source, const Span *span) {
    g_autoptr(GArray) silences = source_silences(source);
    gint64 silent_ns = 0;
    for (guint i = 0; i < silences->len; i++)
        silent_ns += span_counted_ns(span, g_array_index(silences, Interval, i));
    if (silences->len && span->counted_ns)
        return 1 - (double)silent_ns / (double)span->counted_ns;
    gint64 later = g_str_equal(source->format, "dumpsys") ? 0 : later_error_files(source);
    gint64 files = database_int(source->store->database,
                                "SELECT count() FROM source_file WHERE source = ?", source->id);
    return later > 1 ? (double)files / (double)(files + later) : 1;
}

static gboolean has_clock(const Source *source) {
    return (interval_exists(source->extent) && source->extent.end_ns) ||
           database_int(source->store->database, "SELECT 1 FROM clock_reading WHERE source = ?",
                        source->id);
}

static void save_facts(Analysis *analysis, const Source *source, const char *content) {
    Database *database = analysis->store->database;
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    g_autofree char *trim = trim_describe(&analysis->options->trim);
    g_autofree char *prefix = g_strconcat("source=", source->format, ";", NULL);
    const Span *span = analysis_span(analysis, source);
    SourceFacts facts = {
        .format = source->format,
        .file = source->path,
        .content = content ? content : "",
        .has_clock = content && has_clock(source),
        .measured = (gboolean)database_int(
            database, "SELECT 1 FROM metric WHERE instr(fingerprint, ?) = 1", prefix),
        .trim = trim,
        .marked = analysis->options->trim.marker != NULL,
        .span = span->duration_ns ? (double)span->duration_ns / NS_PER_S : NAN,
        .answered = answered_share(source, span),
        .corrupt = find_issue(source, ISSUE_CORRUPT, texts),
        .truncated = find_issue(source, ISSUE_TRUNCATED, texts),
        .empty = find_issue(source, ISSUE_EMPTY, texts).message,
    };
    facts_add_app(analysis, source, &facts);
    source_facts_save(database, &facts);
    /* Also for values that have no times of their own, such as gfxinfo's summary. */
    if (facts.answered < 1)
        database_run(
            database,
            "UPDATE metric SET coverage = min(coverage, ?) WHERE instr(fingerprint, ?) = 1",
            facts.answered, prefix);
}

static void save_phase_facts(Analysis *analysis, const Source *source) {
    Database *database = analysis->store->database;
    const Phase *phase = analysis->phase;
    g_autofree char *trim = trim_describe(&phase->trim);
    const Span *span = analysis_span(analysis, source);
    SourceFacts app = {0};
    facts_add_app(analysis, source, &app);
    PhaseFacts facts = {phase->name,
                        source->format,
                        trim,
                        phase->trim.marker != NULL,
                        span->duration_ns ? (double)span->duration_ns / NS_PER_S : NAN,
                        answered_share(source, span),
                        app.app_lived,
                        app.app_died,
                        app.app_active};
    phase_facts_save(database, &facts);
    if (facts.answered < 1)
        database_run(database,
                     "UPDATE phase_metric SET coverage = min(coverage, ?)"
                     " WHERE phase = ? AND instr(fingerprint, 'source=' || ? || ';') = 1",
                     facts.answered, phase->name, source->format);
}

void analysis_save_facts(Analysis *analysis, GHashTable *contents) {
    const Source *source = NULL;
    for (guint i = 0; (source = analysis_source(analysis, i)); i++)
        save_facts(analysis, source, g_hash_table_lookup(contents, source->path));
    const GArray *phases = analysis->options->phases;
    for (guint i = 0; phases && i < phases->len; i++) {
        g_autoptr(Phase) phase = phase_new_named(&g_array_index(phases, NamedTrim, i));
        analysis->phase = phase;
        for (guint j = 0; (source = analysis_source(analysis, j)); j++)
            save_phase_facts(analysis, source);
        analysis->phase = analysis->whole;
    }
}
