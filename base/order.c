#include "base/order.h"

#include <string.h>

int order_leading_int64(gconstpointer first, gconstpointer second) {
    return ORDER(*(const gint64 *)first, *(const gint64 *)second);
}

int order_doubles(gconstpointer first, gconstpointer second) {
    return ORDER(*(const double *)first, *(const double *)second);
}

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

int order_naturally(const char *first, const char *second) {
    size_t same = 0;
    while (first[same] && first[same] == second[same])
        same++;
    size_t number = same;
    while (number && g_ascii_isdigit(first[number - 1]))
        number--;
    int by_bytes = (guchar)first[same] - (guchar)second[same];
    size_t first_digits = count_digits(first + number);
    size_t second_digits = count_digits(second + number);
    if (!first_digits || !second_digits || first_digits == second_digits)
        return by_bytes;
    if (first[number] != '0' && second[number] != '0')
        return ORDER(first_digits, second_digits);
    size_t shared = same - number;
    gboolean one_ends_in_zeros =
        MIN(first_digits, second_digits) == shared && strspn(first + number, "0") >= shared;
    return one_ends_in_zeros ? ORDER(second_digits, first_digits) : by_bytes;
}

int order_strings_naturally(gconstpointer first, gconstpointer second) {
    return order_naturally(*(char *const *)first, *(char *const *)second);
}

int order_keys_naturally(gconstpointer first, gconstpointer second, G_GNUC_UNUSED gpointer unused) {
    return order_naturally(first, second);
}

int order_keys_by_bytes(gconstpointer first, gconstpointer second, G_GNUC_UNUSED gpointer unused) {
    return strcmp(first, second);
}
