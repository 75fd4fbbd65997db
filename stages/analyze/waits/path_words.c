/* Says a path in plain words. */
#include <math.h>

#include "base/short_names.h"
#include "stages/analyze/waits/path_sum.h"

enum { MAX_CLAUSES = 3, LABEL_LETTERS = 34 };

/* A sentence stops once it has told this share of the time, and leaves out anything smaller. */
static const double enough = 0.75;
static const double too_small = 0.1;
static const double nearly_all = 0.95;

static void say_ms(GString *words, gint64 ns) {
    double ms = (double)ns / NS_PER_MS;
    g_string_append_printf(words, "%.*f ms", ms >= 100 ? 0 : ms >= 1 ? 1 : 2, ms);
}

static void say_if(GString *words, const char *before, const char *text) {
    if (*text)
        g_string_append_printf(words, "%s%s", before, text);
}

static void say_thread(GString *words, const char *label) {
    Text name = text_of(label_without_folder(label));
    text_take(&name, TEXT("unattributed/"));
    g_autofree char *brief = short_name_uncut(name.at, LABEL_LETTERS);
    g_string_append(words, brief);
}

static gboolean is_suspend(const PathShare *share) {
    return share->state == THREAD_STATE_SLEEPING && share->detail != share->slice &&
           g_str_equal(share->detail, DETAIL_SUSPEND);
}

static void say_verb(GString *words, const PathShare *share) {
    static const char *const verbs[] = {
        [THREAD_STATE_RUNNING] = "ran",       [THREAD_STATE_RUNNABLE] = "waited for a CPU",
        [THREAD_STATE_IO] = "waited for I/O", [THREAD_STATE_BLOCKED] = "was blocked",
        [THREAD_STATE_SLEEPING] = "slept",    [THREAD_STATE_UNKNOWN] = "was in no known state",
    };
    g_string_append(words,
                    is_suspend(share) ? "was suspended with the device" : verbs[share->state]);
}

/* `part` is how much of the share's time its detail covers. */
static void say_detail(GString *words, const PathShare *share, double part) {
    const char *how = part > nearly_all ? " " : part > 0.5 ? ", mostly " : ", partly ";
    if (share->state == THREAD_STATE_RUNNING && !isnan(share->freq_khz))
        g_string_append_printf(words, " on %s at %.0f MHz", share->cluster, share->freq_khz / 1000);
    if (is_suspend(share) || !*share->detail)
        return;
    if (share->state != THREAD_STATE_RUNNABLE) {
        g_string_append_printf(words, "%sin %s", how, share->detail);
    } else if (g_str_equal(share->detail, HOLDER_IDLE)) {
        g_string_append_printf(words, "%swhile its CPU was idle", how);
    } else {
        g_string_append_printf(words, "%sbehind ", how);
        say_thread(words, share->detail);
    }
}

static void say_slice_of_block(GString *words, const PathShare *share) {
    if (share->state == THREAD_STATE_IO || share->state == THREAD_STATE_BLOCKED)
        say_if(words, " during ", share->slice);
}

char *path_share_words(const PathShare *share) {
    GString *words = g_string_new(NULL);
    say_thread(words, share->label);
    g_string_append_c(words, ' ');
    say_verb(words, share);
    say_detail(words, share, 1);
    say_slice_of_block(words, share);
    return g_string_free(words, FALSE);
}

static void say_state(GString *words, const PathSum *sum, const PathShare *share, gboolean timed) {
    say_verb(words, share);
    if (timed) {
        g_string_append(words, " for ");
        say_ms(words, share->ns);
    }
    say_detail(words, share, (double)path_sum_find_ns(sum, share) / (double)share->ns);
    say_slice_of_block(words, share);
}

/* Names the thread that was waited for, and then the largest thing behind that wait. */
static void say_wait(GString *words, const PathSum *sum, const PathShare *wait,
                     const PathShare *largest) {
    g_string_append(words, "waited ");
    say_ms(words, wait->ns);
    if (g_str_equal(wait->reason, REASON_BINDER))
        g_string_append(words, " in binder calls");
    else
        say_if(words, " in ", wait->reason);
    g_string_append(words, g_str_equal(wait->awaited, wait->waiter) ? " for another " : " for ");
    say_thread(words, wait->awaited);
    if (largest->label == wait->awaited) {
        g_string_append(words, ", which ");
    } else {
        g_string_append(words, ", and so for ");
        say_thread(words, largest->label);
        g_string_append(words, ", which ");
    }
    gboolean is_all = (double)largest->ns > nearly_all * (double)wait->ns;
    say_state(words, sum, largest, !is_all || !*largest->detail);
}

static void say_clause(GString *words, const PathSum *sum, const PathShare *wait,
                       const PathShare *previous) {
    if (previous && previous->waiter == wait->waiter && !*previous->awaited)
        g_string_append(words, "it");
    else
        say_thread(words, wait->waiter);
    g_string_append_c(words, ' ');
    g_autoptr(PathSum) within = path_sum_within(sum, wait);
    g_autoptr(GArray) states = path_sum_states(within);
    if (*wait->awaited)
        say_wait(words, within, wait, &g_array_index(states, PathShare, 0));
    else
        say_state(words, within, wait, TRUE);
}

char *path_sentence(const PathSum *sum) {
    g_autoptr(GArray) shares = path_sum_waits(sum);
    if (!shares->len)
        return g_strdup("It took no time.");
    double all_ns = (double)path_sum_ns(sum);
    GString *words = g_string_new("Of ");
    say_ms(words, path_sum_ns(sum));
    double told_ns = 0;
    for (guint i = 0; i < MIN(shares->len, MAX_CLAUSES) && told_ns < enough * all_ns; i++) {
        const PathShare *share = &g_array_index(shares, PathShare, i);
        if (i && (double)share->ns < too_small * all_ns)
            break;
        g_string_append(words, i ? "; " : ", ");
        say_clause(words, sum, share, i ? share - 1 : NULL);
        told_ns += (double)share->ns;
    }
    g_string_append_c(words, '.');
    return g_string_free(words, FALSE);
}
