#include "stages/report/job/index_findings.h"

#include "stages/report/html/chart_block.h"
#include "stages/report/job/check_text.h"
#include "stages/report/job/story_words.h"
#include "stages/report/job/verdict_notes.h"
#include "stages/report/text/json_lists.h"
#include "stages/report/text/prose.h"
#include "stages/store/results/metric_title.h"

/* Those past these are only in the tables of checks and runs. */
enum { MAX_STORIES = 20, MAX_GAPS = 20, MAX_LEADS = 12, MAX_MEASURES = 12 };

static void add_overflow(Page *page, guint count, guint shown) {
    g_autofree char *note = g_strdup_printf("And %u more, in the tables below.", count - shown);
    page_add_note(page, NULL, count > shown ? note : NULL);
}

static void add_sentences(Page *page, const GPtrArray *stories) {
    for (guint i = 0; i < MIN(stories->len, MAX_STORIES); i++) {
        const Story *story = stories->pdata[i];
        g_autofree char *number = story_number(stories, i);
        g_autofree char *sentence = prose_plain(story->sentence);
        JsonWriter *json = page_open_block(page, "finding");
        json_put_string(json_key(json, "verdict"), verdict_name(story->verdict));
        json_put_string(json_key(json, "number"), number);
        json_put_string(json_key(json, "text"), sentence);
        json_put_int(json_key(json, "index"), i);
        json_close_object(json);
    }
    add_overflow(page, stories->len, MAX_STORIES);
}

static void add_gaps(Page *page, const Findings *findings) {
    for (guint i = 0; i < MIN(findings->gaps->len, MAX_GAPS); i++) {
        g_autofree char *gap = prose_plain(findings->gaps->pdata[i]);
        page_add_note(page, "incomplete", gap);
    }
    add_overflow(page, findings->gaps->len, MAX_GAPS);
    g_autoptr(GPtrArray) cautions = job_cautions(findings->job);
    for (guint i = 0; i < cautions->len; i++)
        page_add_note(page, "incomplete", cautions->pdata[i]);
}

static void put_grid_cell(Page *page, GridCell cell, RunLinks *links) {
    static const char *const statuses[] = {[TONE_GOOD] = "pass",
                                           [TONE_WARNING] = "incomplete",
                                           [TONE_BAD] = "fail",
                                           [TONE_NEUTRAL] = ""};
    JsonWriter *json = &page->json;
    g_autofree char *detail = grid_cell_detail(cell);
    json_open_object(json);
    json_key(json, "word");
    page_put_path(page, cell.word,
                  cell.check ? run_links_of_build(links, cell.check, cell.check->build) : NULL);
    json_put_string(json_key(json, "status"), statuses[cell.tone]);
    json_put_string(json_key(json, "detail"), detail);
    json_close_object(json);
}

static void add_grid(Page *page, const Grid *grid, RunLinks *links) {
    JsonWriter *json = page_open_block(page, "grid");
    json_put_strings(json_key(json, "rows"), grid->rows);
    json_put_strings(json_key(json, "columns"), grid->columns);
    json_open_array(json_key(json, "cells"));
    for (guint row = 0; row < grid->rows->len; row++) {
        json_open_array(json);
        for (guint column = 0; column < grid->columns->len; column++)
            put_grid_cell(page, grid_cell(grid, row, column), links);
        json_close_array(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static void put_detail(JsonWriter *json, Detail detail) {
    json_open_object(json);
    json_put_string(json_key(json, "title"), detail.title);
    json_put_string(json_key(json, "name"), detail.name);
    json_put_string(json_key(json, "outcome"), detail.outcome);
    json_close_object(json);
    detail_clear(&detail);
}

static void put_lead(Page *page, const Check *check, RunLinks *links) {
    JsonWriter *json = &page->json;
    g_autofree char *outcome = check_outcome(check);
    const char *const builds[][2] = {
        {"lastGood", check->last_good}, {"firstBad", check->since}, {"judged", check->build}};
    json_open_object(json);
    json_put_string(json_key(json, "series"), check->series);
    json_put_string(json_key(json, "outcome"), outcome);
    for (guint i = 0; i < G_N_ELEMENTS(builds); i++) {
        json_key(json, builds[i][0]);
        page_put_path(page, builds[i][1], run_links_of_build(links, check, builds[i][1]));
    }
    json_close_object(json);
}

static void add_evidence(Page *page, const GPtrArray *stories, guint index, RunLinks *links) {
    const Story *story = stories->pdata[index];
    const Check *lead = story_lead(story);
    g_autofree char *heading = story_heading(stories, index);
    g_autofree char *name = metric_config_name(lead->metric, lead->scope);
    JsonWriter *json = page_open_block(page, "evidence");
    json_put_int(json_key(json, "index"), index);
    json_put_string(json_key(json, "title"), heading);
    json_put_string(json_key(json, "name"), name);
    json_put_string(json_key(json, "reason"), lead->reason);
    json_open_array(json_key(json, "leads"));
    for (guint i = 0; i < MIN(story_leads(story)->len, MAX_LEADS); i++)
        put_lead(page, story_leads(story)->pdata[i], links);
    json_close_array(json);
    json_open_array(json_key(json, "others"));
    for (guint i = 1; i < MIN(story->measures->len, MAX_MEASURES); i++)
        put_detail(json, measure_detail(story->measures->pdata[i]));
    json_close_array(json);
    json_put_bool(json_key(json, "cut"),
                  story_leads(story)->len > MAX_LEADS || story->measures->len > MAX_MEASURES);
    json_open_array(json_key(json, "causes"));
    for (guint i = 0; i < lead->causes->len; i++)
        put_detail(json, cause_detail(&g_array_index(lead->causes, Cause, i)));
    json_close_array(json);
    json_close_object(json);
}

void index_add_trend(Page *page, const Trend *trend, RunLinks *links) {
    const GPtrArray *builds = trend->chart->categories;
    g_autoptr(GPtrArray) addresses = g_ptr_array_new_with_free_func(g_free);
    for (guint line = 0; line < trend->lines->len; line++)
        for (guint i = 0; i < builds->len; i++)
            g_ptr_array_add(addresses, page_address(run_links_of_build(
                                           links, trend->lines->pdata[line], builds->pdata[i])));
    page_add_chart(page, trend->chart, G_MAXUINT, addresses);
}

/* Among the first `count` stories. */
static gboolean is_shown(const Summary *summary, const Trend *trend, guint count) {
    for (guint i = 0; i < count; i++)
        if (g_ptr_array_find(trend->checks, story_lead(summary->findings->stories->pdata[i]), NULL))
            return TRUE;
    return FALSE;
}

gboolean index_findings_show(const Summary *summary, const Trend *trend) {
    return is_shown(summary, trend, MIN(summary->findings->stories->len, MAX_STORIES));
}

void index_add_findings(Page *page, const Summary *summary, RunLinks *links) {
    const Findings *findings = summary->findings;
    const GPtrArray *stories = findings->stories;
    g_autofree char *rest = job_rest(findings->job);
    page_open_section(page, "Findings");
    add_sentences(page, stories);
    add_gaps(page, findings);
    if (grid_is_worth_showing(findings->grid))
        add_grid(page, findings->grid, links);
    page_add_note(page, NULL,
                  findings->job->verdicts->checks->len
                      ? rest
                      : "Nothing was checked against a budget or a baseline.");
    page_close_section(page);
    page_open_section(page, "Detail");
    for (guint i = 0; i < MIN(stories->len, MAX_STORIES); i++) {
        const Trend *trend = trends_find(summary->trends, story_lead(stories->pdata[i]));
        add_evidence(page, stories, i, links);
        if (trend && !is_shown(summary, trend, i))
            index_add_trend(page, trend, links);
    }
    page_close_section(page);
}
