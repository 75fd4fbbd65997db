#include "stages/judge/wait_causes.h"

#include "stages/store/results/wait_scope.h"

enum { MAX_CHAIN = 8 };

/* One change explains another if it is at least this much of it. */
static const double explaining_share = 0.5;

static gboolean ran_longer(const Mover *wait, const GArray *times) {
    for (guint i = 0; i < times->len; i++) {
        const Mover *time = &g_array_index(times, Mover, i);
        if (time->change >= explaining_share * wait->change &&
            wait_scope_awaits(wait->cause.scope, time->cause.scope))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_waiter(const GArray *chain, const char *waiter) {
    for (guint i = 0; i < chain->len; i++) {
        g_autofree char *name = wait_scope_waiter(g_array_index(chain, Mover, i).cause.scope);
        if (g_str_equal(name, waiter))
            return TRUE;
    }
    return FALSE;
}

/* In a circle, such as that of a game thread and its render thread,
 * the way back is only the idle time of the one that is held up. */
static gboolean leads_back(const GArray *chain, const Mover *wait) {
    for (guint i = 0; i < chain->len; i++) {
        g_autofree char *name = wait_scope_waiter(g_array_index(chain, Mover, i).cause.scope);
        if (wait_scope_awaits(wait->cause.scope, name))
            return TRUE;
    }
    return FALSE;
}

/* The wait of the thread that the chain's first waits for, if that explains it. */
static const Mover *find_deeper(const GArray *waits, const GArray *chain) {
    const Mover *end = &g_array_index(chain, Mover, 0);
    for (guint i = 0; i < waits->len; i++) {
        const Mover *wait = &g_array_index(waits, Mover, i);
        g_autofree char *waiter = wait_scope_waiter(wait->cause.scope);
        if (wait->change >= explaining_share * end->change &&
            wait_scope_awaits(end->cause.scope, waiter) && !has_waiter(chain, waiter) &&
            !leads_back(chain, wait))
            return wait;
    }
    return NULL;
}

/* The wait of a thread that the chain's last held up in turn. */
static const Mover *find_held_up(const GArray *waits, const GArray *chain) {
    const Mover *last = &g_array_index(chain, Mover, chain->len - 1);
    g_autofree char *awaited = wait_scope_waiter(last->cause.scope);
    for (guint i = 0; i < waits->len; i++) {
        const Mover *wait = &g_array_index(waits, Mover, i);
        g_autofree char *waiter = wait_scope_waiter(wait->cause.scope);
        if (wait->change >= explaining_share * last->change &&
            wait_scope_awaits(wait->cause.scope, awaited) && !has_waiter(chain, waiter))
            return wait;
    }
    return NULL;
}

/* Empty when the chain ends in a thread that did more work. */
static void follow(const Mover *wait, const GArray *waits, const GArray *times, GArray *chain) {
    for (; wait && chain->len < MAX_CHAIN; wait = find_deeper(waits, chain)) {
        if (ran_longer(wait, times)) {
            g_array_set_size(chain, 0);
            return;
        }
        g_array_prepend_val(chain, *wait);
    }
    while (chain->len < MAX_CHAIN && (wait = find_held_up(waits, chain)))
        g_array_append_val(chain, *wait);
}

void wait_causes_choose(GArray *waits, const GArray *times, GHashTable *regulars) {
    g_autoptr(GArray) chain = g_array_new(FALSE, FALSE, sizeof(Mover));
    for (guint i = 0; i < waits->len && !chain->len; i++) {
        const Mover *wait = &g_array_index(waits, Mover, i);
        g_autofree char *waiter = wait_scope_waiter(wait->cause.scope);
        /* All the idle time of a new thread is new. It counts only when another waits for it. */
        if (g_hash_table_contains(regulars, waiter))
            follow(wait, waits, times, chain);
    }
    g_array_set_size(waits, 0);
    g_array_append_vals(waits, chain->data, chain->len);
}

/* A thread that took a CPU costs another as much waiting, so a wait leads only by a clear margin.
 */
WaitPlace wait_causes_place(const GArray *chain, const GArray *times) {
    const double margin = 1.25;
    double wait_ms = 0;
    for (guint i = 0; i < chain->len; i++)
        wait_ms = MAX(wait_ms, g_array_index(chain, Mover, i).change);
    WaitPlace place = WAITS_LEAD;
    for (guint i = 0; i < times->len; i++) {
        const Mover *time = &g_array_index(times, Mover, i);
        if (wait_ms < explaining_share * time->change)
            return WAITS_UNNAMED;
        if (time->role == CAUSE_THREAD && wait_ms < margin * time->change)
            place = WAITS_FOLLOW;
    }
    return place;
}
