#include "stages/report/job/overview_sheet.h"

#include "stages/report/job/check_text.h"
#include "stages/report/job/story_words.h"
#include "stages/report/job/verdict_notes.h"
#include "stages/report/text/prose.h"

enum { TEXT_COLUMNS = 10, MAX_DETAILED = 10, MAX_GRID_COLUMNS = 1000 };

static void put_line(Sheet *sheet, const char *word, Tone tone, const char *text) {
    sheet_put_status(sheet, word, tone);
    sheet_put_wide(sheet, text, TEXT_COLUMNS);
    sheet_end_row(sheet);
}

static void add_findings(Sheet *sheet, const Findings *findings) {
    for (guint i = 0; i < findings->stories->len; i++) {
        const Story *story = findings->stories->pdata[i];
        g_autofree char *number = story_number(findings->stories, i);
        g_autofree char *word = g_strconcat(number, verdict_name(story->verdict), NULL);
        g_autofree char *sentence = prose_plain(story->sentence);
        put_line(sheet, word, check_tone(story_lead(story)), sentence);
    }
    for (guint i = 0; i < findings->gaps->len; i++) {
        g_autofree char *gap = prose_plain(findings->gaps->pdata[i]);
        put_line(sheet, "data", TONE_WARNING, gap);
    }
    g_autoptr(GPtrArray) cautions = job_cautions(findings->job);
    for (guint i = 0; i < cautions->len; i++)
        put_line(sheet, "warning", TONE_WARNING, cautions->pdata[i]);
}

static void add_grid(Sheet *sheet, const Grid *grid) {
    guint columns = MIN(grid->columns->len, MAX_GRID_COLUMNS);
    g_autofree const char **headers = g_new0(const char *, columns + 2);
    headers[0] = "";
    memcpy(headers + 1, grid->columns->pdata, columns * sizeof *headers);
    sheet_add_section(sheet, headers);
    for (guint row = 0; row < grid->rows->len; row++) {
        sheet_put_text(sheet, grid->rows->pdata[row]);
        for (guint column = 0; column < columns; column++) {
            GridCell cell = grid_cell(grid, row, column);
            gboolean is_bad = cell.check && check_is_bad(cell.check);
            g_autofree char *brief = is_bad ? check_brief(cell.check) : NULL;
            g_autofree char *text = g_strjoin(" ", cell.word, brief, NULL);
            sheet_put_status(sheet, text, cell.tone);
        }
        sheet_end_row(sheet);
    }
}

static void put_said(Sheet *sheet, const char *role, const char *text) {
    sheet_put_text(sheet, role);
    sheet_put_remark(sheet, text);
    sheet_end_row(sheet);
}

static void put_detail(Sheet *sheet, const char *role, Detail detail) {
    g_autofree char *text = g_strconcat(detail.title, *detail.name ? " (" : "", detail.name,
                                        *detail.name ? "): " : ": ", detail.outcome, NULL);
    put_said(sheet, role, text);
    detail_clear(&detail);
}

static void put_trend(Sheet *sheet, const Trend *trend) {
    if (!trend)
        return;
    sheet_end_row(sheet);
    sheet_put_chart(sheet, trend->chart);
}

static void add_story(Sheet *sheet, const Summary *summary, guint index) {
    const Story *story = summary->findings->stories->pdata[index];
    const Check *lead = story_lead(story);
    g_autofree char *number = story_number(summary->findings->stories, index);
    g_autofree char *heading = g_strconcat(number, "Detail", NULL);
    g_autofree char *onset = story_onset(story);
    sheet_add_section(sheet, (const char *const[]){heading, NULL});
    put_trend(sheet, trends_find(summary->trends, lead));
    for (guint i = 0; i < story->measures->len; i++)
        put_detail(sheet, i ? "with it" : "what", measure_detail(story->measures->pdata[i]));
    put_said(sheet, "when", onset);
    for (guint i = 0; i < lead->causes->len; i++)
        put_detail(sheet, i ? NULL : "what moved",
                   cause_detail(&g_array_index(lead->causes, Cause, i)));
}

void add_overview_sheet(Book *book, const Summary *summary) {
    const Findings *findings = summary->findings;
    const JobResult *job = findings->job;
    Sheet *sheet = book_add_sheet(book, "Overview");
    g_autofree char *title =
        g_strjoin(" ", job->name ? job->name : "Verdicts", job->verdicts->build, NULL);
    g_autofree char *tally = verdicts_tally(job->verdicts);
    sheet_add_title(sheet, g_strchomp(title));
    put_line(sheet, job_status_word(job), job_tone(job), tally);
    sheet_end_row(sheet);
    add_findings(sheet, findings);
    if (grid_is_worth_showing(findings->grid))
        add_grid(sheet, findings->grid);
    for (guint i = 0; i < MIN(findings->stories->len, MAX_DETAILED); i++)
        add_story(sheet, summary, i);
    if (!findings->stories->len && summary->trends->drawn->len)
        put_trend(sheet, summary->trends->drawn->pdata[0]);
}
