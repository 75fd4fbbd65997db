#include "stages/parse/input/loose_csv.h"

#include "stages/parse/input/scan.h"

Text loose_csv_take_cell(Text *row, char separator) {
    const char ending[] = {'"', separator};
    if (!text_take(row, TEXT("\"")))
        return text_take_until(row, separator);
    const char *end = text_find(*row, (Text){ending, sizeof ending});
    Text cell = end ? text_between(row->at, end) : *row;
    *row = text_after(*row, cell.size + (end ? sizeof ending : 0));
    if (!end)
        text_drop_suffix(&cell, TEXT("\""));
    return cell;
}

Text loose_csv_restore(Text row, char separator, GString *restored) {
    if (separator == ',' && !text_find(row, TEXT("\"")))
        return row;
    g_string_truncate(restored, 0);
    while (row.size) {
        Text cell = loose_csv_take_cell(&row, separator);
        Text rest = cell;
        size_t whole_digits = text_take_digits(&rest).size;
        size_t start = restored->len;
        g_string_append_c(g_string_append_len(restored, cell.at, (gssize)cell.size), ',');
        if (whole_digits && text_starts(rest, TEXT(",")))
            restored->str[start + whole_digits] = '.';
    }
    return (Text){restored->str, restored->len};
}
