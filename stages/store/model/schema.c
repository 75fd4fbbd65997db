#include "stages/store/model/schema.h"

#include "base/error.h"
#include "stages/store/db/declared_table.h"
#include "stages/store/db/table_upgrade.h"

/* One for each version after the first. The steps themselves follow from the tables' declarations.
 */
static const char *const upgrades[] = {"", NULL};

const FileFormat capture_format = {"capture.db", 0x53505043 /* "SPPC" */, upgrades,
                                   declared_tables_upgrade};

void schema_create_events(Database *database) {
    file_format_stamp(&capture_format, database, file_format_version(&capture_format));
    declared_tables_create(database, TRUE);
}

void schema_create_results(Database *database) {
    declared_tables_create(database, FALSE);
}

Database *capture_database_open(const char *path, GError **error) {
    return file_format_read(&capture_format, path, error);
}

gboolean capture_database_replaceable(const char *path, GError **error) {
    g_autoptr(GError) refusal = NULL;
    database_close(capture_database_open(path, &refusal));
    return !g_error_matches(refusal, SPPIPE_ERROR, ERROR_UNSUPPORTED) ||
           FAIL(error, ERROR_UNSUPPORTED, "%s", refusal->message);
}
