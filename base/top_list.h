/* The first few of very many in some order, without sorting or keeping the rest. */
#pragma once

#include <glib.h>

/* Keeps `list` as the first `most` of a stable sort of all the items that were offered. */
static inline void top_list_offer(GArray *list, guint most, gconstpointer item,
                                  GCompareFunc order) {
    size_t size = g_array_get_element_size(list);
    guint at = list->len;
    while (at && order(item, list->data + (at - 1) * size) < 0)
        at--;
    if (at == most)
        return;
    g_array_insert_vals(list, at, item, 1);
    g_array_set_size(list, MIN(list->len, most));
}
