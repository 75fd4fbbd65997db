/* Tables as spreadsheets and tools save them. The header is found by the names of the columns
 * that the caller wants, below any title rows or `sep=` line, and tells the separator: comma,
 * semicolon or tab. Quoted cells can hold line breaks. Empty rows are passed over. */
#pragma once

#include "stages/parse/input/input.h"
#include "stages/parse/input/written_number.h"

enum { CSV_MAX_TITLE_ROWS = 32, CSV_ABSENT = -1 };

typedef struct {
    const char *name; /* has a letter; its case and blanks do not matter; "a|b" takes either */
    gboolean optional;
    gboolean text; /* holds no numbers, so a "1.5" in it says nothing of the decimal mark */
} CsvColumn;

typedef struct CsvSplitter CsvSplitter;

/* One row at a time. Once opened, that row is the header. */
typedef struct {
    gint64 line;       /* where the row starts, from 1 */
    int count;         /* of its cells, less the empty ones at its end */
    gboolean cut;      /* no line end follows it: the file was cut there, or just saved so */
    gboolean unclosed; /* a quote in it does not close within MAX_LINE_BYTES */

    char separator;
    int title_rows;   /* above the header, not counting empty ones */
    int header_count; /* `count` of the header */
    CsvSplitter *splitter;
} CsvReader;

/* `wanted` ends with {0}, and must outlive the reader. Reads up to the end of the first row that
 * has all the columns that are not optional, and no further; NULL if there is none. */
CsvReader *csv_reader_open(Input *input, const CsvColumn *wanted, DecimalMark mark);
/* The same over a probe's bytes. */
CsvReader *csv_reader_probe(Text start, const CsvColumn *wanted);
/* For probes, at the header. Below other text, that can be an example in a document: then most
 * rows must have a cell for `wanted[column]`. */
gboolean csv_reader_is_table(CsvReader *reader, int column);
void csv_reader_free(CsvReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvReader, csv_reader_free)

/* Moves to the next row that is not empty; FALSE at the end. */
gboolean csv_reader_next(CsvReader *reader);
/* For formats that break the rules of quoting, whose parser reads the lines: makes one the row. */
void csv_reader_split(CsvReader *reader, const Line *line);
/* The same, but an open quote takes in the lines that follow. */
void csv_reader_take(CsvReader *reader, const Line *line);
/* Whether the row holds nothing but blanks. */
gboolean csv_reader_at_empty_row(const CsvReader *reader);

/* The cell at a position from 0, without padding outside quotes. Empty when the row has none
 * there. Lasts until the next row. */
Text csv_reader_cell(const CsvReader *reader, int position);
/* Where the header has `wanted[column]`, or CSV_ABSENT. */
int csv_reader_position(const CsvReader *reader, int column);
/* The row's cell for `wanted[column]`. */
static inline Text csv_reader_field(const CsvReader *reader, int column) {
    return csv_reader_cell(reader, csv_reader_position(reader, column));
}
/* Whether the row repeats the header, as where files were joined. */
gboolean csv_reader_at_header(const CsvReader *reader);

/* Reads a cell by the rule of written_number.h. Unless the reader was opened with a mark, it has
 * that of the numbers near the top of the file that read only one way; failing that, a point is
 * decimal except between semicolons. The message names line and value. */
gboolean csv_reader_number(const CsvReader *reader, Text cell, double *value, GError **error);
/* The same for a count or an id. */
gboolean csv_reader_whole(const CsvReader *reader, Text cell, gint64 *value);
