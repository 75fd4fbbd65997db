#include "stages/analyze/waits/wait_tally.h"

#include "base/order.h"
#include "stages/store/results/wait_scope.h"

enum { MOST_WAITS = 6 };

/* Its texts come from Waits, so they are compared by address. */
typedef struct {
    const char *awaited;
    const char *slice;
    double time_ns;
} Wait;

struct WaitTally {
    Analysis *analysis;
    Waits *waits;
    GHashTable *sums;    /* Wait *, as a set */
    GHashTable *wakers;  /* ThreadId -> what the current process calls it */
    ProcessId process;   /* of the thread that was last added */
    const char *for_cpu; /* the commonest, looked up once */
    const char *for_timer;
};

static guint wait_hash(gconstpointer key) {
    const Wait *wait = key;
    return g_direct_hash(wait->awaited) * 31 + g_direct_hash(wait->slice);
}

static gboolean wait_equal(gconstpointer a, gconstpointer b) {
    const Wait *first = a;
    const Wait *second = b;
    return first->awaited == second->awaited && first->slice == second->slice;
}

WaitTally *wait_tally_new(Analysis *analysis, Waits *waits) {
    WaitTally *tally = g_new(WaitTally, 1);
    *tally = (WaitTally){analysis,
                         waits,
                         g_hash_table_new_full(wait_hash, wait_equal, g_free, NULL),
                         g_hash_table_new(NULL, NULL),
                         PROCESS_NONE,
                         waits_text(waits, "a CPU"),
                         waits_text(waits, "a timer or interrupt")};
    return tally;
}

void wait_tally_free(WaitTally *tally) {
    if (!tally)
        return;
    g_hash_table_unref(tally->sums);
    g_hash_table_unref(tally->wakers);
    g_free(tally);
}

gboolean thread_name_is_binder(const char *name) {
    return g_str_has_prefix(name, "binder:") || g_str_has_prefix(name, "Binder:") ||
           g_str_has_prefix(name, "HwBinder:");
}

/* Which thread of another process answers is chance, so that goes by its process. */
static const char *name_waker(const WaitTally *tally, ThreadId waker) {
    const Store *store = tally->analysis->store;
    ProcessId process = store_thread(store, waker)->process;
    const char *name = store_thread_name(store, waker);
    if (g_str_has_prefix(name, "kworker/"))
        return waits_text(tally->waits, "a kernel worker");
    if (process != PROCESS_NONE && process != tally->process)
        return waits_text(tally->waits, analysis_process_name(tally->analysis, process));
    return thread_name_is_binder(name) ? waits_text(tally->waits, "a binder thread")
                                       : waits_label(tally->waits, waker);
}

/* NULL for no wait, and for a sleep whose end was not recorded. */
static const char *awaited_in(WaitTally *tally, const StateSpell *spell) {
    ThreadState state = spell->change.state;
    if (state == THREAD_STATE_RUNNING || state == THREAD_STATE_UNKNOWN)
        return NULL;
    if (state == THREAD_STATE_RUNNABLE)
        return tally->for_cpu;
    if (state == THREAD_STATE_IO)
        return waits_text(tally->waits, "I/O");
    gboolean was_woken = spell->next.entry == ENTERED_BY_WAKEUP;
    if (!was_woken || spell->next.waker == THREAD_UNKNOWN) {
        if (state == THREAD_STATE_BLOCKED)
            return waits_text(tally->waits, "the kernel");
        return was_woken ? tally->for_timer : NULL;
    }
    gpointer key = GINT_TO_POINTER(spell->next.waker);
    const char *name = g_hash_table_lookup(tally->wakers, key);
    if (!name) {
        name = name_waker(tally, spell->next.waker);
        g_hash_table_insert(tally->wakers, key, (gpointer)name);
    }
    return name;
}

void wait_tally_add(WaitTally *tally, ThreadId thread, Interval stretch) {
    ProcessId process = store_thread(tally->analysis->store, thread)->process;
    if (process != tally->process)
        g_hash_table_remove_all(tally->wakers);
    tally->process = process;
    for (gint64 now_ns = stretch.start_ns, until_ns; now_ns < stretch.end_ns; now_ns = until_ns) {
        until_ns = stretch.end_ns;
        StateSpell spell = waits_state(tally->waits, thread, now_ns, &until_ns);
        Wait like = {awaited_in(tally, &spell)};
        if (!like.awaited)
            continue;
        /* A thread is preempted anywhere, so there the slice says nothing. */
        like.slice = like.awaited == tally->for_cpu
                         ? ""
                         : waits_slice(tally->waits, thread, now_ns, &until_ns);
        Wait *wait = g_hash_table_lookup(tally->sums, &like);
        if (!wait) {
            wait = g_memdup2(&like, sizeof like);
            g_hash_table_add(tally->sums, wait);
        }
        wait->time_ns += (double)(until_ns - now_ns);
    }
}

static int longest_first(gconstpointer a, gconstpointer b) {
    const Wait *first = a;
    const Wait *second = b;
    int order = ORDER(second->time_ns, first->time_ns);
    order = order ? order : strcmp(first->awaited, second->awaited);
    return order ? order : strcmp(first->slice, second->slice);
}

void wait_tally_report(const WaitTally *tally, const char *waiter, guint repeats, Measure measure) {
    g_autoptr(GList) ranked = g_list_sort(g_hash_table_get_keys(tally->sums), longest_first);
    guint rank = 0;
    for (const GList *each = ranked; each; each = each->next, rank++) {
        const Wait *wait = each->data;
        g_autofree char *scope = wait_scope_new(waiter, wait->awaited, wait->slice);
        measure.scope = scope;
        measure.value = wait->time_ns / NS_PER_MS / repeats;
        if (rank < MOST_WAITS || analysis_checks(tally->analysis, measure.name, scope, NULL))
            analysis_add_measure(tally->analysis, measure);
    }
}
