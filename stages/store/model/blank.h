/* A capture.db with no rows. Creating its tables takes as long as parsing a short trace, so that is
 * done once, and each run gets a copy. Any thread may ask for one. */
#pragma once

#include "stages/store/db/database.h"

typedef struct {
    guint32 root_page;
    guint columns;
} BigTableShape;

/* A temporary database with what schema_create_results() makes. */
Database *blank_results_new(GError **error);
/* Fills an empty file with all tables and views. Returns the shapes of the big tables, at their
 * places in declared_tables(), or NULL. */
const BigTableShape *blank_file_write(const char *path, GError **error);
