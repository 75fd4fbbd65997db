#include "stages/judge/build_order.h"

#include <string.h>

#include "base/order.h"

gboolean build_time_parse(const char *text, gint64 *time_us) {
    g_autoptr(GString) full = g_string_new(text);
    size_t date = strcspn(text, "Tt ");
    if (!text[date])
        g_string_append(full, "T00:00:00");
    else if (strspn(text + date + 1, "0123456789:") == strlen("hh:mm"))
        g_string_insert(full, (gssize)(date + strlen("Thh:mm")), ":00");
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(full->str, utc);
    if (time)
        *time_us = g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time);
    return time != NULL;
}

gboolean build_looks_like_hash(const char *name) {
    enum { SHORTEST_HASH = 7 };
    size_t length = strlen(name);
    /* 20260101 and b1000234 are numbers. */
    return length >= SHORTEST_HASH && strspn(name, "0123456789abcdefABCDEF") == length &&
           strspn(name + 1, "0123456789") < length - 1;
}

static int by_name(gconstpointer a, gconstpointer b) {
    return strverscmp((*(const Build *const *)a)->name, (*(const Build *const *)b)->name);
}

static int by_time(gconstpointer left, gconstpointer right) {
    return ORDER((*(const Build *const *)left)->time_us, (*(const Build *const *)right)->time_us);
}

static gboolean name_has_order(const Build *build) {
    return build->labelled && !build_looks_like_hash(build->name);
}

int builds_compare(const Build *a, const Build *b) {
    int order = a->time_us != NO_TIME && b->time_us != NO_TIME ? by_time(&a, &b) : 0;
    return !order && name_has_order(a) && name_has_order(b) ? by_name(&a, &b) : order;
}

void builds_sort(GPtrArray *builds) {
    gboolean names_have_order = TRUE;
    for (guint i = 0; i < builds->len; i++)
        names_have_order &= name_has_order(builds->pdata[i]);
    if (names_have_order)
        g_ptr_array_sort(builds, by_name);

    /* Builds with a time trade places among themselves, so a series can start or stop giving it. */
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    for (guint i = 0; i < builds->len; i++)
        if (((const Build *)builds->pdata[i])->time_us != NO_TIME)
            g_ptr_array_add(timed, builds->pdata[i]);
    g_ptr_array_sort(timed, by_time);
    for (guint i = 0, next = 0; i < builds->len; i++)
        if (((const Build *)builds->pdata[i])->time_us != NO_TIME)
            builds->pdata[i] = timed->pdata[next++];
}
