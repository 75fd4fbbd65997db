#include "stages/report/job/check_text.h"

#include <math.h>

#include "stages/store/results/verdict_words.h"

char *check_verdict_text(const Check *check) {
    return g_strconcat(verdict_name(check->verdict), check->stale ? " (stale)" : "", NULL);
}

double check_baseline_change(const Check *check) {
    return 100 * relative_change(check->value, check->baseline);
}

char *check_change_text(const Check *check) {
    double change = check_change(check);
    char percent[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isfinite(change))
        return g_strdup("");
    return g_strconcat(g_ascii_formatd(percent, sizeof percent, "%+.1f", change * 100), "%", NULL);
}

char *check_onset(const Check *check) {
    const char *first_bad = *check->since ? check->since : check->build;
    return *check->last_good
               ? g_strdup_printf("last good %s, first bad %s", check->last_good, first_bad)
               : g_strdup_printf("first bad %s, no good build on record", first_bad);
}

char *check_limits(const Check *check, const char *unit) {
    GString *limits = g_string_new(NULL);
    const double values[] = {check->min, check->max};
    for (guint i = 0; check->kind == CHECK_BUDGET && i < G_N_ELEMENTS(values); i++) {
        g_autofree char *quantity = isnan(values[i]) ? NULL : quantity_describe(values[i], unit);
        if (quantity)
            g_string_append_printf(limits, "%s%s %s", limits->len ? ", " : "", i ? "max" : "min",
                                   quantity);
    }
    return g_string_free(limits, FALSE);
}

GPtrArray *check_causes(const Check *check, guint at_most) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(check->causes->len, at_most); i++)
        g_ptr_array_add(lines, cause_describe(&g_array_index(check->causes, Cause, i)));
    return lines;
}

GPtrArray *check_followers(const Check *check) {
    enum { MOST_NAMED = 8 };
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(check->followers->len, MOST_NAMED); i++) {
        Check follower = *(const Check *)check->followers->pdata[i];
        follower.since = follower.reason = "";
        g_ptr_array_add(lines, check_describe(&follower));
    }
    if (check->followers->len > MOST_NAMED)
        g_ptr_array_add(lines, g_strdup_printf("%u more", check->followers->len - MOST_NAMED));
    return lines;
}
