/* Fills an empty table of a closed SQLite file by appending its b-tree pages directly, which is
 * some ten times as fast as any INSERT. The layout is that of sqlite.org/fileformat2.html, which
 * SQLite promises to keep. The table must have no index and no INTEGER PRIMARY KEY. */
#pragma once

#include <glib.h>
#include <string.h>

enum { BTREE_PAGE_BYTES = 4096, BTREE_MAX_COLUMNS = 16, BTREE_MAX_TEXT_BYTES = 57 };

/* One row in SQLite's record format: a one-byte type for each column, then their bytes. */
typedef struct {
    guint columns;
    guint size;
    guint8 types[BTREE_MAX_COLUMNS];
    guint8 bytes[BTREE_MAX_COLUMNS * 64];
} Row;

static inline void row_start(Row *row) {
    row->columns = row->size = 0;
}

static inline void row_put_null(Row *row) {
    row->types[row->columns++] = 0;
}

static inline void row_put_bytes(Row *row, guint8 type, guint64 bits, guint size) {
    guint64 big_endian = GUINT64_TO_BE(bits << (64 - 8 * size));
    memcpy(row->bytes + row->size, &big_endian, sizeof big_endian);
    row->size += size;
    row->types[row->columns++] = type;
}

static inline void row_put_int(Row *row, gint64 value) {
    /* By the number of bytes that the value needs, with its sign. */
    static const guint8 types[] = {0, 1, 2, 3, 4, 5, 5, 6, 6};
    static const guint8 sizes[] = {0, 1, 2, 3, 4, 6, 6, 8, 8};
    enum { TYPE_ZERO = 8 };
    guint needed = (71 - __builtin_clrsbll(value)) / 8;
    if ((guint64)value <= 1)
        row->types[row->columns++] = TYPE_ZERO + value;
    else
        row_put_bytes(row, types[needed], (guint64)value, sizes[needed]);
}

static inline void row_put_int_unless(Row *row, gint64 value, gint64 absent) {
    if (value == absent)
        row_put_null(row);
    else
        row_put_int(row, value);
}

/* NaN is NULL, and a whole number is an integer, as in a NUMERIC column. */
void row_put_number(Row *row, double value);
/* NULL is NULL. Text past BTREE_MAX_TEXT_BYTES is cut. */
void row_put_text(Row *row, const char *text);

typedef struct BtreeWriter BtreeWriter;

/* The file must have pages of BTREE_PAGE_BYTES, and no journal. */
BtreeWriter *btree_writer_open(const char *path, GError **error);
void btree_writer_free(BtreeWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BtreeWriter, btree_writer_free)

void btree_writer_add(BtreeWriter *writer, const Row *row);
/* Makes the rows added since the last call the contents of the table with that root page. */
void btree_writer_end_table(BtreeWriter *writer, guint32 root_page);
gboolean btree_writer_finish(BtreeWriter *writer, GError **error);
