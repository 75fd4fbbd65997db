/* Comparisons for sorting, in the forms that GLib's arrays and trees take. */
#pragma once

#include <glib.h>

/* Negative, zero or positive, for numbers of any one type. Swap them for the largest first. */
#define ORDER(first, second) (((first) > (second)) - ((first) < (second)))

/* For arrays of gint64, or of records that start with one, such as a timestamp. */
int order_leading_int64(gconstpointer first, gconstpointer second);
/* For arrays of double. */
int order_doubles(gconstpointer first, gconstpointer second);

/* Natural order puts cpu2 before cpu10. A number with leading zeros is a fraction: 007, 07, 0, 7.
 */
int order_naturally(const char *first, const char *second);
/* For arrays of strings, or of records that start with one. */
int order_strings_naturally(gconstpointer first, gconstpointer second);
/* For trees with strings as keys. */
int order_keys_naturally(gconstpointer first, gconstpointer second, gpointer unused);
int order_keys_by_bytes(gconstpointer first, gconstpointer second, gpointer unused);
