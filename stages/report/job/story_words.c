#include "stages/report/job/story_words.h"

#include <math.h>

#include "base/order.h"
#include "stages/report/job/cause_words.h"
#include "stages/report/job/check_text.h"
#include "stages/report/job/metric_words.h"
#include "stages/report/text/prose.h"
#include "stages/store/results/metric_title.h"

enum { MOST_NAMED = 3 };

/* Each array is of const char *, in natural order. */
typedef struct {
    GPtrArray *scenarios;
    GPtrArray *devices;
    GPtrArray *series;
    GPtrArray *onsets;
    GPtrArray *builds;
} Reach;

static void add_once(GPtrArray *names, const char *name) {
    if (*name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
        g_ptr_array_add(names, (gpointer)name);
        g_ptr_array_sort(names, order_strings_naturally);
    }
}

static Reach reach_of(const GPtrArray *checks) {
    Reach reach = {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
                   g_ptr_array_new()};
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = checks->pdata[i];
        add_once(reach.scenarios, check_label(check, "scenario"));
        add_once(reach.devices, check_label(check, "device"));
        add_once(reach.series, check->series);
        add_once(reach.onsets, check->since);
        add_once(reach.builds, check->build);
    }
    return reach;
}

static void reach_clear(Reach *reach) {
    g_ptr_array_unref(reach->scenarios);
    g_ptr_array_unref(reach->devices);
    g_ptr_array_unref(reach->series);
    g_ptr_array_unref(reach->onsets);
    g_ptr_array_unref(reach->builds);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reach, reach_clear)

static void add_scenarios(GString *prose, const GPtrArray *scenarios) {
    if (scenarios->len <= MOST_NAMED) {
        prose_add_names(prose, scenarios, "and");
        return;
    }
    prose_add_count(prose, scenarios->len);
    g_string_append(prose, " scenarios");
}

static void add_devices(GString *prose, const Reach *reach, guint judged) {
    guint count = reach->devices->len;
    if (!count || judged < 2)
        return;
    g_string_append(prose, " on ");
    if (reach->series->len < count * reach->scenarios->len) {
        g_string_append(prose, "at least one device each");
    } else if (count == judged && count == 2) {
        g_string_append(prose, "both devices");
    } else if (count == judged) {
        prose_add_count(g_string_append(prose, "all "), count);
        g_string_append(prose, " devices");
    } else if (count <= MOST_NAMED) {
        prose_add_names(prose, reach->devices, "and");
    } else {
        g_string_append_printf(prose, "%u of %u devices", count, judged);
    }
}

static void add_broken_budget(GString *prose, const GPtrArray *checks) {
    const Check *lead = checks->pdata[0];
    Extent values = {0};
    Extent limits = {0};
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = checks->pdata[i];
        extent_add(&values, check->value);
        extent_add(&limits, check_rose(check) ? check->max : check->min);
    }
    prose_add_range(prose, value_beside(values.low, limits.low, lead->unit),
                    value_beside(values.high, limits.low, lead->unit));
    g_string_append(prose, check_rose(lead) ? ", over the budget of " : ", under the budget of ");
    prose_add_range(prose, value_beside(limits.low, values.low, lead->unit),
                    value_beside(limits.high, values.low, lead->unit));
}

/* "p95" or "the median", for a percentile of the main stream's frame times; else NULL. */
static const char *percentile_of(const Check *check) {
    if (!g_str_has_prefix(check->metric, "frames.p") || *check->scope)
        return NULL;
    return g_str_equal(check->metric, "frames.p50") ? "the median"
                                                    : check->metric + strlen("frames.");
}

static void add_slowdown(GString *prose, const Check *lead, const Reach *reach, Extent percent) {
    add_scenarios(prose, reach->scenarios);
    g_string_append(prose, !reach->scenarios->len       ? "frames are "
                           : reach->scenarios->len == 1 ? " is "
                                                        : " are ");
    words_add_extent(prose, percent, "%");
    g_string_append_printf(prose, " slower at %s", percentile_of(lead));
    if (*lead->phase)
        prose_add_name(g_string_append(prose, " during "), lead->phase);
}

/* A scenario such as "battle" can start a sentence as "Battle". Other names stay as they are. */
static void capitalise(GString *prose, gboolean starts_with_scenario) {
    char *first = prose->str + (starts_with_scenario && *prose->str == *PROSE_MARK);
    if (first == prose->str || first[strspn(first, "abcdefghijklmnopqrstuvwxyz")] == *PROSE_MARK)
        *first = g_ascii_toupper(*first);
}

/* Returns whether it ends inside an aside, which a comma must close. */
static gboolean add_effect(GString *prose, const GPtrArray *checks, const Reach *reach) {
    const Check *lead = checks->pdata[0];
    gboolean is_budget = lead->kind == CHECK_BUDGET;
    Movement movement = {0};
    for (guint i = 0; i < checks->len; i++)
        movement_add(&movement, ((const Check *)checks->pdata[i])->value,
                     ((const Check *)checks->pdata[i])->baseline);
    if (!is_budget && percentile_of(lead) && movement.rose && !isnan(movement.percent.low)) {
        add_slowdown(prose, lead, reach, movement.percent);
        capitalise(prose, TRUE);
        return FALSE;
    }
    words_add_subject(prose, lead->metric, lead->scope, lead->phase);
    capitalise(prose, FALSE);
    g_string_append_c(prose, ' ');
    if (is_budget)
        add_broken_budget(prose, checks);
    else
        words_add_movement(prose, &movement, lead->unit);
    if (reach->scenarios->len)
        add_scenarios(g_string_append(prose, is_budget ? ", in " : " in "), reach->scenarios);
    return is_budget && !reach->scenarios->len;
}

static gboolean all_were_good(const GPtrArray *checks) {
    for (guint i = 0; i < checks->len; i++)
        if (!*((const Check *)checks->pdata[i])->last_good)
            return FALSE;
    return TRUE;
}

static void add_when(GString *prose, const GPtrArray *checks, const Reach *reach) {
    const Check *lead = checks->pdata[0];
    if (lead->verdict == VERDICT_SUSPECT) {
        prose_add_names(g_string_append(prose, " as of "), reach->builds, "or");
        g_string_append(prose, " (not yet confirmed)");
    } else if (lead->drifted) {
        g_string_append(prose, " after a slow drift");
    } else if (all_were_good(checks) && reach->onsets->len <= MOST_NAMED) {
        prose_add_names(g_string_append(prose, " since "), reach->onsets, "or");
    }
    if (lead->stale) {
        prose_add_names(g_string_append(prose, " (last measured in "), reach->builds, "or");
        g_string_append_c(prose, ')');
    }
}

void story_put_in_words(Story *story, const JobResult *job, guint devices) {
    g_auto(Reach) reach = reach_of(story_leads(story));
    GString *prose = g_string_new(NULL);
    gboolean in_aside = add_effect(prose, story_leads(story), &reach);
    size_t aside_end = prose->len;
    add_devices(prose, &reach, devices);
    const char *branch = check_label(story_lead(story), "branch");
    if (*branch)
        prose_add_name(g_string_append(prose, " in branch "), branch);
    if (in_aside && prose->len > aside_end)
        g_string_insert_c(prose, (gssize)aside_end, ',');
    story->effect = g_strdup(prose->str);
    add_when(prose, story_leads(story), &reach);
    if (in_aside && prose->len > aside_end && prose->str[aside_end] != ',')
        g_string_insert_c(prose, (gssize)aside_end, ',');
    cause_words_add(prose, story, job);
    story->sentence = g_string_free(g_string_append_c(prose, '.'), FALSE);
}

char *story_number(const GPtrArray *stories, guint index) {
    return stories->len > 1 ? g_strdup_printf("%u. ", index + 1) : g_strdup("");
}

char *story_heading(const GPtrArray *stories, guint index) {
    const Story *story = stories->pdata[index];
    g_auto(Reach) reach = reach_of(story_leads(story));
    g_autofree char *number = story_number(stories, index);
    g_autofree char *title = check_title(story_lead(story));
    g_autoptr(GString) prose = g_string_new(NULL);
    if (reach.scenarios->len)
        add_scenarios(g_string_append(prose, " in "), reach.scenarios);
    g_autofree char *where = prose_plain(prose->str);
    return g_strconcat(number, title, where, NULL);
}

char *story_onset(const Story *story) {
    const Check *lead = story_lead(story);
    g_autofree char *onset = check_onset(lead);
    return g_strdup_printf("In %s: %s%s%s", lead->series, onset, *lead->reason ? "; " : "",
                           lead->reason);
}
