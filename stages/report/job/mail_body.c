#include "stages/report/job/mail_body.h"

#include "stages/report/job/check_remark.h"
#include "stages/report/job/check_text.h"
#include "stages/report/job/story_words.h"
#include "stages/report/job/trend_charts.h"
#include "stages/report/job/verdict_notes.h"
#include "stages/report/mail/letter.h"
#include "stages/report/text/printable.h"
#include "stages/report/text/prose.h"
#include "stages/store/results/metric_title.h"

enum { MAX_SERIES = 6, MAX_MEASURES = 6, MAX_GAPS = 10, NAME_WIDTH = 60, EFFECT_WIDTH = 120 };

static LetterInk ink_of(Tone tone) {
    static const LetterInk inks[] = {[TONE_GOOD] = INK_GOOD,
                                     [TONE_WARNING] = INK_WARNING,
                                     [TONE_BAD] = INK_BAD,
                                     [TONE_NEUTRAL] = INK_PLAIN};
    return inks[tone];
}

static void add_overflow(Letter *letter, guint count, guint shown) {
    if (count > shown)
        letter_add(letter, LINE_ASIDE, INK_PLAIN, "And %u more, in summary.xlsx.", count - shown);
}

static void add_sentences(Letter *letter, const GPtrArray *stories) {
    for (guint i = 0; i < MIN(stories->len, MAIL_MAX_STORIES); i++) {
        const Story *story = stories->pdata[i];
        g_autofree char *sentence = prose_plain(story->sentence);
        g_autofree char *number = story_number(stories, i);
        letter_add(letter, LINE_FINDING, story->verdict == VERDICT_FAIL ? INK_BAD : INK_WARNING,
                   "%s%s", number, sentence);
    }
    add_overflow(letter, stories->len, MAIL_MAX_STORIES);
}

static void add_gaps(Letter *letter, const Findings *findings) {
    g_autoptr(GPtrArray) warnings = job_cautions(findings->job);
    if (findings->gaps->len)
        letter_add(letter, LINE_HEADING, INK_PLAIN, GAPS_HEADING);
    for (guint i = 0; i < MIN(findings->gaps->len, MAX_GAPS); i++) {
        g_autofree char *gap = prose_plain(findings->gaps->pdata[i]);
        letter_add(letter, LINE_ITEM, INK_WARNING, "%s", gap);
    }
    add_overflow(letter, findings->gaps->len, MAX_GAPS);
    for (guint i = 0; i < warnings->len; i++)
        letter_add(letter, LINE_ITEM, INK_WARNING, "%s", (const char *)warnings->pdata[i]);
}

static void add_grid(Letter *letter, const Grid *grid) {
    guint rows = MIN(grid->rows->len, GRID_MOST_ROWS);
    guint columns = MIN(grid->columns->len, GRID_MOST_COLUMNS);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(LetterCell));
    g_array_append_vals(cells, &(LetterCell){""}, 1);
    for (guint column = 0; column < columns; column++)
        g_array_append_vals(cells, &(LetterCell){grid->columns->pdata[column]}, 1);
    g_autoptr(GPtrArray) details = g_ptr_array_new_with_free_func(g_free);
    for (guint row = 0; row < rows; row++) {
        g_array_append_vals(cells, &(LetterCell){grid->rows->pdata[row]}, 1);
        for (guint column = 0; column < columns; column++) {
            GridCell cell = grid_cell(grid, row, column);
            char *detail = cell.check && check_is_bad(cell.check) ? check_brief(cell.check) : NULL;
            g_ptr_array_add(details, detail);
            g_array_append_vals(cells, &(LetterCell){cell.word, detail, ink_of(cell.tone)}, 1);
        }
    }
    letter_add_table(letter, (const LetterCell *)cells->data, rows + 1, columns + 1);
    if (grid_is_cut(grid))
        letter_add(letter, LINE_ASIDE, INK_PLAIN, "The whole grid is in summary.xlsx.");
}

/* A remark that the devices share is made once. */
static void add_leads(Letter *letter, const JobResult *job, const GPtrArray *leads) {
    g_autoptr(GHashTable) remarks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < MIN(leads->len, MAX_SERIES); i++) {
        const Check *check = leads->pdata[i];
        g_autofree char *outcome = check_outcome(check);
        char *remark = check_remark(job, check);
        gboolean is_new = g_hash_table_add(remarks, remark) && *remark;
        letter_add(letter, LINE_ITEM, INK_PLAIN, "%s: %s%s%s%s", check->series, outcome,
                   is_new ? " (" : "", is_new ? remark : "", is_new ? ")" : "");
    }
    add_overflow(letter, leads->len, MAX_SERIES);
}

static void add_detail(Letter *letter, Detail detail) {
    letter_add_titled(letter, LINE_ITEM, detail.title, detail.name, detail.outcome);
    detail_clear(&detail);
}

static void add_story(Letter *letter, const Findings *findings, guint index, const char *trend_id) {
    const Story *story = findings->stories->pdata[index];
    const Check *lead = story_lead(story);
    g_autofree char *heading = story_heading(findings->stories, index);
    g_autofree char *name = metric_config_name(lead->metric, lead->scope);
    g_autofree char *onset = story_onset(story);
    letter_add_titled(letter, LINE_HEADING, heading, name, "");
    add_leads(letter, findings->job, story_leads(story));
    letter_add(letter, LINE_ASIDE, INK_PLAIN, "%s", onset);
    if (trend_id)
        letter_add_image(letter, trend_id, "Its trend over the builds", TREND_WIDTH);
    if (story->measures->len > 1)
        letter_add(letter, LINE_CAPTION, INK_PLAIN, "With it");
    for (guint i = 1; i < MIN(story->measures->len, MAX_MEASURES); i++)
        add_detail(letter, measure_detail(story->measures->pdata[i]));
    add_overflow(letter, story->measures->len, MAX_MEASURES);
    if (lead->causes->len)
        letter_add(letter, LINE_CAPTION, INK_PLAIN, "Likely causes in %s", lead->series);
    for (guint i = 0; i < MIN(lead->causes->len, TOP_CAUSES); i++)
        add_detail(letter, cause_detail(&g_array_index(lead->causes, Cause, i)));
}

void mail_body(const Findings *findings, const MailExtras *extras, GString *text, GString *html) {
    const JobResult *job = findings->job;
    Letter letter = {text, html};
    letter_start(&letter);
    letter_add(&letter, LINE_BANNER, ink_of(job_tone(job)), "%s: %s %s", job_verdict(job),
               job->name, job->verdicts->build);
    add_sentences(&letter, findings->stories);
    add_gaps(&letter, findings);
    if (grid_is_worth_showing(findings->grid))
        add_grid(&letter, findings->grid);
    for (guint i = 0; i < MIN(findings->stories->len, MAIL_MAX_STORIES); i++)
        add_story(&letter, findings, i, extras->trend_ids[i]);
    g_autofree char *rest = job_rest(job);
    letter_add(&letter, LINE_CLOSING, INK_PLAIN, "%s", rest);
    if (findings->unread)
        letter_add(&letter, LINE_ASIDE, INK_PLAIN, "%s", findings->unread);
    guint left_out = extras->workbooks_left_out;
    if (left_out)
        letter_add(&letter, LINE_CLOSING, INK_PLAIN,
                   "%u workbook%s not attached, to keep this mail under 10 MB.", left_out,
                   left_out == 1 ? " is" : "s are");
    if (extras->report_url)
        letter_add_link(&letter, "All reports", extras->report_url);
    letter_finish(&letter);
}

static void add_clipped(GString *line, const char *lead, const char *text, guint width) {
    g_autofree char *clipped = printable_within(text, width);
    if (*clipped)
        g_string_append_printf(line, "%s%s", lead, clipped);
}

char *mail_subject(const Findings *findings) {
    const JobResult *job = findings->job;
    const Story *worst = findings->stories->len ? findings->stories->pdata[0] : NULL;
    g_autofree char *effect = worst ? prose_plain(worst->effect) : NULL;
    GString *line = g_string_new(job_verdict(job));
    add_clipped(line, " ", job->name, NAME_WIDTH);
    add_clipped(line, " ", job->verdicts->build, NAME_WIDTH);
    guint problems = findings->stories->len + findings->lacking->len;
    gboolean fails = worst && worst->verdict == VERDICT_FAIL;
    if (!fails && !job->runs->len)
        g_string_append(line, ": no runs were found");
    else if (!fails && findings->lacking->len)
        add_clipped(line, ": no data for ", findings->lacking->pdata[0], NAME_WIDTH);
    else if (worst)
        add_clipped(line, ": ", effect, EFFECT_WIDTH);
    if (problems > 1 && (fails || job->runs->len))
        g_string_append_printf(line, ", and %u more", problems - 1);
    guint stale = verdicts_count_stale_series(job->verdicts);
    if (stale)
        g_string_append_printf(line, " (%u series stale)", stale);
    if (verdicts_lack_baseline(job->verdicts))
        g_string_append(line, " (no check had a baseline)");
    return g_string_free(line, FALSE);
}
