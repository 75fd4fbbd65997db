/* The layout of a filled sheet: its columns' widths, and where its notes and charts go. */
#include "stages/report/xlsx/book.h"
#include "stages/report/xlsx/parts.h"

enum { DEFAULT_CHART_WIDTH_PX = 480, DEFAULT_CHART_HEIGHT_PX = 288, PAPER_A4 = 9 };
enum { LETTER_WIDTH_PX = 7 };
/* A chart that starts within these shows on a laptop's first screen. */
enum { IN_SIGHT_PX = 660, IN_SIGHT_ROWS = 16 };

static guint fitted_width(const Sheet *sheet, guint column) {
    guint width = column < sheet->widths->len ? g_array_index(sheet->widths, guint, column) : 0;
    return CLAMP(width, MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH) + COLUMN_PADDING;
}

static guint width_of_columns(const Sheet *sheet, guint first, guint count) {
    guint width = 0;
    for (guint i = first; i < first + count; i++)
        width += fitted_width(sheet, i);
    return width;
}

static gboolean has_room_beside(const Sheet *sheet) {
    return width_of_columns(sheet, 0, sheet->widths->len) * LETTER_WIDTH_PX <= IN_SIGHT_PX;
}

static gboolean has_room_below(const Sheet *sheet) {
    return sheet->row + sheet->wrapped_lines <= IN_SIGHT_ROWS;
}

gboolean sheet_shows_charts(const Sheet *sheet) {
    return has_room_beside(sheet) || has_room_below(sheet);
}

void sheet_add_note(Sheet *sheet, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_ptr_array_add(sheet->notes, g_strdup_vprintf(format, args));
    va_end(args);
}

void sheet_place_charts_below(Sheet *sheet) {
    sheet->charts_below = TRUE;
}

gboolean sheet_can_draw(const Chart *chart) {
    return native_chart_can_draw(chart);
}

/* Returns the rows that it takes. */
static guint keep_chart(Sheet *sheet, const Chart *chart, ChartPlace place) {
    if (!native_chart_can_draw(chart))
        return 0;
    g_array_append_vals(sheet->charts, &(PlacedChart){chart, place, sheet->row}, 1);
    return native_chart_panels(chart) * native_chart_rows(chart);
}

gboolean sheet_add_chart(Sheet *sheet, const Chart *chart) {
    return keep_chart(sheet, chart, PLACE_IN_TURN) > 0;
}

guint sheet_add_chart_here(Sheet *sheet, const Chart *chart) {
    return keep_chart(sheet, chart, PLACE_BESIDE_ROW);
}

void sheet_put_chart(Sheet *sheet, const Chart *chart) {
    sheet->row += keep_chart(sheet, chart, PLACE_OVER_ROWS);
}

static void set_width(Sheet *sheet, guint column, guint width) {
    book_keep_failure(sheet->book,
                      worksheet_set_column(sheet->worksheet, column, column, width, NULL));
}

/* Returns the row after it. */
static guint insert_chart(Sheet *sheet, const Chart *chart, guint row, guint column,
                          Sheet *chart_data) {
    guint rows = native_chart_rows(chart);
    /* Fixed in place, so that filtering the rows does not squash it. */
    lxw_chart_options options = {
        .x_scale = (double)CHART_WIDTH_PX / DEFAULT_CHART_WIDTH_PX,
        .y_scale = (double)rows * ROW_HEIGHT_PX / DEFAULT_CHART_HEIGHT_PX,
        .object_position = LXW_OBJECT_DONT_MOVE_DONT_SIZE,
    };
    for (guint panel = 0; panel < native_chart_panels(chart); panel++, row += rows) {
        lxw_chart *native = native_chart_new(chart, panel, chart_data);
        book_keep_failure(sheet->book, worksheet_insert_chart_opt(sheet->worksheet, row, column,
                                                                  native, &options));
    }
    return row;
}

static void place_notes_and_charts(Sheet *sheet, Sheet *chart_data) {
    guint beside = sheet->widths->len;
    if (beside > 0)
        set_width(sheet, beside++, COLUMN_PADDING);
    for (guint i = 0; i < sheet->notes->len; i++)
        sheet_write_remark(sheet, i, beside, sheet->notes->pdata[i], STYLE_NOTE);
    gboolean below = sheet->charts_below || (!has_room_beside(sheet) && has_room_below(sheet));
    guint next_row = below ? sheet->row + 1 : MAX(sheet->notes->len, 1);
    for (guint i = 0; i < sheet->charts->len; i++) {
        PlacedChart placed = g_array_index(sheet->charts, PlacedChart, i);
        if (placed.place == PLACE_IN_TURN)
            next_row =
                insert_chart(sheet, placed.chart, next_row, below ? 0 : beside, chart_data) + 1;
        else
            insert_chart(sheet, placed.chart, placed.row,
                         placed.place == PLACE_BESIDE_ROW ? beside : 0, chart_data);
    }
}

/* No reader fits a row to the text of merged cells. */
static void fit_wide_texts(Sheet *sheet) {
    for (guint i = 0; i < sheet->wide_texts->len; i++) {
        WideText text = g_array_index(sheet->wide_texts, WideText, i);
        guint room = width_of_columns(sheet, text.column, text.columns) - COLUMN_PADDING;
        sheet_fit_row(sheet, text.row, 1 + text.width / room);
    }
}

void sheet_finish(Sheet *sheet, Sheet *chart_data) {
    lxw_worksheet *worksheet = sheet->worksheet;
    for (guint i = 0; i < sheet->widths->len; i++)
        set_width(sheet, i, fitted_width(sheet, i));
    fit_wide_texts(sheet);
    if (sheet->columns) {
        worksheet_freeze_panes(worksheet, sheet->header_row + 1, 0);
        worksheet_repeat_rows(worksheet, sheet->header_row, sheet->header_row);
        book_keep_failure(sheet->book, worksheet_autofilter(worksheet, sheet->header_row, 0,
                                                            sheet->row - 1, sheet->columns - 1));
    }
    if (sheet->notes->len || sheet->charts->len)
        place_notes_and_charts(sheet, chart_data);
    worksheet_ignore_errors(worksheet, LXW_IGNORE_NUMBER_STORED_AS_TEXT, "A1:XFD1048576");
    worksheet_set_landscape(worksheet);
    worksheet_set_paper(worksheet, PAPER_A4);
    worksheet_fit_to_pages(worksheet, 1, 0);
    worksheet_set_footer(worksheet, "&L&A&R&P / &N");
}
