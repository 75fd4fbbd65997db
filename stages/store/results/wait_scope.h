/* The scope of a wait, which reads as words: "WAITER for AWAITED", then " in SLICE" if it was in
 * one. The judge follows it from thread to thread. */
#pragma once

#include <glib.h>
#include <string.h>

#define WAIT_FOR " for "
#define WAIT_IN " in "

static inline char *wait_scope_new(const char *waiter, const char *awaited, const char *slice) {
    return g_strconcat(waiter, WAIT_FOR, awaited, *slice ? WAIT_IN : NULL, slice, NULL);
}

static inline char *wait_scope_waiter(const char *scope) {
    const char *end = strstr(scope, WAIT_FOR);
    return end ? g_strndup(scope, end - scope) : g_strdup(scope);
}

/* Whether it is a wait for that thread or process. */
static inline gboolean wait_scope_awaits(const char *scope, const char *name) {
    const char *awaited = strstr(scope, WAIT_FOR);
    if (!awaited || !g_str_has_prefix(awaited + strlen(WAIT_FOR), name))
        return FALSE;
    const char *rest = awaited + strlen(WAIT_FOR) + strlen(name);
    return !*rest || g_str_has_prefix(rest, WAIT_IN);
}
