/* Workbooks. libxlsxwriter is used only behind this header, because it reports success on input
 * that makes a broken file. Any text and any number can be given here: text stays text, and a
 * number that Excel cannot hold is left empty (NaN, infinity) or kept as text (past 15 digits).
 *
 * A sheet is filled left to right, top to bottom. Its columns are fitted, and its notes go to
 * their right. So do its charts, or below a short, wide table. The first failure is kept for
 * book_commit(). */
#pragma once

#include "charts/chart.h"

#include "stages/report/xlsx/tone.h"

typedef struct Book Book;
typedef struct Sheet Sheet;

Book *book_new(const char *path, const char *title, GError **error);
void book_free(Book *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Book, book_free)

/* Writes the file, reads it back and puts it in place. Only book_free() can follow. */
gboolean book_commit(Book *book, GError **error);

/* The name is changed as far as needed to be legal and unique. The sheet belongs to the book. */
Sheet *book_add_sheet(Book *book, const char *name);

/* Adds a header to the current row, which is then frozen and filters the rows below. All columns
 * come before their first cell, and a row ends by itself at the last column. `unit` can be NULL. */
void sheet_add_column(Sheet *sheet, const char *name, const char *unit);
/* Several with no unit. `names` end with NULL. */
void sheet_add_columns(Sheet *sheet, const char *const *names);

/* Each of these fills the next cell. NULL text leaves it empty; `unit` picks the number format. */
void sheet_put_text(Sheet *sheet, const char *text);
void sheet_put_int(Sheet *sheet, gint64 value, const char *unit);
void sheet_put_real(Sheet *sheet, double value, const char *unit);
void sheet_put_status(Sheet *sheet, const char *text, Tone tone);
/* Wraps in its cell, which makes the row taller. */
void sheet_put_paragraph(Sheet *sheet, const char *text);
/* The same for several paragraphs (char *). */
void sheet_put_lines(Sheet *sheet, const GPtrArray *lines);
/* A paragraph that takes that many cells, and widens none. */
void sheet_put_wide(Sheet *sheet, const char *text, guint columns);
/* Runs on over the empty cells to its right, and does not widen its column. */
void sheet_put_remark(Sheet *sheet, const char *text);
/* The name of another sheet, as a link to it. */
void sheet_put_link(Sheet *sheet, const Sheet *target);
/* A link to a file, from the workbook's folder. */
void sheet_put_file_link(Sheet *sheet, const char *text, const char *relative_path);

/* These three lay out a sheet that has no columns yet. A section's `headers` end with NULL. */
void sheet_end_row(Sheet *sheet);
void sheet_add_title(Sheet *sheet, const char *title);
void sheet_add_section(Sheet *sheet, const char *const *headers);

void sheet_add_note(Sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Whether the first screen has room for a chart, beside or below the cells so far. */
gboolean sheet_shows_charts(const Sheet *sheet);
/* Whatever the size of its table. */
void sheet_place_charts_below(Sheet *sheet);
/* Draws a native chart, whose points go to a last sheet, chart_data. `chart` must last until
 * book_commit(). Returns FALSE, adding nothing, for a heat map, a flame graph or no points. */
gboolean sheet_add_chart(Sheet *sheet, const Chart *chart);
gboolean sheet_can_draw(const Chart *chart);
/* The same, to the right of the current row. Returns the rows that it takes, or 0. */
guint sheet_add_chart_here(Sheet *sheet, const Chart *chart);
/* The same, over the rows from the current one, which are skipped. */
void sheet_put_chart(Sheet *sheet, const Chart *chart);
