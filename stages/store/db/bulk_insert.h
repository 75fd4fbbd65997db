/* Adds many rows to a table, several to a statement, which takes half as long. They are not all in
 * the table until it is closed. */
#pragma once

#include "stages/store/db/database.h"

typedef struct BulkInsert BulkInsert;

BulkInsert *bulk_insert_new(Database *database, const char *table, guint columns);
/* Accepts NULL. Leaves out a last row that is not whole. */
void bulk_insert_close(BulkInsert *insert);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BulkInsert, bulk_insert_close)

/* The next cells: numbers, NULL, or strings, which are copied. */
void bulk_insert_values(BulkInsert *insert, SqlValues values);
#define bulk_insert(insert, ...) bulk_insert_values((insert), SQL_VALUES(__VA_ARGS__))
