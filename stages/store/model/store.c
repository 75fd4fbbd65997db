#include "stages/store/model/store.h"

#include "stages/store/db/declared_table.h"

DECLARE_TABLE(property, "key TEXT PRIMARY KEY, value TEXT", .replaces = TRUE);
DECLARE_TABLE(label, "key TEXT PRIMARY KEY, value TEXT", .replaces = TRUE);
DECLARE_TABLE(output, "kind TEXT, path TEXT");

gboolean store_check(Store *store, GError **error) {
    return scratch_check(store->scratch, error) && database_check(store->database, error);
}

void store_set_label(Store *store, const char *key, const char *value) {
    table_insert(store->database, &label_table, key, value);
}

void store_set_property(Store *store, const char *key, const char *value) {
    table_insert(store->database, &property_table, key, value);
}
