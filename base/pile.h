/* An array that grows without a call, for loops in which g_array_append_val would cost the most. */
#pragma once

#include <glib.h>

/* Starts zeroed. Items move when it grows. */
typedef struct {
    void *items;
    size_t count; /* can be lowered */
    size_t capacity;
} Pile;

/* Returns the first of `count` new items, which are not initialised. */
static inline void *pile_extend(Pile *pile, size_t item_size, size_t count) {
    if (G_UNLIKELY(pile->count + count > pile->capacity || !pile->items)) {
        pile->capacity = 2 * pile->count + MAX(count, 16);
        pile->items = g_realloc_n(pile->items, pile->capacity, item_size);
    }
    void *first = (char *)pile->items + pile->count * item_size;
    pile->count += count;
    return first;
}

#define pile_add(pile, Type) ((Type *)pile_extend((pile), sizeof(Type), 1))
#define pile_at(pile, Type, index) ((Type *)(pile)->items + (index))
#define pile_top(pile, Type) pile_at(pile, Type, (pile)->count - 1)

static inline void pile_clear(Pile *pile) {
    g_free(pile->items);
    *pile = (Pile){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pile, pile_clear)
