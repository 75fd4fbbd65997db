#include "stages/judge/history_file.h"

#include "base/error.h"

enum { MOST_LABEL_COLUMNS = 200 };

/* Never change these: a new file starts as version 1 too, and takes every upgrade.
 * `reading` is ordered by subject, so one metric's past is one scan, and a night's rows touch one
 * page for each metric however many series there are. */
static const char version_1[] =
    "CREATE TABLE job (id INTEGER PRIMARY KEY, name TEXT, started TEXT, status TEXT);"
    "CREATE TABLE series (id INTEGER PRIMARY KEY, branch TEXT, device TEXT, scenario TEXT,"
    " UNIQUE (branch, device, scenario));"
    "CREATE TABLE build (id INTEGER PRIMARY KEY, series INT, name TEXT, labelled INT, job INT,"
    " void INT DEFAULT 0, UNIQUE (series, name));"
    "CREATE TABLE run (id INTEGER PRIMARY KEY AUTOINCREMENT, build INT, name TEXT, origin TEXT,"
    " status TEXT, time_us INT, stamp TEXT, UNIQUE (build, name));"
    "CREATE TABLE label (run INT, key TEXT, value TEXT, PRIMARY KEY (run, key)) WITHOUT ROWID;"
    "CREATE TABLE label_key (key TEXT PRIMARY KEY);"
    "CREATE TABLE subject (id INTEGER PRIMARY KEY, name TEXT, scope TEXT, UNIQUE (name, scope));"
    "CREATE TABLE shape (id INTEGER PRIMARY KEY, unit TEXT, better TEXT, overall INT,"
    " fingerprint TEXT, UNIQUE (unit, better, overall, fingerprint));"
    "CREATE TABLE reading (subject INT, run INT, value REAL, coverage REAL, shape INT,"
    " PRIMARY KEY (subject, run)) WITHOUT ROWID;"
    "CREATE TABLE acceptance (build INT, metric TEXT, reason TEXT, time TEXT);";

/* `source` has the columns of SourceFacts. A run from version 1 has no row there, and counts as it
 * did. `build.repeats` is what `expect` asked for when the build was judged. `suspicion` has the
 * recordings on which a check was suspect. A subject's `phase` is empty for the whole span, and
 * `phase_source` has the columns of PhaseFacts. */
static const char to_version_2[] =
    "DROP VIEW IF EXISTS metric;"
    "CREATE TABLE new_subject (id INTEGER PRIMARY KEY, name TEXT, scope TEXT, phase TEXT DEFAULT "
    "'',"
    " UNIQUE (name, phase, scope));"
    "INSERT INTO new_subject SELECT id, name, scope, '' FROM subject;"
    "DROP TABLE subject;"
    /* So that a user's own view of `metric`, which is gone for now, does not stop the renaming. */
    "PRAGMA legacy_alter_table = ON;"
    "ALTER TABLE new_subject RENAME TO subject;"
    "PRAGMA legacy_alter_table = OFF;"
    "ALTER TABLE acceptance ADD phase TEXT;"
    "CREATE TABLE phase_source (run INT, gone INT, phase TEXT, format TEXT, trim TEXT, marked INT,"
    " span REAL, answered REAL, app_lived REAL, app_died REAL, app_active REAL,"
    " PRIMARY KEY (run, phase, format)) WITHOUT ROWID;"
    "ALTER TABLE run ADD content TEXT;"
    "ALTER TABLE build ADD repeats INT;"
    "CREATE TABLE source (run INT, gone INT, format TEXT, file TEXT, content TEXT, measured INT,"
    " trim TEXT, marked INT, span REAL, answered REAL, corrupt_file TEXT, corrupt TEXT,"
    " truncated_file TEXT, truncated TEXT, empty TEXT, app TEXT, app_nearest TEXT,"
    " app_launched INT, app_lived REAL, app_died REAL, app_active REAL, has_clock INT,"
    " app_killed TEXT, PRIMARY KEY (run, format)) WITHOUT ROWID;"
    "CREATE TABLE suspicion (subject INT, build INT, content TEXT,"
    " PRIMARY KEY (subject, build, content)) WITHOUT ROWID;";

static const char *const upgrades[] = {to_version_2, NULL};

const FileFormat history_format = {"history.db", 0x53505048 /* "SPPH" */, upgrades,
                                   history_update_view};

static gboolean is_blank(Database *database) {
    return !database_int(database, "PRAGMA application_id") &&
           !database_int(database, "PRAGMA user_version") &&
           !database_int(database, "SELECT 1 FROM sqlite_schema");
}

/* Takes `opened`, which is NULL after a failure. */
static Database *begin(Database *opened, const char *path, GError **error) {
    g_autoptr(Database) database = opened;
    if (!database)
        return NULL;
    database_exec(database, "PRAGMA cache_size = -16384; BEGIN IMMEDIATE");
    if (is_blank(database)) {
        database_exec(database, "%s", version_1);
        file_format_stamp(&history_format, database, 1);
    }
    return file_format_upgrade(&history_format, database, path, error) ? g_steal_pointer(&database)
                                                                       : NULL;
}

Database *history_begin(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        fail_errno(error, "create", folder);
        return NULL;
    }
    return begin(database_open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error), path,
                 error);
}

Database *history_begin_copy(const char *path, GError **error) {
    path = path && g_file_test(path, G_FILE_TEST_EXISTS) ? path : "";
    /* Open for writing where that is allowed, so that SQLite can undo a killed job's half. */
    g_autoptr(Database) source = database_open(path, SQLITE_OPEN_READWRITE, error);
    return source ? begin(database_copy(source, error), path, error) : NULL;
}

gboolean history_commit(Database *database, GError **error) {
    database_exec(database, "COMMIT");
    return database_check(database, error);
}

/* A label called phase keeps that name in `metric`, which has no such column of its own. */
static void create_view(Database *database, gboolean of_phases) {
    static const char *const own_columns[] = {"run",  "branch", "device",   "scenario",    "build",
                                              "name", "scope",  "coverage", "fingerprint", "value",
                                              "unit", "void",   "better",   NULL};
    sqlite3_str *columns = sqlite3_str_new(NULL);
    g_autoptr(Query) keys =
        database_query(database,
                       "SELECT key, lower(key) FROM label_key WHERE key NOT IN"
                       " ('branch', 'device', 'scenario', 'build') ORDER BY rowid LIMIT ?",
                       MOST_LABEL_COLUMNS);
    while (database_next(database, keys)) {
        gboolean is_taken = g_strv_contains(own_columns, query_text(keys, 1)) ||
                            (of_phases && g_str_equal(query_text(keys, 1), "phase"));
        sqlite3_str_appendf(
            columns, ", (SELECT value FROM label WHERE label.run = run.id AND key = %Q) \"%s%w\"",
            query_text(keys, 0), is_taken ? "label_" : "", query_text(keys, 0));
    }
    const char *name = of_phases ? "phase_metric" : "metric";
    char *labels = sqlite3_str_finish(columns);
    database_exec(database,
                  "DROP VIEW IF EXISTS %s; CREATE VIEW %s AS SELECT run.name AS run,"
                  " nullif(branch, '') AS branch, nullif(device, '') AS device, scenario,"
                  " build.name AS build%s%s, subject.name AS name, scope, value, unit, better,"
                  " coverage, fingerprint, void FROM subject"
                  " CROSS JOIN reading ON subject.id = reading.subject"
                  " JOIN shape ON shape.id = reading.shape JOIN run ON run.id = reading.run"
                  " JOIN build ON build.id = run.build JOIN series ON series.id = build.series"
                  " WHERE subject.phase %s ''",
                  name, name, labels, of_phases ? ", subject.phase AS phase" : "",
                  of_phases ? "!=" : "=");
    sqlite3_free(labels);
}

void history_update_view(Database *database) {
    create_view(database, FALSE);
    create_view(database, TRUE);
}
