/* dumpsys gfxinfo: for each process a summary, and for each of its windows a summary, a table of
 * stage times, a framestats CSV, or several of these. */
#include <math.h>

#include "stages/parse/dumpsys/fields.h"
#include "stages/parse/dumpsys/framestats.h"
#include "stages/store/model/device_reports.h"

#define HEADING TEXT("Applications Graphics Acceleration Info")
#define PROCESS_HEADING TEXT("** Graphics info for pid")
#define TABLE_MARK TEXT("---PROFILEDATA---")

enum { PREPARE = 1, LONGEST_OVERLAP = 512 };

typedef struct {
    double ms[RENDER_STAGES];
} Stages;

typedef struct {
    gint64 pid;
    char *process;
    char *window;   /* NULL before the process's first */
    char *instance; /* the window's object, as two windows can share a title */

    gboolean in_summary;
    RenderSummary summary;
    Framestats framestats;
    gint64 open_table_line;  /* of a ---PROFILEDATA--- that has not been closed; else 0 */
    guint stage_columns;     /* 0 outside a table of stages */
    GArray *stages;          /* Stages */
    GHashTable *last_stages; /* a window -> its table in the dump before */
} Gfxinfo;

static const char *process_of(const DumpLog *log, const Gfxinfo *gfx) {
    if (gfx->process)
        return gfx->process;
    return log->subject ? log->subject : "";
}

static const char *window_of(const DumpLog *log, const Gfxinfo *gfx) {
    if (gfx->window)
        return gfx->window;
    return *process_of(log, gfx) ? process_of(log, gfx) : "gfxinfo";
}

/* Rows have no times, so the rows that two dumps share are told by their values. */
static guint overlap_of(const GArray *before, const GArray *after) {
    guint rows = before ? MIN(MIN(before->len, after->len), LONGEST_OVERLAP) : 0;
    while (rows && memcmp(&g_array_index(before, Stages, before->len - rows), after->data,
                          rows * sizeof(Stages)) != 0)
        rows--;
    return rows;
}

static void end_stages(DumpLog *log, Gfxinfo *gfx) {
    gfx->stage_columns = 0;
    if (!gfx->stages)
        return;
    if (!gfx->last_stages)
        gfx->last_stages =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    char *key = g_strjoin("\n", process_of(log, gfx), window_of(log, gfx), gfx->instance, NULL);
    for (guint i = overlap_of(g_hash_table_lookup(gfx->last_stages, key), gfx->stages);
         i < gfx->stages->len; i++)
        source_add_render_stages(log->source, process_of(log, gfx), window_of(log, gfx),
                                 g_array_index(gfx->stages, Stages, i).ms);
    g_hash_table_insert(gfx->last_stages, key, g_steal_pointer(&gfx->stages));
}

static void end_section(DumpLog *log, Gfxinfo *gfx) {
    if (gfx->in_summary && gfx->summary.frames > 0)
        source_add_render_summary(log->source, process_of(log, gfx), gfx->window ? gfx->window : "",
                                  &gfx->summary);
    gfx->in_summary = FALSE;
    framestats_end(&gfx->framestats);
    end_stages(log, gfx);
}

static void forget_process(Gfxinfo *gfx) {
    gfx->pid = 0;
    g_clear_pointer(&gfx->process, g_free);
    g_clear_pointer(&gfx->window, g_free);
    g_clear_pointer(&gfx->instance, g_free);
}

static void check_table_closed(DumpLog *log, Gfxinfo *gfx) {
    if (gfx->open_table_line)
        source_count_damage(log->source, ISSUE_TRUNCATED,
                            "tables of framestats that end before their ---PROFILEDATA---", "line",
                            gfx->open_table_line);
    gfx->open_table_line = 0;
}

static void end(DumpLog *log, gpointer state) {
    check_table_closed(log, state);
    end_section(log, state);
    forget_process(state);
}

static void begin_window(DumpLog *log, Gfxinfo *gfx, Text title, Text instance) {
    end_section(log, gfx);
    g_free(gfx->window);
    g_free(gfx->instance);
    gfx->window = text_to_utf8(title);
    gfx->instance = text_to_utf8(instance);
}

static gboolean read_heading(DumpLog *log, Gfxinfo *gfx, Text line) {
    const char *view = text_find(line, TEXT("/android.view.ViewRoot"));
    Text name;
    if (text_has_key(line, HEADING)) {
        end(log, gfx);
        return TRUE;
    }
    if (text_take_key(&line, PROCESS_HEADING)) {
        end(log, gfx);
        if (heading_read_process(line, &gfx->pid, &name))
            gfx->process = text_to_utf8(name);
        dump_log_poll_frames(log, 0);
        return TRUE;
    }
    if (view) {
        Text object = text_between(view, text_end(line));
        begin_window(log, gfx, text_between(line.at, view), text_take_word(&object));
        return TRUE;
    }
    if (!text_take_key(&line, TEXT("Window:")))
        return FALSE;
    if (!gfx->window || !text_equal(line, text_of(gfx->window)))
        begin_window(log, gfx, line, TEXT(""));
    return TRUE;
}

static gboolean read_summary(DumpLog *log, Gfxinfo *gfx, Text line) {
    static const char *const percentiles[RENDER_PERCENTILES] = {
        "50th percentile:", "90th percentile:", "95th percentile:", "99th percentile:"};
    RenderSummary *summary = &gfx->summary;
    gint64 number = 0;
    if (text_take_key(&line, TEXT("Stats since:")) && text_take_int(&line, &number)) {
        end_section(log, gfx);
        gfx->in_summary = TRUE;
        *summary = (RenderSummary){number, 0, NAN, {NAN, NAN, NAN, NAN}};
    }
    if (!gfx->in_summary)
        return FALSE;
    if (text_take_key(&line, TEXT("Total frames rendered:")) && !log->line.unterminated &&
        text_take_int(&line, &number) && number <= G_MAXUINT32)
        summary->frames = number;
    else if (text_take_key(&line, TEXT("Janky frames:")) && text_take_int(&line, &number) &&
             line.size)
        summary->janky = (double)number;
    for (int i = 0; i < RENDER_PERCENTILES; i++)
        if (text_take_key(&line, text_of(percentiles[i])) && text_take_int(&line, &number) &&
            line.size)
            summary->percentiles_ms[i] = (double)number;
    return summary->frames > 0;
}

static gboolean read_stages(DumpLog *log, Gfxinfo *gfx, Text line) {
    Text fields[RENDER_STAGES];
    Stages stages = {{NAN, NAN, NAN, NAN}};
    gboolean whole = fields_split(line, fields, RENDER_STAGES) == gfx->stage_columns;
    for (guint i = 0; whole && i < gfx->stage_columns; i++) {
        double *ms = &stages.ms[i < PREPARE ? i : i + RENDER_STAGES - gfx->stage_columns];
        whole = written_number_read(fields[i], DECIMAL_EITHER, ms) && *ms >= 0;
    }
    if (!whole) {
        dump_log_damage(log, "rows of stage times that could not be read");
        return FALSE;
    }
    if (!gfx->stages)
        gfx->stages = g_array_new(FALSE, FALSE, sizeof(Stages));
    g_array_append_val(gfx->stages, stages);
    return TRUE;
}

static gboolean begin_table(DumpLog *log, Gfxinfo *gfx, Text line) {
    if (framestats_is_header(line)) {
        end_section(log, gfx);
        framestats_begin(log, &gfx->framestats, line,
                         rings_find(log->rings, FRAMES_GFXINFO, window_of(log, gfx),
                                    process_of(log, gfx), gfx->pid,
                                    gfx->instance ? gfx->instance : ""));
        return TRUE;
    }
    if (!text_has_key(line, TEXT("Draw")) || !text_ends(line, TEXT("Execute")))
        return FALSE;
    end_section(log, gfx);
    guint columns = fields_split(line, NULL, 0);
    gfx->stage_columns = CLAMP(columns, RENDER_STAGES - 1, RENDER_STAGES);
    return TRUE;
}

static gboolean read_line(DumpLog *log, gpointer state, Text line) {
    Gfxinfo *gfx = state;
    if (g_ascii_isdigit(*line.at) && gfx->framestats.ring)
        return framestats_read_row(log, &gfx->framestats, line);
    if (g_ascii_isdigit(*line.at) && gfx->stage_columns)
        return read_stages(log, gfx, line);
    if (g_ascii_isdigit(*line.at) && fields_split(line, NULL, 0) == gfx->framestats.column_count)
        dump_log_damage(log, "rows of framestats that another line cut off from their header");
    if (text_equal(line, TABLE_MARK))
        gfx->open_table_line = gfx->open_table_line || gfx->framestats.ring ? 0 : log->line.number;
    framestats_end(&gfx->framestats);
    end_stages(log, gfx);
    return !dump_log_uptime(log, line) && !read_heading(log, gfx, line) &&
           !begin_table(log, gfx, line) && read_summary(log, gfx, line);
}

static gboolean opens(Text line) {
    return text_has_key(line, HEADING) || text_has_key(line, PROCESS_HEADING) ||
           text_equal(line, TABLE_MARK) || framestats_is_header(line);
}

static void clear(gpointer state) {
    Gfxinfo *gfx = state;
    g_clear_pointer(&gfx->last_stages, g_hash_table_unref);
}

const DumpKind gfxinfo_dump = {
    .opens = opens,
    .read = read_line,
    .end = end,
    .state_size = sizeof(Gfxinfo),
    .clear_state = clear,
    .why_empty =
        "gfxinfo has no frames: the app was not running or drew nothing, or it is a game "
        "that draws to a SurfaceView, which needs `dumpsys SurfaceFlinger --latency LAYER`",
};
