/* Work that several modules need, done once. The file that does the work declares its kind:
 *
 *     DEFINE_CACHE(Usage, cached_usage, usage_free)
 *
 *     Usage *usage = cached_usage_find(cache, (CacheKey){source});
 *     return usage ? usage : cached_usage_keep(cache, (CacheKey){source}, usage_new(source));
 */
#pragma once

#include <glib.h>

typedef struct Cache Cache;

/* Tells apart the values of one kind. A kind that has only one value takes CACHE_ONLY. */
typedef struct {
    const void *of;
    gint64 detail;
} CacheKey;

#define CACHE_ONLY ((CacheKey){NULL, 0})

Cache *cache_new(void);
void cache_free(Cache *cache);

/* Defines name_find(), which can give NULL, and name_keep(), which takes the value and returns it.
 * NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses. */
#define DEFINE_CACHE(Type, name, free_value)                                                       \
    static void name##_drop(gpointer value) {                                                      \
        free_value((Type *)value);                                                                 \
    }                                                                                              \
    static const CacheKind name##_kind = {name##_drop};                                            \
    static Type *name##_find(const Cache *cache, CacheKey key) {                                   \
        return cache_find(cache, &name##_kind, key);                                               \
    }                                                                                              \
    static Type *name##_keep(Cache *cache, CacheKey key, Type *value) {                            \
        return cache_keep(cache, &name##_kind, key, value);                                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* For DEFINE_CACHE. */
typedef struct {
    GDestroyNotify drop;
} CacheKind;

gpointer cache_find(const Cache *cache, const CacheKind *kind, CacheKey key);
/* NULL is not kept. */
gpointer cache_keep(Cache *cache, const CacheKind *kind, CacheKey key, gpointer value);
