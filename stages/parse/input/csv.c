#include "stages/parse/input/csv.h"

#include <csv.h>
#include <math.h>

#include "base/error.h"
#include "base/pile.h"
#include "stages/parse/input/banner.h"
#include "stages/parse/input/loose_csv.h"
#include "stages/parse/input/scan.h"

enum { SAMPLE_BYTES = 64 << 10, MAX_LINES_ABOVE = 1000, SHOWN_BYTES = 40 };

struct CsvSplitter {
    Input *input;
    Input *own_input;
    const CsvColumn *wanted;
    int *positions; /* by wanted column */
    gboolean uses_decimal_point;
    gboolean uses_decimal_comma;

    struct csv_parser parser;
    Pile cells; /* char: end to end */
    Pile ends;  /* gsize: where each stops */
    gboolean row_ended;
};

static void keep_cell(void *bytes, size_t size, void *data) {
    CsvReader *reader = data;
    CsvSplitter *splitter = reader->splitter;
    char *cell = pile_extend(&splitter->cells, 1, size);
    *pile_add(&splitter->ends, gsize) = splitter->cells.count;
    if (!size)
        return;
    memcpy(cell, bytes, size);
    reader->count = (int)splitter->ends.count;
}

static void end_row(G_GNUC_UNUSED int terminator, void *data) {
    ((CsvReader *)data)->splitter->row_ended = TRUE;
}

static int is_line_feed(unsigned char byte) {
    return byte == '\n';
}

static CsvReader *reader_new(Input *input, const CsvColumn *wanted) {
    size_t columns = 0;
    while (wanted[columns].name)
        columns++;
    CsvReader *reader = g_new0(CsvReader, 1);
    CsvSplitter *splitter = reader->splitter = g_new(CsvSplitter, 1);
    *splitter = (CsvSplitter){
        .input = input,
        .wanted = wanted,
        .positions = g_new(int, columns),
    };
    csv_init(&splitter->parser, CSV_REPALL_NL);
    csv_set_term_func(&splitter->parser, is_line_feed);
    csv_set_blk_size(&splitter->parser, SAMPLE_BYTES);
    return reader;
}

void csv_reader_free(CsvReader *reader) {
    if (!reader)
        return;
    CsvSplitter *splitter = reader->splitter;
    csv_free(&splitter->parser);
    input_free(splitter->own_input);
    pile_clear(&splitter->cells);
    pile_clear(&splitter->ends);
    g_free(splitter->positions);
    g_free(splitter);
    g_free(reader);
}

static void feed(CsvReader *reader, const Line *line) {
    struct csv_parser *parser = &reader->splitter->parser;
    csv_parse(parser, line->text.at, line->text.size, keep_cell, end_row, reader);
    csv_parse(parser, "\n", 1, keep_cell, end_row, reader);
    reader->cut = line->unterminated;
}

static void read_row(CsvReader *reader, Line line, gboolean may_go_on) {
    CsvSplitter *splitter = reader->splitter;
    csv_set_delim(&splitter->parser, (unsigned char)reader->separator);
    splitter->cells.count = splitter->ends.count = 0;
    splitter->row_ended = reader->unclosed = FALSE;
    reader->count = 0;
    reader->line = line.number;
    size_t size = 0;
    do {
        feed(reader, &line);
        size += line.text.size + 1;
    } while (!splitter->row_ended && may_go_on && size < MAX_LINE_BYTES &&
             input_line(splitter->input, &line));
    if (!splitter->row_ended) {
        reader->unclosed = TRUE;
        csv_fini(&splitter->parser, keep_cell, NULL, reader);
    }
}

void csv_reader_split(CsvReader *reader, const Line *line) {
    read_row(reader, *line, FALSE);
}

void csv_reader_take(CsvReader *reader, const Line *line) {
    read_row(reader, *line, TRUE);
}

gboolean csv_reader_at_empty_row(const CsvReader *reader) {
    return !text_trim((Text){reader->splitter->cells.items, reader->splitter->cells.count}).size;
}

gboolean csv_reader_next(CsvReader *reader) {
    Line line;
    while (input_line(reader->splitter->input, &line)) {
        csv_reader_take(reader, &line);
        if (!csv_reader_at_empty_row(reader))
            return TRUE;
    }
    return FALSE;
}

Text csv_reader_cell(const CsvReader *reader, int position) {
    if (position < 0 || position >= reader->count)
        return TEXT("");
    const CsvSplitter *splitter = reader->splitter;
    gsize start = position ? *pile_at(&splitter->ends, gsize, position - 1) : 0;
    gsize end = *pile_at(&splitter->ends, gsize, position);
    return (Text){pile_at(&splitter->cells, char, start), end - start};
}

int csv_reader_position(const CsvReader *reader, int column) {
    return reader->splitter->positions[column];
}

static gboolean same_letters(Text a, Text b) {
    for (;; a = text_after(a, 1), b = text_after(b, 1)) {
        a = text_trim(a);
        b = text_trim(b);
        if (!a.size || !b.size || g_ascii_tolower(*a.at) != g_ascii_tolower(*b.at))
            return !a.size && !b.size;
    }
}

static gboolean is_named(Text cell, const CsvColumn *column) {
    for (Text names = text_of(column->name); names.size;)
        if (same_letters(cell, text_take_until(&names, '|')))
            return TRUE;
    return FALSE;
}

gboolean csv_reader_at_header(const CsvReader *reader) {
    const CsvColumn *wanted = reader->splitter->wanted;
    for (int column = 0; wanted[column].name; column++)
        if (csv_reader_position(reader, column) != CSV_ABSENT &&
            !is_named(csv_reader_field(reader, column), &wanted[column]))
            return FALSE;
    return TRUE;
}

/* Returns how many wanted columns the row names, or 0 if it lacks one that is needed. */
static int place_columns(CsvReader *reader) {
    const CsvColumn *wanted = reader->splitter->wanted;
    int found = 0;
    for (int column = 0; wanted[column].name; column++) {
        int position = 0;
        while (position < reader->count &&
               !is_named(csv_reader_cell(reader, position), &wanted[column]))
            position++;
        if (position == reader->count && !wanted[column].optional)
            return 0;
        found += position < reader->count;
        reader->splitter->positions[column] = position < reader->count ? position : CSV_ABSENT;
    }
    return found;
}

/* Sets the separator with which the line names the most columns. FALSE if it is no header. */
static gboolean choose_separator(CsvReader *reader, const Line *line) {
    char best = ',';
    int most = 0;
    for (const char *separator = ",;\t"; *separator; separator++) {
        reader->separator = *separator;
        csv_reader_split(reader, line);
        int found = place_columns(reader);
        if (found > most) {
            most = found;
            best = *separator;
        }
    }
    reader->separator = best;
    return most > 0;
}

/* A bit for each of a to z that the text has, in either case. */
static guint32 letters_in(Text text) {
    guint32 letters = 0;
    for (size_t i = 0; i < text.size; i++)
        if (G_UNLIKELY(text.at[i] >= 'A') && g_ascii_isalpha(text.at[i]))
            letters |= 1U << text.at[i] % 32;
    return letters;
}

static gboolean can_spell(guint32 letters, const CsvColumn *column) {
    for (Text names = text_of(column->name); names.size;)
        if (!(letters_in(text_take_until(&names, '|')) & ~letters))
            return TRUE;
    return FALSE;
}

/* Each probe of a table sees every file, and this spares it splitting nearly all of their lines. */
static gboolean has_letters_of_header(Text line, const CsvColumn *wanted) {
    guint32 letters = letters_in(line);
    gboolean spells_any = FALSE;
    for (; letters && wanted->name; wanted++) {
        if (can_spell(letters, wanted))
            spells_any = TRUE;
        else if (!wanted->optional)
            return FALSE;
    }
    return spells_any;
}

static gboolean find_header(CsvReader *reader) {
    Line line;
    while (reader->title_rows <= CSV_MAX_TITLE_ROWS && input_line(reader->splitter->input, &line) &&
           line.number <= MAX_LINES_ABOVE && !memchr(line.text.at, '\0', line.text.size)) {
        if (has_letters_of_header(line.text, reader->splitter->wanted) &&
            choose_separator(reader, &line)) {
            read_row(reader, line, TRUE);
            reader->header_count = reader->count;
            return place_columns(reader) > 0;
        }
        reader->title_rows += text_strip(line.text, CSV_PADDING).size > 0;
    }
    return FALSE;
}

static gboolean holds_text(const CsvSplitter *splitter, int position) {
    for (int column = 0; splitter->wanted[column].name; column++)
        if (splitter->positions[column] == position)
            return splitter->wanted[column].text;
    return FALSE;
}

static void learn_decimal_mark(CsvReader *reader) {
    CsvSplitter *splitter = reader->splitter;
    Text ahead = input_peek(splitter->input, SAMPLE_BYTES);
    gboolean whole = ahead.size < SAMPLE_BYTES;
    g_autoptr(Input) input = input_from_memory(ahead.at, MIN(ahead.size, SAMPLE_BYTES));
    g_autoptr(CsvReader) sample = reader_new(input, splitter->wanted);
    sample->separator = reader->separator;
    while (csv_reader_next(sample) && (whole || !sample->cut)) {
        for (int position = 0; position < sample->count; position++) {
            if (holds_text(splitter, position))
                continue;
            NumberReadings read = written_number_readings(csv_reader_cell(sample, position));
            splitter->uses_decimal_point |= !isnan(read.by_point) && isnan(read.by_comma);
            splitter->uses_decimal_comma |= !isnan(read.by_comma) && isnan(read.by_point);
        }
    }
}

CsvReader *csv_reader_open(Input *input, const CsvColumn *wanted, DecimalMark mark) {
    g_autoptr(CsvReader) reader = reader_new(input, wanted);
    if (!find_header(reader))
        return NULL;
    reader->splitter->uses_decimal_point = mark == DECIMAL_POINT;
    reader->splitter->uses_decimal_comma = mark == DECIMAL_COMMA;
    if (mark == DECIMAL_UNKNOWN)
        learn_decimal_mark(reader);
    return g_steal_pointer(&reader);
}

CsvReader *csv_reader_probe(Text start, const CsvColumn *wanted) {
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    CsvReader *reader = csv_reader_open(input, wanted, DECIMAL_UNKNOWN);
    if (reader)
        reader->splitter->own_input = g_steal_pointer(&input);
    return reader;
}

gboolean csv_reader_is_table(CsvReader *reader, int column) {
    int balance = 0;
    while (reader->title_rows && csv_reader_next(reader)) {
        if (is_code_fence(csv_reader_cell(reader, 0)))
            return FALSE;
        balance += csv_reader_field(reader, column).size ? 1 : -1;
    }
    return !reader->title_rows || balance > 0;
}

static DecimalMark decimal_mark(const CsvReader *reader, Text cell) {
    const CsvSplitter *splitter = reader->splitter;
    if (splitter->uses_decimal_point != splitter->uses_decimal_comma)
        return splitter->uses_decimal_point ? DECIMAL_POINT : DECIMAL_COMMA;
    gboolean plain = !splitter->uses_decimal_comma && reader->separator != ';';
    return plain && !memchr(cell.at, ',', cell.size) ? DECIMAL_POINT : DECIMAL_UNKNOWN;
}

gboolean csv_reader_number(const CsvReader *reader, Text cell, double *value, GError **error) {
    if (written_number_read(cell, decimal_mark(reader, cell), value))
        return TRUE;
    NumberReadings read = written_number_readings(cell);
    g_autofree char *shown = text_to_utf8((Text){cell.at, MIN(cell.size, SHOWN_BYTES)});
    if (isnan(read.by_comma))
        return FAIL(error, ERROR_CORRUPT, "line %" G_GINT64_FORMAT ": \"%s\" is not a number",
                    reader->line, shown);
    return FAIL(error, ERROR_CORRUPT,
                "line %" G_GINT64_FORMAT ": \"%s\" can mean %.15g or %.15g; write it with no "
                "thousands separator, or set formats.decimal_mark to point or comma",
                reader->line, shown, read.by_point, read.by_comma);
}

gboolean csv_reader_whole(const CsvReader *reader, Text cell, gint64 *value) {
    if (text_to_int(cell, value))
        return TRUE;
    double number = 0;
    if (!csv_reader_number(reader, cell, &number, NULL) || fabs(number) > 0x1p53)
        return FALSE;
    *value = (gint64)number;
    return (double)*value == number;
}
