#include "stages/report/job/run_standing.h"

#include "stages/report/job/check_text.h"
#include "stages/report/run/run_outline.h"

static void offer(GHashTable *standings, const char *key, RunStanding standing) {
    if (!g_hash_table_contains(standings, key))
        g_hash_table_insert(standings, g_strdup(key), g_memdup2(&standing, sizeof standing));
}

/* Stands for all repeats of a build. No run's name has a line end. */
static char *build_key(const GArray *labels, const char *build) {
    return g_strjoin("\n", shown_label("branch", key_values_find(labels, "branch")),
                     shown_label("device", key_values_find(labels, "device")),
                     shown_label("scenario", key_values_find(labels, "scenario")), build, NULL);
}

GHashTable *run_standings_new(const Verdicts *verdicts) {
    if (!verdicts->checks->len)
        return NULL;
    GHashTable *standings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < verdicts->checks->len; i++) {
        const Check *check = verdicts->checks->pdata[i];
        for (guint j = 0; j < check->runs->len; j++)
            offer(standings, check->runs->pdata[j],
                  (RunStanding){verdict_name(check->verdict), check_tone(check)});
        for (guint j = 0; j < check->trend->len; j++) {
            const TrendPoint *point = &g_array_index(check->trend, TrendPoint, j);
            if (!point->failed || g_str_equal(point->build, check->build))
                continue;
            g_autofree char *key = build_key(check->labels, point->build);
            offer(standings, key, (RunStanding){verdict_name(VERDICT_FAIL), TONE_BAD});
        }
    }
    return standings;
}

RunStanding run_standing(GHashTable *standings, const KeyRow *row) {
    g_autofree char *key = build_key(row->labels, key_values_find(row->labels, "build"));
    const RunStanding *found = g_hash_table_lookup(standings, row->name);
    found = found ? found : g_hash_table_lookup(standings, key);
    return found ? *found : (RunStanding){NULL, TONE_NEUTRAL};
}

char *run_issues_text(const KeyRow *row) {
    enum { MOST_TOLD = 3 };
    GString *text = g_string_new(NULL);
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < row->issues->len; i++) {
        const RunIssue *issue = &g_array_index(row->issues, RunIssue, i);
        g_autofree char *whole = issue_describe(issue);
        gboolean is_new = g_hash_table_add(kinds, (gpointer)issue->kind);
        if (i < MOST_TOLD || is_new)
            g_string_append_printf(text, "%s%s", i ? "; " : "", whole);
    }
    if (row->issues->len > MOST_TOLD)
        g_string_append_printf(text, " (%u issues in all)", row->issues->len);
    return g_string_free(text, FALSE);
}
