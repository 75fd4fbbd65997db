/* Result tables. A module declares one and fills it; it becomes a plain SQLite table, and the
 * report writers find it, with its units, through tables_load(). */
#pragma once

#include "stages/store/db/database.h"

/* These numbers are stored in capture.db. */
typedef enum {
    TABLE_RANKED = 0, /* the rows that matter most come first, so a report can stop early */
    TABLE_SERIES = 1, /* rows in time order, the time first; a report thins a long one */
    TABLE_DETAIL = 2, /* for SQL only: reports just say where it is */
} TableKind;

typedef enum { COLUMN_TEXT = 0, COLUMN_INT = 1, COLUMN_REAL = 2 } ColumnType;

typedef struct {
    const char *name;
    ColumnType type;
    const char *unit; /* can be empty */
} Column;

typedef struct {
    const char *name; /* of the SQL table; a module's first table has the module's name */
    const char *module;
    const char *title;
    TableKind kind;
    gint64 rows;
    GArray *columns; /* Column */
} TableInfo;

typedef struct Table Table;

/* A table that never gets a row is not created. */
Table *table_new(Database *database, const char *module, const char *name, const char *title,
                 TableKind kind);
void table_close(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_close)

/* All columns come before the first cell. A name that is taken gets a number. */
void table_add_column(Table *table, const char *name, ColumnType type, const char *unit);
/* The same for a list that ends with {0}. */
void table_add_columns(Table *table, const Column *columns);

/* Creates the table even if it gets no row. */
void table_create(Table *table);

/* Each call fills the next cell; the last column's ends the row. NULL and NaN leave it empty. */
void table_put_text(Table *table, const char *value);
void table_put_int(Table *table, gint64 value);
void table_put_real(Table *table, double value);

/* An array of TableInfo, in the order declared. */
GArray *tables_load(Database *database, GStringChunk *texts);
/* All of the table's rows in order, to be read with database_next(). */
Query *table_rows(Database *database, const TableInfo *table);
