#include "stages/store/model/blank.h"

#include "base/error.h"
#include "base/files.h"
#include "stages/store/db/declared_table.h"
#include "stages/store/model/schema.h"

typedef struct {
    guint8 *bytes;
    sqlite3_int64 size;
    BigTableShape shapes[];
} BlankFile;

static Database *results;
static BlankFile *blank_file;
G_LOCK_DEFINE_STATIC(results);
G_LOCK_DEFINE_STATIC(blank_file);

static Database *create_results(GError **error) {
    g_autoptr(Database) database = database_open("", SQLITE_OPEN_READWRITE, error);
    if (!database)
        return NULL;
    database_exec(database,
                  "PRAGMA page_size = %d; PRAGMA auto_vacuum = NONE;" DRAFT_PRAGMAS("main") "BEGIN",
                  BTREE_PAGE_BYTES);
    schema_create_results(database);
    database_exec(database, "COMMIT");
    return database_check(database, error) ? g_steal_pointer(&database) : NULL;
}

Database *blank_results_new(GError **error) {
    G_LOCK(results);
    if (!results)
        results = create_results(error);
    Database *copy = results ? database_copy(results, error) : NULL;
    G_UNLOCK(results);
    return copy;
}

static BigTableShape shape_of(Database *database, const char *name) {
    g_assert(!database_int(database,
                           "SELECT 1 FROM pragma_table_info(?1) WHERE dflt_value NOTNULL"
                           " UNION SELECT 1 FROM pragma_index_list(?1)",
                           name));
    return (BigTableShape){
        database_int(database, "SELECT rootpage FROM sqlite_schema WHERE name = ?", name),
        database_int(database, "SELECT count(*) FROM pragma_table_info(?)", name)};
}

static BlankFile *create_file(GError **error) {
    g_autoptr(Database) database = blank_results_new(error);
    if (!database)
        return NULL;
    database_exec(database, DRAFT_PRAGMAS("main") "BEGIN");
    schema_create_events(database);
    database_exec(database, "COMMIT");
    const GPtrArray *tables = declared_tables();
    g_autofree BlankFile *file = g_malloc0(sizeof *file + tables->len * sizeof(BigTableShape));
    for (guint i = 0; i < tables->len; i++) {
        const DeclaredTable *table = tables->pdata[i];
        if (table->write_rows)
            file->shapes[i] = shape_of(database, table->name);
    }
    if (!database_check(database, error))
        return NULL;
    file->bytes = sqlite3_serialize(database_handle(database), "main", &file->size, 0);
    if (file->bytes)
        return g_steal_pointer(&file);
    g_set_error(error, SPPIPE_ERROR, ERROR_IO, "cannot make a capture.db: out of memory");
    return NULL;
}

const BigTableShape *blank_file_write(const char *path, GError **error) {
    G_LOCK(blank_file);
    if (!blank_file)
        blank_file = create_file(error);
    const BlankFile *blank = blank_file;
    G_UNLOCK(blank_file);
    if (!blank)
        return NULL;
    FILE *file = file_open(path, "r+");
    gboolean written = (file && file_write_at(file, 0, blank->bytes, blank->size)) ||
                       fail_errno(error, "write", path);
    if (file && fclose(file) != 0 && written)
        written = fail_errno(error, "write", path);
    return written ? blank->shapes : NULL;
}
