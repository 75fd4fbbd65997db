#include "stages/store/db/file_format.h"

#include "base/error.h"

int file_format_version(const FileFormat *format) {
    return 1 + (int)g_strv_length((char **)format->upgrades);
}

void file_format_stamp(const FileFormat *format, Database *database, int version) {
    database_exec(database, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                  format->application_id, version);
}

static gboolean identify(const FileFormat *format, Database *database, const char *path,
                         int *version, GError **error) {
    gint64 application_id = database_int(database, "PRAGMA application_id");
    *version = (int)database_int(database, "PRAGMA user_version");
    if (!database_check(database, error))
        return FALSE;
    if (application_id != format->application_id || *version < 1)
        return FAIL(error, ERROR_NOT_MINE, "%s is not a %s", path, format->name);
    return *version <= file_format_version(format) ||
           FAIL(error, ERROR_UNSUPPORTED,
                "%s was written by a newer sppipe (format %d; this one reads up to %d)", path,
                *version, file_format_version(format));
}

gboolean file_format_upgrade(const FileFormat *format, Database *database, const char *path,
                             GError **error) {
    int version = 0;
    if (!identify(format, database, path, &version, error))
        return FALSE;
    if (version == file_format_version(format))
        return TRUE;
    for (const char *const *upgrade = format->upgrades + version - 1; *upgrade; upgrade++)
        database_exec(database, "%s", *upgrade);
    if (format->after_upgrade)
        format->after_upgrade(database);
    file_format_stamp(format, database, file_format_version(format));
    return database_check(database, error);
}

Database *file_format_read(const FileFormat *format, const char *path, GError **error) {
    g_autoptr(Database) stored = database_open(path, SQLITE_OPEN_READONLY, error);
    int version = 0;
    if (!stored || !identify(format, stored, path, &version, error))
        return NULL;
    if (version == file_format_version(format))
        return g_steal_pointer(&stored);
    g_autoptr(Database) copy = database_copy(stored, error);
    return copy && file_format_upgrade(format, copy, path, error) ? g_steal_pointer(&copy) : NULL;
}
