/* The identity and versions of a kind of SQLite file, and the migration of older ones. */
#pragma once

#include "stages/store/db/database.h"

typedef struct {
    const char *name; /* for messages: "capture.db" */
    int application_id;
    /* SQL that ends with NULL. The first takes version 1 to 2, and so on. Never change one. */
    const char *const *upgrades;
    void (*after_upgrade)(Database *database); /* optional */
} FileFormat;

int file_format_version(const FileFormat *format);
void file_format_stamp(const FileFormat *format, Database *database, int version);

/* These two refuse another program's file as ERROR_NOT_MINE, and a newer version's as
 * ERROR_UNSUPPORTED, without touching it. */

/* Brings the database to the current version, within the caller's transaction. */
gboolean file_format_upgrade(const FileFormat *format, Database *database, const char *path,
                             GError **error);
/* Opens the file for reading. An older one stays as it is, and an upgraded copy is returned. */
Database *file_format_read(const FileFormat *format, const char *path, GError **error);
