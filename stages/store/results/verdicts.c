#include "stages/store/results/verdicts.h"

#include <math.h>

#include "base/order.h"

static void check_free(gpointer data) {
    Check *check = data;
    g_array_unref(check->labels);
    g_ptr_array_unref(check->runs);
    g_array_unref(check->causes);
    g_array_unref(check->trend);
    g_free(check);
}

static void pivot_free(gpointer data) {
    Pivot *pivot = data;
    g_ptr_array_unref(pivot->rows);
    g_ptr_array_unref(pivot->columns);
    g_array_unref(pivot->values);
    g_free(pivot);
}

Verdicts *verdicts_new(void) {
    Verdicts *verdicts = g_new(Verdicts, 1);
    *verdicts = (Verdicts){g_ptr_array_new_with_free_func(check_free),
                           g_ptr_array_new_with_free_func(pivot_free),
                           g_ptr_array_new(),
                           "",
                           g_string_chunk_new(4096),
                           g_array_new(FALSE, FALSE, sizeof(KeyValue))};
    return verdicts;
}

void verdicts_free(Verdicts *verdicts) {
    if (!verdicts)
        return;
    g_ptr_array_unref(verdicts->checks);
    g_ptr_array_unref(verdicts->pivots);
    g_ptr_array_unref(verdicts->failed_runs);
    g_array_unref(verdicts->unfit);
    g_string_chunk_free(verdicts->texts);
    g_free(verdicts);
}

Check *verdicts_add_check(Verdicts *verdicts, CheckKind kind) {
    Check *check = g_new(Check, 1);
    *check = (Check){
        .kind = kind,
        .verdict = VERDICT_NO_DATA,
        .labels = g_array_new(FALSE, FALSE, sizeof(KeyValue)),
        .runs = g_ptr_array_new(),
        .causes = g_array_new(FALSE, FALSE, sizeof(Cause)),
        .trend = g_array_new(FALSE, FALSE, sizeof(TrendPoint)),
    };
    check->series = check->build = check->metric = check->scope = check->phase = check->unit = "";
    check->since = check->last_good = check->reason = "";
    check->value = check->baseline = check->min = check->max = check->detectable = NAN;
    check->band_low = check->band_high = check->frames = check->baseline_frames = NAN;
    g_ptr_array_add(verdicts->checks, check);
    return check;
}

Pivot *verdicts_add_pivot(Verdicts *verdicts) {
    Pivot *pivot = g_new(Pivot, 1);
    *pivot = (Pivot){.rows = g_ptr_array_new(),
                     .columns = g_ptr_array_new(),
                     .values = g_array_new(FALSE, FALSE, sizeof(double))};
    pivot->title = pivot->unit = pivot->row_label = "";
    g_ptr_array_add(verdicts->pivots, pivot);
    return pivot;
}

void verdicts_add_unfit(Verdicts *verdicts, const char *run, const char *reason) {
    KeyValue unfit = {verdicts_keep(verdicts, run), verdicts_keep(verdicts, reason)};
    for (guint i = verdicts->unfit->len; i-- > 0;)
        if (memcmp(&g_array_index(verdicts->unfit, KeyValue, i), &unfit, sizeof unfit) == 0)
            return;
    g_array_append_val(verdicts->unfit, unfit);
}

const char *verdicts_keep(Verdicts *verdicts, const char *text) {
    return g_string_chunk_insert_const(verdicts->texts, text);
}

/* A failure with no relative change rose from zero, which is the largest change there is. */
static double severity(const Check *check) {
    double change = fabs(check_change(check));
    if (check_is_bad(check))
        return isnan(change) ? INFINITY : change;
    return check->verdict == VERDICT_IMPROVED && !isnan(change) ? change : 0;
}

static int worst_first(gconstpointer left, gconstpointer right) {
    const Check *a = *(Check *const *)left;
    const Check *b = *(Check *const *)right;
    if (a->verdict != b->verdict)
        return (int)a->verdict - (int)b->verdict;
    return ORDER(severity(b), severity(a));
}

static void follow_leaders(const GPtrArray *checks) {
    g_autoptr(GHashTable) leaders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < checks->len; i++) {
        Check *check = checks->pdata[i];
        if (!check->causes->len)
            continue;
        const Cause *cause = &g_array_index(check->causes, Cause, 0);
        g_autofree char *key = g_strjoin("\n", verdict_name(check->verdict), check->series,
                                         check->since, cause->metric, cause->scope, NULL);
        check->leader = g_hash_table_lookup(leaders, key);
        if (!check->leader)
            g_hash_table_insert(leaders, g_steal_pointer(&key), check);
    }
}

void verdicts_sort(Verdicts *verdicts) {
    g_ptr_array_sort(verdicts->checks, worst_first);
    follow_leaders(verdicts->checks);
}

guint verdicts_count(const Verdicts *verdicts, Verdict verdict) {
    guint count = 0;
    for (guint i = 0; i < verdicts->checks->len; i++)
        count += ((const Check *)verdicts->checks->pdata[i])->verdict == verdict;
    return count;
}

gboolean verdicts_lack_baseline(const Verdicts *verdicts) {
    for (guint i = 0; i < verdicts->checks->len; i++) {
        const Check *check = verdicts->checks->pdata[i];
        if (check->kind == CHECK_REGRESSION && check->verdict != VERDICT_NO_DATA &&
            check->verdict != VERDICT_NO_BASELINE)
            return FALSE;
    }
    return verdicts_count(verdicts, VERDICT_NO_BASELINE) > 0;
}

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {"fail",        "no_data",  "suspect",
                                        "no_baseline", "improved", "pass"};
    return names[verdict];
}

const char *check_kind_name(CheckKind kind) {
    static const char *const names[] = {"budget", "regression", "expect"};
    return names[kind];
}

double relative_change(double value, double reference) {
    return reference == 0 ? NAN : (value - reference) / fabs(reference);
}

double check_change(const Check *check) {
    return relative_change(check->value, check->value < check->min   ? check->min
                                         : check->value > check->max ? check->max
                                                                     : check->baseline);
}
