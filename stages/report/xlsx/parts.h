/* What the files behind book.h share. */
#pragma once

#include <xlsxwriter.h>

#include "base/output_file.h"
#include "charts/chart.h"
#include "stages/report/text/printable.h"
#include "stages/report/xlsx/tone.h"

typedef struct Book Book;
typedef struct Sheet Sheet;

typedef enum {
    STYLE_PLAIN,
    STYLE_HEADER,
    STYLE_SECTION,
    STYLE_TITLE,
    STYLE_NOTE,
    STYLE_PARAGRAPH,
    STYLE_LINK,
    STYLE_LONG_NUMBER, /* digits kept as text */
    STYLE_IDENTIFIER,  /* an integer with no thousands separator */
    STYLE_SCIENTIFIC,
    STYLE_TONES,                                     /* plus a Tone */
    STYLE_DECIMALS = STYLE_TONES + TONE_NEUTRAL + 1, /* plus their number */
    STYLE_COUNT = STYLE_DECIMALS + MAX_DECIMALS + 1,
} Style;

struct Book {
    OutputFile *file;
    lxw_workbook *workbook; /* NULL once written */
    lxw_format *formats[STYLE_COUNT];
    GPtrArray *sheets;       /* Sheet * */
    GHashTable *sheet_names; /* case-folded */
    lxw_error failure;
};

typedef enum { PLACE_IN_TURN, PLACE_BESIDE_ROW, PLACE_OVER_ROWS } ChartPlace;

typedef struct {
    const Chart *chart;
    ChartPlace place;
    guint row; /* that was being filled */
} PlacedChart;

/* A paragraph over merged cells. */
typedef struct {
    guint row;
    guint column;
    guint columns;
    guint width; /* of its text */
} WideText;

struct Sheet {
    Book *book;
    lxw_worksheet *worksheet;
    char *name;
    guint columns; /* those with a header */
    guint header_row;
    guint row; /* of the next cell */
    guint column;
    GArray *widths; /* guint, in characters, by column */
    GPtrArray *notes;
    GArray *charts;      /* PlacedChart */
    GArray *wide_texts;  /* WideText */
    guint wrapped_lines; /* by which its rows are taller than one line each */
    gboolean charts_below;
};

enum { MIN_COLUMN_WIDTH = 6, MAX_COLUMN_WIDTH = 70, COLUMN_PADDING = 2 }; /* in characters */
enum { CHART_WIDTH_PX = 816, CHART_ROWS = 20, ROW_HEIGHT_PX = 20 };

static inline void book_keep_failure(Book *book, lxw_error result) {
    if (!book->failure)
        book->failure = result;
}

/* sheet.c */
Sheet *sheet_new(Book *book, const char *legal_name);
void sheet_free(Sheet *sheet);
void sheet_write_text(Sheet *sheet, guint row, guint column, const char *text, Style style);
/* The same, without widening the column. */
void sheet_write_remark(Sheet *sheet, guint row, guint column, const char *text, Style style);
void sheet_widen(Sheet *sheet, guint column, guint width);
/* Makes the row at least that many lines tall. */
void sheet_fit_row(Sheet *sheet, guint row, guint lines);

/* sheet_layout.c. Fits the columns and places the notes and the charts, whose points go to
 * `chart_data`. */
void sheet_finish(Sheet *sheet, Sheet *chart_data);

/* native_chart.c */
gboolean native_chart_can_draw(const Chart *chart);
/* Its height, in rows of the sheet: enough to name each horizontal bar. */
guint native_chart_rows(const Chart *chart);
/* The y axes that have something to draw. libxlsxwriter has no second axis, so each gets a native
 * chart, one below the other. */
guint native_chart_panels(const Chart *chart);
lxw_chart *native_chart_new(const Chart *chart, guint panel, Sheet *chart_data);

/* verify.c. Whether the file is a whole zip of well-formed XML. */
gboolean xlsx_is_whole(const char *path);
