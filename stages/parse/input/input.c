#include "stages/parse/input/input.h"

#include "base/error.h"

enum { READ_BYTES = 128 << 10 }; /* stays in the CPU's cache between the read and the parser */

struct Input {
    InputRead read;
    gpointer state;
    GDestroyNotify free_state;
    GError *failure;
    gboolean ended;

    char *buffer;
    size_t capacity;
    Text ahead;
    gint64 offset;

    gint64 lines;
    char line_end; /* 0 until the first line is read */
    gint64 long_lines;
    gint64 first_long_line;
};

Input *input_new(InputRead read, gpointer state, GDestroyNotify free_state) {
    Input *input = g_new(Input, 1);
    *input = (Input){.read = read, .state = state, .free_state = free_state, .ahead = TEXT("")};
    return input;
}

static gssize read_file(gpointer file, char *buffer, size_t size, GError **error) {
    size_t got = fread(buffer, 1, size, file);
    if (got || !ferror(file))
        return (gssize)got;
    fail_errno(error, "read", "the file");
    return -1;
}

static void close_file(gpointer file) {
    fclose(file);
}

Input *input_from_file(FILE *file) {
    setvbuf(file, NULL, _IONBF, 0);
    return input_new(read_file, file, close_file);
}

Input *input_from_memory(const void *bytes, size_t size) {
    Input *input = input_new(NULL, NULL, NULL);
    if (size)
        input->ahead = (Text){bytes, size};
    input->ended = TRUE;
    return input;
}

void input_free(Input *input) {
    if (!input)
        return;
    if (input->free_state)
        input->free_state(input->state);
    g_clear_error(&input->failure);
    g_free(input->buffer);
    g_free(input);
}

/* The buffer grows only as bytes arrive, so a false length in a short file costs nothing. */
static void fill(Input *input, size_t wanted) {
    size_t held = input->ahead.size;
    if (held)
        memmove(input->buffer, input->ahead.at, held);
    while (held < wanted && !input->ended) {
        if (input->capacity < held + READ_BYTES) {
            input->capacity = 2 * held + READ_BYTES;
            input->buffer = g_realloc(input->buffer, input->capacity);
        }
        gssize got = input->read(input->state, input->buffer + held, READ_BYTES, &input->failure);
        input->ended = got <= 0;
        held += MAX(got, 0);
    }
    input->ahead = (Text){input->buffer, held};
}

Text input_peek(Input *input, size_t wanted) {
    if (G_UNLIKELY(input->ahead.size < wanted) && !input->ended)
        fill(input, wanted);
    return input->ahead;
}

static void advance(Input *input, size_t count) {
    input->ahead = text_after(input->ahead, count);
    input->offset += (gint64)count;
}

gboolean input_skip(Input *input, guint64 count) {
    while (count > input->ahead.size) {
        count -= input->ahead.size;
        advance(input, input->ahead.size);
        if (!input_peek(input, 1).size)
            return FALSE;
    }
    advance(input, count);
    return TRUE;
}

gint64 input_offset(const Input *input) {
    return input->offset;
}

/* Leaves the line, or its first MAX_LINE_BYTES, ahead. Returns its terminator, or NULL. */
static const char *find_line_end(Input *input) {
    size_t searched = 0;
    for (;;) {
        Text rest = text_after(input->ahead, searched);
        const char *end = memchr(rest.at, input->line_end, rest.size);
        if (G_LIKELY(end) || input->ended || input->ahead.size > MAX_LINE_BYTES)
            return end;
        searched = input->ahead.size;
        fill(input, searched + 1);
    }
}

static char choose_line_end(Input *input) {
    Text start = input_peek(input, READ_BYTES);
    return memchr(start.at, '\r', start.size) && !memchr(start.at, '\n', start.size) ? '\r' : '\n';
}

/* Leaves the line's last piece ahead. Returns its terminator, or NULL. */
G_GNUC_NO_INLINE static const char *pass_long_line(Input *input) {
    if (!input->long_lines++)
        input->first_long_line = input->lines + 1;
    const char *end = NULL;
    while (!(end = find_line_end(input)) && !input->ended)
        advance(input, input->ahead.size);
    return end;
}

gboolean input_line(Input *input, Line *line) {
    if (G_UNLIKELY(!input->line_end))
        input->line_end = choose_line_end(input);
    const char *end = find_line_end(input);
    Text text = end ? text_between(input->ahead.at, end) : input->ahead;
    if (G_UNLIKELY(text.size > MAX_LINE_BYTES)) {
        end = pass_long_line(input);
        text = (Text){end ? end : text_end(input->ahead), 0};
    } else if (G_UNLIKELY(!end) && (!text.size || input->failure)) {
        advance(input, text.size);
        return FALSE;
    }
    advance(input, (size_t)(text_end(text) - input->ahead.at) + (end != NULL));
    while (text.size && text.at[text.size - 1] == '\r')
        text.size--;
    *line = (Line){text, ++input->lines, !end};
    return TRUE;
}

char *input_describe_long_lines(const Input *input) {
    if (!input->long_lines)
        return NULL;
    return g_strdup_printf("lines past the limit of %d MiB, left out: %" G_GINT64_FORMAT
                           ", the first at line %" G_GINT64_FORMAT,
                           MAX_LINE_BYTES >> 20, input->long_lines, input->first_long_line);
}

const GError *input_failure(const Input *input) {
    return input->failure;
}

gssize input_fail_short(const Input *inner, const char *what, GError **error) {
    if (inner->failure)
        g_propagate_error(error, g_error_copy(inner->failure));
    else
        g_set_error(error, SPPIPE_ERROR, ERROR_CUT_SHORT, "the %s is cut short", what);
    return -1;
}
