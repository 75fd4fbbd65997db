#include "base/order.h"

#include <string.h>

int order_leading_int64(gconstpointer first, gconstpointer second) {
    return ORDER(*(const gint64 *)first, *(const gint64 *)second);
}

int order_doubles(gconstpointer first, gconstpointer second) {
    return ORDER(*(const double *)first, *(const double *)second);
}

int order_strings_naturally(gconstpointer first, gconstpointer second) {
    return strverscmp(*(char *const *)first, *(char *const *)second);
}

int order_keys_naturally(gconstpointer first, gconstpointer second, G_GNUC_UNUSED gpointer unused) {
    return strverscmp(first, second);
}

int order_keys_by_bytes(gconstpointer first, gconstpointer second, G_GNUC_UNUSED gpointer unused) {
    return strcmp(first, second);
}
