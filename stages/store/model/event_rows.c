#include "stages/store/model/event_rows.h"

#include "stages/store/db/declared_table.h"
#include "stages/store/model/blank.h"

gboolean event_rows_write(const Store *store, const char *path, GError **error) {
    const BigTableShape *shapes = blank_file_write(path, error);
    g_autoptr(BtreeWriter) writer = shapes ? btree_writer_open(path, error) : NULL;
    if (!writer)
        return FALSE;
    for (guint i = 0; i < declared_tables()->len; i++) {
        const DeclaredTable *table = declared_tables()->pdata[i];
        if (!table->write_rows)
            continue;
        btree_writer_begin_table(writer, shapes[i].root_page, shapes[i].columns);
        if (table->of_store)
            table->write_rows(writer, store);
        for (guint j = 0; !table->of_store && j < store->sources->len; j++)
            table->write_rows(writer, store->sources->pdata[j]);
        btree_writer_end_table(writer);
    }
    return btree_writer_finish(writer, error);
}
