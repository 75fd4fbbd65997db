/* Loads what the history knows of each run's sources, and finds recordings that came before. */
#include "stages/judge/fitness.h"

static RunFacts *facts_at(const Judge *judge, Query *row, int column) {
    const PastRun *run = g_hash_table_lookup(judge->history->runs,
                                             GSIZE_TO_POINTER(sqlite3_column_int64(row, column)));
    return run ? &judge->fitness->runs[run->index] : NULL;
}

static void load_facts(Judge *judge) {
    History *history = judge->history;
    g_autoptr(Query) runs = database_query(
        history->database,
        "SELECT run.id, origin, repeats FROM run JOIN build ON build.id = run.build");
    while (database_next(history->database, runs)) {
        RunFacts *facts = facts_at(judge, runs, 0);
        if (!facts)
            continue;
        facts->origin = query_keep(runs, 1, history->texts);
        facts->repeats = sqlite3_column_int(runs, 2);
    }
    g_autoptr(Query) rows =
        database_query(history->database, "SELECT " SOURCE_FACT_COLUMNS ", gone, run FROM source");
    while (database_next(history->database, rows)) {
        int last = sqlite3_column_count(rows) - 1;
        RunFacts *facts = facts_at(judge, rows, last);
        if (!facts)
            continue;
        PastSource source = {source_facts_at(rows, history->texts),
                             sqlite3_column_int(rows, last - 1)};
        if (!facts->sources)
            facts->sources = g_array_sized_new(FALSE, FALSE, sizeof(PastSource), 1);
        g_array_append_val(facts->sources, source);
    }
}

static void load_phase_facts(Judge *judge) {
    History *history = judge->history;
    g_autoptr(Query) rows = database_query(history->database, "SELECT " PHASE_FACT_COLUMNS
                                                              ", gone, run FROM phase_source");
    while (database_next(history->database, rows)) {
        int last = sqlite3_column_count(rows) - 1;
        RunFacts *facts = facts_at(judge, rows, last);
        PhaseFacts own = phase_facts_at(rows, history->texts);
        for (guint i = 0; facts && i < source_count(facts); i++) {
            if (source_at(facts, i)->facts.format != own.format)
                continue;
            PastSource source = {phase_facts_apply(&own, source_at(facts, i)->facts),
                                 sqlite3_column_int(rows, last - 1), .phase = own.phase};
            if (!facts->phase_sources)
                facts->phase_sources = g_array_new(FALSE, FALSE, sizeof(PastSource));
            g_array_append_val(facts->phase_sources, source);
        }
    }
}

const PastSource *next_source(const RunFacts *facts, const char *phase, guint *next) {
    const GArray *sources = phase ? facts->phase_sources : facts->sources;
    while (sources && *next < sources->len) {
        const PastSource *source = &g_array_index(sources, PastSource, (*next)++);
        if (!phase || g_str_equal(source->phase, phase))
            return source;
    }
    return NULL;
}

static void place_runs(const Judge *judge, const BuildSeries *series) {
    for (guint i = 0; i < series->builds->len; i++) {
        const Build *build = series->builds->pdata[i];
        for (guint j = 0; j < build->runs->len; j++) {
            RunFacts *facts = &judge->fitness->runs[((PastRun *)build->runs->pdata[j])->index];
            facts->series = series;
            facts->build = build;
        }
    }
}

GPtrArray *series_lineage(const Judge *judge, const BuildSeries *series) {
    const Build *request = NULL;
    for (guint i = 0; !request && i < judge->candidates->len; i++) {
        const Candidate *candidate = &g_array_index(judge->candidates, Candidate, i);
        if (candidate->series == series && candidate->build && candidate->reference &&
            candidate->reference != series) {
            request = candidate->build;
            series = candidate->reference;
        }
    }
    GPtrArray *builds = g_ptr_array_new();
    for (guint i = 0; i < series->builds->len; i++) {
        Build *build = series->builds->pdata[i];
        if (!build->is_void && !(request && request->name == build->name))
            g_ptr_array_add(builds, build);
    }
    if (request)
        g_ptr_array_add(builds, (gpointer)request);
    return builds;
}

/* Returns whether the run has a copy. `first` maps a hash to the first build that had it. */
static gboolean mark_copies(const RunFacts *facts, GHashTable *first) {
    gboolean any = FALSE;
    for (guint i = 0; i < source_count(facts); i++) {
        PastSource *source = source_at(facts, i);
        const Build *earlier =
            source->facts.has_clock ? g_hash_table_lookup(first, source->facts.content) : NULL;
        if (!earlier && source->facts.has_clock)
            g_hash_table_insert(first, (gpointer)source->facts.content, (gpointer)facts->build);
        else if (earlier && earlier != facts->build)
            source->copy_of = earlier;
        for (guint j = 0; facts->phase_sources && j < facts->phase_sources->len; j++) {
            PastSource *part = &g_array_index(facts->phase_sources, PastSource, j);
            if (part->facts.format == source->facts.format)
                part->copy_of = source->copy_of;
        }
        any |= source->copy_of && source->facts.measured && !source->gone;
    }
    return any;
}

static void screen_candidate(Judge *judge, Candidate *candidate) {
    g_autoptr(GPtrArray) builds = series_lineage(judge, candidate->series);
    g_autoptr(GHashTable) first = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < builds->len; i++) {
        const Build *build = builds->pdata[i];
        for (guint j = 0; j < build->runs->len; j++) {
            RunFacts *facts = &judge->fitness->runs[((PastRun *)build->runs->pdata[j])->index];
            gboolean has_copy = mark_copies(facts, first);
            if (build != candidate->build)
                continue;
            facts->candidate = candidate;
            candidate->stale |= has_copy && !judge->request->build && !judge->rules->expected->len;
        }
    }
}

Fitness *fitness_new(Judge *judge) {
    guint count = g_hash_table_size(judge->history->runs);
    Fitness *fitness = judge->fitness = g_new(Fitness, 1);
    GDestroyNotify free_table = (GDestroyNotify)g_hash_table_unref;
    *fitness = (Fitness){g_new0(RunFacts, count), count,
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_table)};
    if (!judge->history->series->len)
        return fitness;
    for (guint i = 0; i < judge->history->series->len; i++)
        place_runs(judge, judge->history->series->pdata[i]);
    load_facts(judge);
    load_phase_facts(judge);
    for (guint i = 0; i < judge->candidates->len; i++) {
        Candidate *candidate = &g_array_index(judge->candidates, Candidate, i);
        screen_candidate(judge, candidate);
        if (candidate->in_job && !judge->request->partial)
            database_run(judge->history->database, "UPDATE build SET repeats = ? WHERE id = ?",
                         judge->rules->expected_repeats, candidate->build->id);
    }
    return fitness;
}

void fitness_free(Fitness *fitness) {
    if (!fitness)
        return;
    for (guint i = 0; i < fitness->run_count; i++) {
        g_clear_pointer(&fitness->runs[i].sources, g_array_unref);
        g_clear_pointer(&fitness->runs[i].phase_sources, g_array_unref);
    }
    g_free(fitness->runs);
    g_hash_table_unref(fitness->lengths);
    g_free(fitness);
}

gboolean shape_is_from(const Shape *shape, const char *format) {
    const char *source = shape->fingerprint + strcspn(shape->fingerprint, "=");
    source += *source != '\0';
    size_t length = strlen(format);
    return (strncmp(source, format, length) == 0 && source[length] == ';') ||
           g_str_has_prefix(source, "sql;");
}
