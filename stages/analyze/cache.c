#include "stages/analyze/cache.h"

typedef struct {
    const CacheKind *kind;
    CacheKey key;
    gpointer value;
} Entry;

struct Cache {
    GHashTable *entries; /* a set of Entry * */
};

static guint entry_hash(gconstpointer data) {
    const Entry *entry = data;
    return g_direct_hash(entry->kind) ^ g_direct_hash(entry->key.of) ^ (guint)entry->key.detail;
}

static gboolean entries_equal(gconstpointer a, gconstpointer b) {
    const Entry *first = a;
    const Entry *second = b;
    return first->kind == second->kind && first->key.of == second->key.of &&
           first->key.detail == second->key.detail;
}

static void entry_free(gpointer data) {
    Entry *entry = data;
    entry->kind->drop(entry->value);
    g_free(entry);
}

Cache *cache_new(void) {
    Cache *cache = g_new(Cache, 1);
    cache->entries = g_hash_table_new_full(entry_hash, entries_equal, entry_free, NULL);
    return cache;
}

void cache_free(Cache *cache) {
    g_hash_table_unref(cache->entries);
    g_free(cache);
}

gpointer cache_find(const Cache *cache, const CacheKind *kind, CacheKey key) {
    const Entry *entry = g_hash_table_lookup(cache->entries, &(Entry){kind, key});
    return entry ? entry->value : NULL;
}

gpointer cache_keep(Cache *cache, const CacheKind *kind, CacheKey key, gpointer value) {
    if (value)
        g_hash_table_add(cache->entries, g_memdup2(&(Entry){kind, key, value}, sizeof(Entry)));
    return value;
}
