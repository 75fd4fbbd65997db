#include "stages/store/db/btree_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "base/error.h"

enum {
    LEAF_PAGE = 0x0d,
    INTERIOR_PAGE = 0x05,
    LEAF_HEADER_BYTES = 8,
    INTERIOR_HEADER_BYTES = 12,
    PAGE_COUNT_OFFSET = 28,
    /* SQLite takes its locks on the page at 1 GiB, and stores nothing there. */
    LOCK_PAGE = (1 << 30) / BTREE_PAGE_BYTES + 1,
    /* A pointer, a page number and a key of at most 8 bytes for each. */
    MAX_CHILDREN = (BTREE_PAGE_BYTES - INTERIOR_HEADER_BYTES) / (2 + 4 + 8),
};

typedef struct {
    guint32 page;
    gint64 last_rowid;
} Child;

struct BtreeWriter {
    char *path;
    int fd;
    int failure; /* an errno */
    guint32 page_count;

    gint64 rowid;
    GArray *leaves; /* Child: the table's pages so far */

    guint8 page[BTREE_PAGE_BYTES]; /* cells grow down from its end, and their pointers up */
    guint cells;
    guint cells_start;
};

void row_put_number(Row *row, double value) {
    enum { TYPE_REAL = 7 };
    guint64 bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if (fabs(value) < 0x1p53 && (double)(gint64)value == value)
        row_put_int(row, (gint64)value);
    else if (isnan(value))
        row_put_null(row);
    else
        row_put_bytes(row, TYPE_REAL, bits, sizeof bits);
}

void row_put_text(Row *row, const char *text) {
    enum { TYPE_EMPTY_TEXT = 13 };
    if (!text) {
        row_put_null(row);
        return;
    }
    const char *end = NULL;
    g_utf8_validate_len(text, strnlen(text, BTREE_MAX_TEXT_BYTES), &end);
    guint size = end - text;
    memcpy(row->bytes + row->size, text, size);
    row->size += size;
    row->types[row->columns++] = TYPE_EMPTY_TEXT + 2 * size;
}

static void put_big_endian(guint8 *at, guint32 value, int size) {
    for (int i = 0; i < size; i++)
        at[i] = value >> 8 * (size - 1 - i);
}

/* For values below 2^56. */
static guint varint_size(guint64 value) {
    return (70 - __builtin_clzll(value | 1)) / 7;
}

static guint8 *put_varint(guint8 *at, guint64 value) {
    for (guint rest = varint_size(value) - 1; rest; rest--)
        *at++ = 0x80 | value >> 7 * rest;
    *at++ = value & 0x7f;
    return at;
}

static void write_at(BtreeWriter *writer, const void *bytes, size_t size, off_t offset) {
    ssize_t written = writer->failure ? 0 : pwrite(writer->fd, bytes, size, offset);
    if (!writer->failure && written != (ssize_t)size)
        writer->failure = written < 0 ? errno : ENOSPC;
}

static guint header_size(guint8 kind) {
    return kind == LEAF_PAGE ? LEAF_HEADER_BYTES : INTERIOR_HEADER_BYTES;
}

static guint8 *add_cell(BtreeWriter *writer, guint8 kind, guint size) {
    writer->cells_start -= size;
    put_big_endian(writer->page + header_size(kind) + 2 * writer->cells++, writer->cells_start, 2);
    return writer->page + writer->cells_start;
}

/* Page 0 means a new one at the end of the file. Returns its number. */
static guint32 write_page(BtreeWriter *writer, guint8 kind, guint32 page) {
    if (!page) {
        writer->page_count += writer->page_count + 1 == LOCK_PAGE ? 2 : 1;
        page = writer->page_count;
    }
    guint pointers_end = header_size(kind) + 2 * writer->cells;
    memset(writer->page, 0, LEAF_HEADER_BYTES);
    memset(writer->page + pointers_end, 0, writer->cells_start - pointers_end);
    writer->page[0] = kind;
    put_big_endian(writer->page + 3, writer->cells, 2);
    put_big_endian(writer->page + 5, writer->cells_start, 2);
    write_at(writer, writer->page, BTREE_PAGE_BYTES, (off_t)(page - 1) * BTREE_PAGE_BYTES);
    writer->cells = 0;
    writer->cells_start = BTREE_PAGE_BYTES;
    return page;
}

static void end_leaf(BtreeWriter *writer, guint32 page) {
    Child leaf = {write_page(writer, LEAF_PAGE, page), writer->rowid};
    g_array_append_val(writer->leaves, leaf);
}

void btree_writer_add(BtreeWriter *writer, const Row *row) {
    enum { MIN_CELL_BYTES = 4 };
    guint payload = 1 + row->columns + row->size;
    guint size =
        MAX(varint_size(payload) + varint_size(writer->rowid + 1) + payload, MIN_CELL_BYTES);
    if (G_UNLIKELY(LEAF_HEADER_BYTES + 2 * (writer->cells + 1) + size > writer->cells_start))
        end_leaf(writer, 0);
    guint8 *at =
        put_varint(put_varint(add_cell(writer, LEAF_PAGE, size), payload), ++writer->rowid);
    *at++ = 1 + row->columns;
    memcpy(mempcpy(at, row->types, row->columns), row->bytes, row->size);
}

static Child write_interior(BtreeWriter *writer, const Child *children, guint count, guint32 page) {
    for (guint i = 0; i + 1 < count; i++) {
        guint8 *cell = add_cell(writer, INTERIOR_PAGE, 4 + varint_size(children[i].last_rowid));
        put_big_endian(cell, children[i].page, 4);
        put_varint(cell + 4, children[i].last_rowid);
    }
    put_big_endian(writer->page + LEAF_HEADER_BYTES, children[count - 1].page, 4);
    return (Child){write_page(writer, INTERIOR_PAGE, page), children[count - 1].last_rowid};
}

void btree_writer_end_table(BtreeWriter *writer, guint32 root_page) {
    end_leaf(writer, writer->leaves->len ? 0 : root_page);
    Child *level = (Child *)writer->leaves->data;
    for (guint64 count = writer->leaves->len; count > 1;) {
        /* The children are shared out evenly, as no parent may have only one. */
        guint64 parents = (count - 1) / MAX_CHILDREN + 1;
        for (guint64 i = 0; i < parents; i++) {
            guint64 first = count * i / parents;
            level[i] = write_interior(writer, level + first, count * (i + 1) / parents - first,
                                      parents > 1 ? 0 : root_page);
        }
        count = parents;
    }
    g_array_set_size(writer->leaves, 0);
    writer->rowid = 0;
}

BtreeWriter *btree_writer_open(const char *path, GError **error) {
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0) {
        fail_errno(error, "write", path);
        return NULL;
    }
    BtreeWriter *writer = g_new0(BtreeWriter, 1);
    writer->path = g_strdup(path);
    writer->fd = fd;
    writer->page_count = lseek(fd, 0, SEEK_END) / BTREE_PAGE_BYTES;
    writer->leaves = g_array_new(FALSE, FALSE, sizeof(Child));
    writer->cells_start = BTREE_PAGE_BYTES;
    return writer;
}

gboolean btree_writer_finish(BtreeWriter *writer, GError **error) {
    guint8 count[4];
    put_big_endian(count, writer->page_count, sizeof count);
    write_at(writer, count, sizeof count, PAGE_COUNT_OFFSET);
    errno = writer->failure;
    return !errno || fail_errno(error, "write", writer->path);
}

void btree_writer_free(BtreeWriter *writer) {
    if (!writer)
        return;
    close(writer->fd);
    g_array_unref(writer->leaves);
    g_free(writer->path);
    g_free(writer);
}
