/* Guarded cells. */
#include <math.h>

#include "stages/report/xlsx/book.h"
#include "stages/report/xlsx/parts.h"

enum { WRAP_WIDTH = MAX_COLUMN_WIDTH, FILTER_BUTTON_WIDTH = 2 }; /* in characters */
enum { MAX_CELL_UNITS = 32767 };                                 /* of UTF-16 */
enum { MAX_LINES = 27 };                                         /* Excel's tallest row */

/* Excel keeps 15 digits of a number, and takes none from 1e308 up. */
#define EXACT_BELOW G_GINT64_CONSTANT(1000000000000000)
#define EXCEL_NUMBER_LIMIT 1e308

Sheet *sheet_new(Book *book, const char *legal_name) {
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){
        .book = book,
        .worksheet = workbook_add_worksheet(book->workbook, legal_name),
        .name = g_strdup(legal_name),
        .widths = g_array_new(FALSE, TRUE, sizeof(guint)),
        .notes = g_ptr_array_new_with_free_func(g_free),
        .charts = g_array_new(FALSE, FALSE, sizeof(PlacedChart)),
        .wide_texts = g_array_new(FALSE, FALSE, sizeof(WideText)),
    };
    return sheet;
}

void sheet_free(Sheet *sheet) {
    g_free(sheet->name);
    g_array_unref(sheet->widths);
    g_ptr_array_unref(sheet->notes);
    g_array_unref(sheet->charts);
    g_array_unref(sheet->wide_texts);
    g_free(sheet);
}

/* Excel reads _x0041_ as "A", unless the first underscore is itself written that way. */
static gboolean looks_escaped(const char *at) {
    return at[0] == '_' && at[1] == 'x' && strspn(at + 2, "0123456789abcdefABCDEF") == 4 &&
           at[6] == '_';
}

/* Takes over `printable`. */
static char *cell_text(char *printable) {
    static const char cut[] = "… (cut to fit a cell)";
    if (strlen(printable) <= MAX_CELL_UNITS && !strstr(printable, "_x"))
        return printable;
    GString *cell = g_string_new(NULL);
    size_t units = 0;
    const char *at = printable;
    for (; *at && units < MAX_CELL_UNITS - 2 * sizeof cut; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        const char *escape = looks_escaped(at) ? "_x005F" : "";
        g_string_append_unichar(g_string_append(cell, escape), letter);
        units += strlen(escape) + (letter > 0xFFFF ? 2 : 1);
    }
    g_string_append(cell, *at ? cut : "");
    g_free(printable);
    return g_string_free(cell, FALSE);
}

void sheet_widen(Sheet *sheet, guint column, guint width) {
    if (column >= sheet->widths->len)
        g_array_set_size(sheet->widths, column + 1);
    guint *widest = &g_array_index(sheet->widths, guint, column);
    *widest = MAX(*widest, width);
}

/* Takes over `printable`, and returns its width. */
static guint write_printable(Sheet *sheet, guint row, guint column, char *printable, Style style) {
    g_autofree char *safe = cell_text(printable);
    book_keep_failure(sheet->book, worksheet_write_string(sheet->worksheet, row, column, safe,
                                                          sheet->book->formats[style]));
    return printable_width(safe);
}

static guint write_text(Sheet *sheet, guint row, guint column, const char *text, Style style) {
    return write_printable(sheet, row, column, printable_text(text ? text : ""), style);
}

void sheet_write_text(Sheet *sheet, guint row, guint column, const char *text, Style style) {
    sheet_widen(sheet, column, write_text(sheet, row, column, text, style));
}

void sheet_write_remark(Sheet *sheet, guint row, guint column, const char *text, Style style) {
    write_text(sheet, row, column, text, style);
}

/* Not every reader fits a row to wrapped text. */
void sheet_fit_row(Sheet *sheet, guint row, guint lines) {
    const lxw_row *before = lxw_worksheet_find_row(sheet->worksheet, row);
    guint had = before ? (guint)lround(before->height / LXW_DEF_ROW_HEIGHT) : 1;
    lines = MIN(lines, MAX_LINES);
    if (lines <= had)
        return;
    worksheet_set_row_pixels(sheet->worksheet, row, lines * ROW_HEIGHT_PX, NULL);
    sheet->wrapped_lines += lines - had;
}

void sheet_end_row(Sheet *sheet) {
    sheet->row++;
    sheet->column = 0;
}

static void advance(Sheet *sheet, guint width) {
    sheet_widen(sheet, sheet->column, width);
    if (++sheet->column == sheet->columns)
        sheet_end_row(sheet);
}

static void put_styled(Sheet *sheet, const char *text, Style style) {
    advance(sheet, write_text(sheet, sheet->row, sheet->column, text, style));
}

void sheet_add_column(Sheet *sheet, const char *name, const char *unit) {
    g_autofree char *header = name_with_unit(name, unit);
    if (sheet->columns == 0)
        sheet->header_row = sheet->row++;
    guint width = write_text(sheet, sheet->header_row, sheet->columns, header, STYLE_HEADER);
    sheet_widen(sheet, sheet->columns++, width + FILTER_BUTTON_WIDTH);
}

void sheet_add_columns(Sheet *sheet, const char *const *names) {
    for (; *names; names++)
        sheet_add_column(sheet, *names, NULL);
}

void sheet_put_text(Sheet *sheet, const char *text) {
    put_styled(sheet, text, STYLE_PLAIN);
}

void sheet_put_status(Sheet *sheet, const char *text, Tone tone) {
    put_styled(sheet, text, STYLE_TONES + tone);
}

/* A word that does not fit starts a new line, and only then is broken. */
static guint wrapped_lines(const char *printable) {
    g_auto(GStrv) words = g_strsplit(printable, " ", -1);
    guint lines = 1;
    guint used = 0;
    for (char **word = words; *word; word++) {
        guint width = printable_width(*word);
        if (used && used + width > WRAP_WIDTH) {
            lines++;
            used = 0;
        }
        for (used += width; used > WRAP_WIDTH; used -= WRAP_WIDTH)
            lines++;
        used++;
    }
    return lines;
}

static void put_paragraphs(Sheet *sheet, const char *const *texts, guint count) {
    GString *cell = g_string_new(NULL);
    guint widest = 0;
    guint lines = 0;
    for (guint i = 0; i < count; i++) {
        g_autofree char *printable = printable_text(texts[i]);
        guint width = printable_width(printable);
        g_string_append_printf(cell, "%s%s", i ? "\n" : "", printable);
        widest = MAX(widest, width);
        lines += wrapped_lines(printable);
    }
    write_printable(sheet, sheet->row, sheet->column, g_string_free(cell, FALSE), STYLE_PARAGRAPH);
    sheet_fit_row(sheet, sheet->row, lines);
    advance(sheet, widest + COLUMN_PADDING);
}

void sheet_put_paragraph(Sheet *sheet, const char *text) {
    put_paragraphs(sheet, &text, text != NULL);
}

void sheet_put_lines(Sheet *sheet, const GPtrArray *lines) {
    put_paragraphs(sheet, (const char *const *)lines->pdata, lines->len);
}

void sheet_put_wide(Sheet *sheet, const char *text, guint columns) {
    WideText wide = {sheet->row, sheet->column, columns};
    if (columns > 1)
        book_keep_failure(sheet->book,
                          worksheet_merge_range(sheet->worksheet, wide.row, wide.column, wide.row,
                                                wide.column + columns - 1, "",
                                                sheet->book->formats[STYLE_PARAGRAPH]));
    wide.width = write_text(sheet, wide.row, wide.column, text, STYLE_PARAGRAPH);
    g_array_append_val(sheet->wide_texts, wide);
    for (guint i = 0; i < columns; i++)
        advance(sheet, 0);
}

void sheet_put_remark(Sheet *sheet, const char *text) {
    write_text(sheet, sheet->row, sheet->column, text, STYLE_PLAIN);
    advance(sheet, 0);
}

void sheet_put_link(Sheet *sheet, const Sheet *target) {
    g_autofree char *url = g_strdup_printf("internal:'%s'!A1", target->name);
    book_keep_failure(sheet->book,
                      worksheet_write_url_opt(sheet->worksheet, sheet->row, sheet->column, url,
                                              NULL, target->name, NULL));
    put_styled(sheet, target->name, STYLE_LINK);
}

void sheet_put_file_link(Sheet *sheet, const char *text, const char *relative_path) {
    enum { MAX_URL_BYTES = 2000 };
    g_autofree char *path = g_uri_escape_string(relative_path, "/", FALSE);
    g_autofree char *url = g_strconcat("external:", path, NULL);
    /* Past Excel's limits on links, the text is still written. */
    gboolean linked =
        strlen(url) < MAX_URL_BYTES &&
        worksheet_write_url(sheet->worksheet, sheet->row, sheet->column, url, NULL) == LXW_NO_ERROR;
    put_styled(sheet, text, linked ? STYLE_LINK : STYLE_PLAIN);
}

/* With thousands separators, a point and a sign. */
static guint number_width(double value, int decimals) {
    guint digits = fabs(value) < 10 ? 1 : (guint)log10(fabs(value)) + 1;
    return digits + (digits - 1) / 3 + decimals + (decimals > 0) + (value < 0);
}

static void put_number(Sheet *sheet, double value, Style style, guint width) {
    book_keep_failure(sheet->book,
                      worksheet_write_number(sheet->worksheet, sheet->row, sheet->column, value,
                                             sheet->book->formats[style]));
    advance(sheet, width);
}

void sheet_put_int(Sheet *sheet, gint64 value, const char *unit) {
    if (value <= -EXACT_BELOW || value >= EXACT_BELOW) {
        g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, value);
        put_styled(sheet, digits, STYLE_LONG_NUMBER);
    } else {
        put_number(sheet, (double)value, unit && *unit ? STYLE_DECIMALS : STYLE_IDENTIFIER,
                   number_width((double)value, 0));
    }
}

void sheet_put_real(Sheet *sheet, double value, const char *unit) {
    double size = fabs(value);
    int decimals = decimals_for(value, unit);
    if (!isfinite(value)) {
        advance(sheet, 0);
    } else if (size >= EXCEL_NUMBER_LIMIT) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        put_styled(sheet, g_ascii_dtostr(digits, sizeof digits, value), STYLE_LONG_NUMBER);
    } else if (size >= (double)EXACT_BELOW || (decimals == MAX_DECIMALS && size < 1e-5)) {
        put_number(sheet, value, STYLE_SCIENTIFIC, strlen("-1.000E+100"));
    } else {
        put_number(sheet, value, STYLE_DECIMALS + decimals, number_width(value, decimals));
    }
}

void sheet_add_title(Sheet *sheet, const char *title) {
    write_text(sheet, sheet->row, 0, title, STYLE_TITLE);
    worksheet_set_row_pixels(sheet->worksheet, sheet->row, 2 * ROW_HEIGHT_PX, NULL);
    sheet_end_row(sheet);
    worksheet_gridlines(sheet->worksheet, LXW_HIDE_ALL_GRIDLINES);
}

void sheet_add_section(Sheet *sheet, const char *const *headers) {
    sheet_end_row(sheet);
    for (; *headers; headers++)
        put_styled(sheet, *headers, STYLE_SECTION);
    sheet_end_row(sheet);
}
