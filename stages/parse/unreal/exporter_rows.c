#include "stages/parse/unreal/exporter_rows.h"

#include "stages/parse/input/scan.h"

static gboolean starts_with_time(Text text) {
    text_take(&text, TEXT("-"));
    return text_take_digits(&text).size && text_take(&text, TEXT(".")) &&
           text_take_digits(&text).size == 9 && (!text.size || *text.at == ',');
}

/* The closing quote, or NULL. */
static const char *find_name_end(Text rest) {
    const char *quote = NULL;
    while ((quote = text_find(rest, TEXT("\",")))) {
        rest = text_between(quote + 2, text_end(rest));
        if (starts_with_time(rest))
            break;
    }
    return quote;
}

static gboolean quotes_are_doubled(Text text) {
    for (size_t i = 0; i < text.size; i++)
        if (text.at[i] == '"' && (++i == text.size || text.at[i] != '"'))
            return FALSE;
    return TRUE;
}

static void append(GString *row, Text text) {
    g_string_append_len(row, text.at, (gssize)text.size);
}

static void append_quoted(GString *row, Text text, gboolean doubling) {
    g_string_append_c(row, '"');
    for (size_t i = 0; i < text.size; i++) {
        if (doubling && text.at[i] == '"')
            g_string_append_c(row, '"');
        g_string_append_c(row, text.at[i]);
    }
    g_string_append_c(row, '"');
}

Text exporter_row_repair(Text row, int numbers, GString *repaired) {
    Text rest = row;
    if (text_take_digits(&rest).size && !text_take(&rest, TEXT(",")))
        return row;
    Text thread = text_between(row.at, rest.at);
    const char *name_end = text_take(&rest, TEXT("\"")) ? find_name_end(rest) : NULL;
    if (!name_end)
        return row;
    Text name = text_between(rest.at, name_end);
    Text metadata = text_between(name_end + 2, text_end(row));
    for (int i = 0; i < numbers; i++)
        text_take_until(&metadata, ',');

    g_string_truncate(repaired, 0);
    append(repaired, thread);
    append_quoted(repaired, name, !quotes_are_doubled(name));
    append(repaired, text_between(name_end + 1, metadata.at));
    if (metadata.size && *metadata.at != '"')
        append_quoted(repaired, metadata, TRUE);
    else
        append(repaired, metadata);
    return (Text){repaired->str, repaired->len};
}
