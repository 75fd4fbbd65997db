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

/* Where "-rc2" starts in "1.4.0-rc2", or the end of a name that is no pre-release. */
static size_t release_length(const char *name) {
    static const char *const words[] = {"alpha", "beta", "preview", "pre", "rc"};
    for (const char *at = name; *at; at++) {
        const char *word = at + 1 + (at[1] && strchr("-._~", at[1]));
        for (guint i = 0; (g_ascii_isdigit(*at) || at[1] == '-') && i < G_N_ELEMENTS(words); i++)
            if (g_ascii_strncasecmp(word, words[i], strlen(words[i])) == 0 &&
                !g_ascii_isalpha(word[strlen(words[i])]))
                return at + 1 - name;
    }
    return strlen(name);
}

/* The year of a name such as 12-31-2026 or 31.12.2026, else "". */
static const char *trailing_year(const char *name) {
    return strlen(name) == strlen("12-31-2026") && strspn(name, "0123456789") == 2 &&
                   strchr("-._", name[2]) && name[5] == name[2] && g_str_has_prefix(name + 6, "20")
               ? name + 6
               : "";
}

static int by_name(gconstpointer left, gconstpointer right) {
    const char *a = (*(const Build *const *)left)->name;
    const char *b = (*(const Build *const *)right)->name;
    int order =
        *trailing_year(a) && *trailing_year(b) ? strcmp(trailing_year(a), trailing_year(b)) : 0;
    if (order)
        return order;
    size_t a_length = release_length(a);
    size_t b_length = release_length(b);
    if (!a[a_length] && !b[b_length])
        return order_naturally(a, b);
    g_autofree char *a_release = g_strndup(a, a_length);
    g_autofree char *b_release = g_strndup(b, b_length);
    order = order_naturally(a_release, b_release);
    order = order ? order : !a[a_length] - !b[b_length];
    return order ? order : order_naturally(a + a_length, b + b_length);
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
