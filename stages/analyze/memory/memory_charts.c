#include "stages/analyze/memory/memory_charts.h"

#include "stages/analyze/memory/footprints.h"
#include "stages/analyze/memory/growth.h"
#include "stages/analyze/sampled/sampled.h"
#include "stages/analyze/time/time_chart.h"

enum { DEFAULT_LINES = 6, MOST_LINES = 24, MOST_LAYERS = 8 };

/* Draws the sum of some kinds of one process's memory. */
typedef struct {
    const char *name;
    guint owner;
    guint32 kinds;   /* a bit for each MemoryKind */
    MemoryKind lead; /* the line is drawn while this is known */
} Line;

static double size_kib(const Memory *memory, const Line *line, const MemoryState *state) {
    const MemoryOwner *owner = &g_array_index(memory->owners, MemoryOwner, line->owner);
    double kib = 0;
    /* A part that is logged late did not come from nothing. */
    for (int kind = 0; kind < MEMORY_KINDS; kind++)
        if (line->kinds >> kind & 1)
            kib += state->values[kind] == MEMORY_UNKNOWN ? MAX(owner->first_values[kind], 0)
                                                         : state->values[kind];
    return kib;
}

static Track new_track(const Source *source) {
    Track track = {0};
    spool_init(&track.samples, source->store->scratch, sizeof(TrackValue));
    return track;
}

/* Frees the track's samples. */
static void draw_track(Chart *chart, const char *name, const Span *span, Track *track) {
    sampled_plot_track(chart, name, track, span, 1.0 / 1024);
    time_chart_include(chart, span);
    spool_clear(&track->samples);
}

/* All processes' states lie in one spool, which is read once. `count` is at most MOST_LINES. */
static void draw_lines(Analysis *analysis, const Source *source, Chart *chart, const Line *lines,
                       guint count) {
    const Memory *memory = source->memory;
    Track tracks[MOST_LINES];
    for (guint i = 0; i < count; i++)
        tracks[i] = new_track(source);
    g_auto(SpoolCursor) states = spool_cursor(&memory->states);
    for (const MemoryState *state; (state = spool_next(&states));)
        for (guint i = 0; i < count; i++)
            if (state->owner == lines[i].owner)
                track_add(&tracks[i], state->ts_ns, size_kib(memory, &lines[i], state));
    for (guint i = 0; i < count; i++) {
        const MemoryOwner *owner = &g_array_index(memory->owners, MemoryOwner, lines[i].owner);
        g_autoptr(Span) span =
            analysis_span_over(analysis, source, memory_known_time(source, owner, lines[i].lead));
        draw_track(chart, lines[i].name, span, &tracks[i]);
    }
}

static gboolean matches_any(char **patterns, const char *name) {
    while (*patterns && !g_pattern_match_simple(*patterns, name))
        patterns++;
    return *patterns != NULL;
}

Chart *memory_chart_of_traced(Analysis *analysis, const Source *source, char **patterns) {
    g_autoptr(GPtrArray) all = footprints_by_peak(analysis, source, MEMORY_RSS);
    Chart *chart = time_chart_new("memory", "Memory by process", analysis_span(analysis, source),
                                  "RSS", "MiB");
    chart->y[0].min = 0;
    Line lines[MOST_LINES];
    guint count = 0;
    for (guint i = 0; i < all->len && count < MOST_LINES; i++) {
        const Footprint *process = all->pdata[i];
        if (*patterns ? matches_any(patterns, process->name)
                      : i < DEFAULT_LINES || analysis_is_app(analysis, process->name))
            lines[count++] = (Line){process->name, process->owner, 1 << MEMORY_RSS, MEMORY_RSS};
    }
    draw_lines(analysis, source, chart, lines, count);
    return chart;
}

static Chart *new_stack(Analysis *analysis, const Source *source, const char *process,
                        const char *label, double growth_kib) {
    g_autofree char *title = g_strconcat("Memory of ", process, NULL);
    Chart *chart =
        time_chart_new("memory_stack", title, analysis_span(analysis, source), label, "MiB");
    chart->y[0].min = 0;
    chart_set_note(chart, "Stacked: each part lies on those below it");
    g_autofree char *trend = g_strdup_printf("Growth: %+.1f MiB a minute", growth_kib / 1024);
    if (!isnan(growth_kib))
        chart_extend_note(chart, trend);
    return chart;
}

static Chart *fill_layers(Chart *chart) {
    for (guint i = 0; i < chart->series->len; i++)
        ((Series *)chart->series->pdata[i])->filled = TRUE;
    return chart;
}

Chart *memory_stack_of_traced(Analysis *analysis, const Source *source) {
    static const struct {
        MemoryKind kind;
        const char *name;
    } layers[] = {{MEMORY_ANON, "anonymous"},
                  {MEMORY_SWAP, "+ swap"},
                  {MEMORY_FILE, "+ files"},
                  {MEMORY_SHARED, "+ shared"},
                  {MEMORY_GPU, "+ GPU"}};
    g_autoptr(GPtrArray) all = footprints_by_peak(analysis, source, MEMORY_ANON);
    if (!all->len)
        return NULL;
    const Footprint *process = all->pdata[0];
    for (guint i = 0; i < all->len; i++)
        if (!g_strcmp0(((const Footprint *)all->pdata[i])->name, analysis->options->app))
            process = all->pdata[i];
    Chart *chart = new_stack(analysis, source, process->name, "Memory", process->growth);
    Line lines[G_N_ELEMENTS(layers)];
    guint count = 0;
    guint32 kinds = 0;
    for (guint i = 0; i < G_N_ELEMENTS(layers); i++) {
        kinds |= 1U << layers[i].kind;
        if (process->peaks[layers[i].kind] > 0)
            lines[count++] = (Line){layers[i].name, process->owner, kinds, MEMORY_ANON};
    }
    draw_lines(analysis, source, chart, lines, count);
    return fill_layers(chart);
}

/* At the times of the process's total, so that the sum has its gaps. */
static void sum_parts(const Track *total, const Track *const *parts, guint count, Track *sum) {
    SpoolCursor cursors[MOST_LAYERS];
    double held[MOST_LAYERS] = {0};
    for (guint i = 0; i < count; i++)
        cursors[i] = spool_cursor(&parts[i]->samples);
    g_auto(SpoolCursor) totals = spool_cursor(&total->samples);
    for (const TrackValue *dump; (dump = spool_next(&totals));) {
        double kib = isnan(dump->value) ? NAN : 0;
        for (guint i = 0; i < count; i++) {
            for (const TrackValue *part;
                 (part = spool_peek(&cursors[i])) && part->ts_ns <= dump->ts_ns;
                 spool_next(&cursors[i]))
                held[i] = part->value;
            kib += held[i];
        }
        track_add(sum, dump->ts_ns, kib);
    }
    for (guint i = 0; i < count; i++)
        spool_cursor_clear(&cursors[i]);
}

static const Track *find_part(const Sampled *process, const char *part) {
    g_autofree char *name = g_strconcat(process->name, "/", part, NULL);
    const Source *source = process->source;
    for (guint i = 0; i < source->tracks->len; i++) {
        const Track *track = source->tracks->pdata[i];
        if (track->kind == TRACK_COUNTER &&
            !g_strcmp0(names_text(source->store->names, track->name), name))
            return track;
    }
    return NULL;
}

Chart *memory_stack_of_dumps(Analysis *analysis) {
    static const char *const parts[] = {"Java Heap", "Native Heap",   "Code",  "Stack",
                                        "Graphics",  "Private Other", "System"};
    g_autoptr(GPtrArray) all = sampled_rank_by_peak(analysis, TRACK_MEMORY_PSS);
    if (!all->len)
        return NULL;
    const Sampled *process = all->pdata[0];
    for (guint i = 0; i < all->len; i++)
        if (!g_strcmp0(((const Sampled *)all->pdata[i])->name, analysis->options->app))
            process = all->pdata[i];
    const Track *tracks[MOST_LAYERS];
    const char *names[MOST_LAYERS];
    guint count = 0;
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        if ((tracks[count] = find_part(process, parts[i])))
            names[count++] = parts[i];
    g_autoptr(Span) span = sampled_span(analysis, process);
    Chart *chart = new_stack(analysis, process->source, process->name, "PSS",
                             growth_of_track(span, process->track));
    for (guint i = 0; i < count && span->counted_ns; i++) {
        g_autofree char *name = g_strconcat(i ? "+ " : "", names[i], NULL);
        Track sum = new_track(process->source);
        sum_parts(process->track, tracks, i + 1, &sum);
        draw_track(chart, name, span, &sum);
    }
    return fill_layers(chart);
}
