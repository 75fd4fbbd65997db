/* capture.db as a file. Its tables are declared beside their writers (declared_table.h), and
 * docs/tables.md describes them for users. */
#pragma once

#include "stages/store/db/file_format.h"

extern const FileFormat capture_format;

/* A draft that fails is thrown away, so it needs no journal. */
#define DRAFT_PRAGMAS(schema)                                                                      \
    "PRAGMA " schema ".journal_mode = OFF; PRAGMA " schema ".synchronous = OFF;"

/* The big tables, which the b-tree writer fills. */
void schema_create_events(Database *database);
/* The views and all other tables, except the result tables that modules declare. */
void schema_create_results(Database *database);

/* Refuses only a capture.db from a newer version, which must be left as it is. */
gboolean capture_database_replaceable(const char *path, GError **error);
/* See file_format_read(). */
Database *capture_database_open(const char *path, GError **error);
