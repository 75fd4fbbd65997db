#include "stages/report/job/story.h"

#include "base/order.h"
#include "stages/report/job/cause_kinds.h"
#include "stages/report/job/check_text.h"

static void story_free(gpointer data) {
    Story *story = data;
    g_ptr_array_unref(story->checks);
    g_ptr_array_unref(story->measures);
    g_free(story->effect);
    g_free(story->sentence);
    g_free(story);
}

/* A device that missed a night has another first bad build, but the same last good one. In one
 * series, a budget can break some nights after the step that led to it. */
static gboolean began_together(const Check *a, const Check *b, gboolean has_cause) {
    return g_str_equal(a->since, b->since) ||
           (*a->last_good && g_str_equal(a->last_good, b->last_good)) ||
           (has_cause && g_str_equal(a->series, b->series));
}

static gboolean shares_cause(const Check *check, const Cause *cause) {
    return check_find_cause(check, cause) ||
           (g_str_equal(check->metric, cause->metric) && g_str_equal(check->scope, cause->scope));
}

static gboolean belongs_to(const Story *story, const Check *check, const Cause *cause) {
    if (cause &&
        !(shares_cause(check, story->cause) && shares_cause(story->checks->pdata[0], cause)))
        return FALSE;
    for (guint i = 0; i < story->checks->len; i++)
        if (began_together(story->checks->pdata[i], check, cause != NULL))
            return TRUE;
    return FALSE;
}

/* Only checks of one key can be one story. With no cause to join them, they must be of one metric,
 * or of the same frames. */
static char *story_key(const Check *check, const Cause *cause) {
    const char *branch = key_values_find(check->labels, "branch");
    const char *family = g_str_has_prefix(check->metric, "frames.") ? "frames" : check->metric;
    return g_strjoin("\n", branch ? branch : "", cause ? NULL : family, check->scope, NULL);
}

static Story *story_for(GPtrArray *stories, GHashTable *by_key, const Check *check) {
    const Cause *cause = check_root_cause(check);
    char *key = story_key(check, cause);
    GPtrArray *alike = g_hash_table_lookup(by_key, key);
    if (alike)
        g_free(key);
    else
        g_hash_table_insert(by_key, key, alike = g_ptr_array_new());
    for (guint i = 0; i < alike->len; i++)
        if (belongs_to(alike->pdata[i], check, cause))
            return alike->pdata[i];
    Story *story = g_new(Story, 1);
    *story = (Story){check->verdict, g_ptr_array_new(),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref), cause};
    g_ptr_array_add(alike, story);
    g_ptr_array_add(stories, story);
    return story;
}

static int felt_rank(const Check *check) {
    static const char *const felt_first[] = {"frames.p", "frames.fps", "frames.",    "ios_fps.",
                                             "hitches.", "startup.",   "benchmark.", "memory.",
                                             "trace.",   "power.",     "user."};
    guint rank = 0;
    while (rank < G_N_ELEMENTS(felt_first) && !g_str_has_prefix(check->metric, felt_first[rank]))
        rank++;
    return (int)rank;
}

static int most_telling_first(gconstpointer left, gconstpointer right) {
    const Check *a = (*(GPtrArray *const *)left)->pdata[0];
    const Check *b = (*(GPtrArray *const *)right)->pdata[0];
    const int orders[] = {ORDER(a->verdict, b->verdict), ORDER(a->stale, b->stale),
                          ORDER(felt_rank(a), felt_rank(b)),
                          ORDER(a->kind == CHECK_BUDGET, b->kind == CHECK_BUDGET)};
    for (guint i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static void find_measures(Story *story) {
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < story->checks->len; i++) {
        Check *check = story->checks->pdata[i];
        g_autofree char *key = g_strdup_printf(
            "%d%d%d%d%d %s\n%s\n%s\n%s", check->verdict, check->kind, check->stale, check->drifted,
            check_rose(check), check->metric, check->scope, check->phase, check->unit);
        GPtrArray *measure = g_hash_table_lookup(by_key, key);
        if (!measure) {
            g_ptr_array_add(story->measures, measure = g_ptr_array_new());
            g_hash_table_insert(by_key, g_steal_pointer(&key), measure);
        }
        g_ptr_array_add(measure, check);
    }
    g_ptr_array_sort(story->measures, most_telling_first);
}

GPtrArray *stories_find(const Verdicts *verdicts) {
    GPtrArray *stories = g_ptr_array_new_with_free_func(story_free);
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < verdicts->checks->len; i++) {
        Check *check = verdicts->checks->pdata[i];
        if (check_is_bad(check))
            g_ptr_array_add(story_for(stories, by_key, check)->checks, check);
    }
    for (guint i = 0; i < stories->len; i++)
        find_measures(stories->pdata[i]);
    return stories;
}
