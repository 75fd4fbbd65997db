/* Timing events as one JSON tree to a line, from the MinimalTimerExporter or `sppipe export
 * timing`. The exporter escapes nothing and leaves metadata bare, and one line can hold a whole
 * trace, so this is a scanner that streams, and knows the end of a value by what follows it. */
#include <json.h>

#include "stages/parse/damage.h"
#include "stages/parse/input/banner.h"
#include "stages/parse/unreal/timing.h"

enum { MAX_VALUE_BYTES = 256 << 10 };

typedef enum { NAME, START, END, DURATION, DEPTH, THREAD_ID, METADATA, CHILDREN, NO_KEY } Key;

static const char *const keys[NO_KEY] = {
    "\"name\"",  "\"start\"",    "\"end\"",      "\"duration\"",
    "\"depth\"", "\"threadId\"", "\"metadata\"", "\"children\"",
};

typedef struct {
    Text rest;
    GString *name;
    GString *metadata;
} Scanner;

static gboolean take(Text *text, char symbol) {
    text_skip_blanks(text);
    return text_take(text, (Text){&symbol, 1});
}

static Key take_key(Text *text) {
    Text rest = *text;
    text_skip_blanks(&rest);
    Key key = NAME;
    while (key < NO_KEY && !text_take(&rest, text_of(keys[key])))
        key++;
    if (key == NO_KEY || !take(&rest, ':'))
        return NO_KEY;
    text_skip_blanks(&rest);
    *text = rest;
    return key;
}

static gboolean is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static gboolean at_line_end(Text text) {
    text_skip_blanks(&text);
    return !text.size || is_line_end(*text.at);
}

/* Whether the object goes on or ends here. Moves past the brackets that it looks at. */
static gboolean take_value_end(Text *text, Key of) {
    if (take(text, ',')) {
        Text ahead = *text;
        Key next = take_key(&ahead);
        return of == METADATA ? next == CHILDREN : next != NO_KEY;
    }
    if (!take(text, '}'))
        return FALSE;
    while (take(text, ']'))
        if (!take(text, '}'))
            return FALSE;
    Text ahead = *text;
    return at_line_end(ahead) ||
           (take(&ahead, ',') && take(&ahead, '{') && take_key(&ahead) != NO_KEY);
}

static void assign(GString *string, Text text) {
    g_string_append_len(g_string_truncate(string, 0), text.at, (gssize)text.size);
}

static gboolean unescape(Text quoted, GString *value) {
    json_tokener *tokener = json_tokener_new();
    json_object *string = json_tokener_parse_ex(tokener, quoted.at, (int)quoted.size);
    json_tokener_free(tokener);
    if (!string)
        return FALSE;
    assign(value, (Text){json_object_get_string(string), json_object_get_string_len(string)});
    json_object_put(string);
    return TRUE;
}

static gboolean take_valid_string(Text *text, GString *value) {
    if (!text_starts(*text, TEXT("\"")))
        return FALSE;
    size_t end = 1;
    gboolean escaped = FALSE;
    for (; end < text->size && text->at[end] != '"' && !is_line_end(text->at[end]); end++) {
        escaped |= text->at[end] == '\\';
        end += text->at[end] == '\\';
    }
    if (end >= text->size || text->at[end] != '"')
        return FALSE;
    Text ahead = text_after(*text, end + 1);
    if (!take_value_end(&ahead, NAME) || (escaped && !unescape((Text){text->at, end + 1}, value)))
        return FALSE;
    if (!escaped)
        assign(value, (Text){text->at + 1, end - 1});
    *text = text_after(*text, end + 1);
    return TRUE;
}

static Text unwrap(Text text) {
    text = text_trim(text);
    gboolean wrapped = text.size >= 2 && ((*text.at == '"' && text_ends(text, TEXT("\""))) ||
                                          (*text.at == '{' && text_ends(text, TEXT("}"))));
    return wrapped ? (Text){text.at + 1, text.size - 2} : text;
}

static gboolean take_text(Text *text, Key key, GString *value) {
    if (take_valid_string(text, value))
        return TRUE;
    for (Text rest = *text; rest.size && !is_line_end(*rest.at);) {
        const char *end = rest.at;
        if (take_value_end(&rest, key)) {
            Text bare = text_between(text->at, end);
            assign(value, text_equal(bare, TEXT("null")) ? TEXT("") : unwrap(bare));
            *text = text_between(end, text_end(*text));
            return TRUE;
        }
        if (rest.at == end)
            rest = text_after(rest, 1);
    }
    return FALSE;
}

static gboolean take_time(Text *text, gint64 *time_ns) {
    Text number = {text->at, 0};
    while (number.size < text->size && (g_ascii_isalnum(text->at[number.size]) ||
                                        text_find(TEXT("+-."), (Text){text->at + number.size, 1})))
        number.size++;
    *text = text_after(*text, number.size);
    double seconds = 0;
    return seconds_read_exactly(number, time_ns) ||
           (text_to_double(number, &seconds) && seconds_to_ns(seconds, time_ns));
}

static gboolean take_value(Scanner *scanner, Key key, Scope *scope) {
    Text *rest = &scanner->rest;
    switch (key) {
    case NAME:
        return take_text(rest, key, scanner->name);
    case METADATA:
        return take_text(rest, key, scanner->metadata);
    case START:
        return take_time(rest, &scope->start_ns);
    case END:
        return take_time(rest, &scope->end_ns);
    case DURATION:
        return take_time(rest, &scope->duration_ns);
    case DEPTH:
        return text_take_int(rest, &scope->depth);
    case THREAD_ID:
        return text_take_int(rest, &scope->tid);
    default:
        return FALSE;
    }
}

/* Reads an object up to its closing brace, or into its children, which must come last. */
static gboolean take_scope(Scanner *scanner, Scope *scope, gboolean *has_children) {
    g_string_truncate(scanner->metadata, 0);
    gboolean named = FALSE;
    if (!take(&scanner->rest, '{'))
        return FALSE;
    do {
        Key key = take_key(&scanner->rest);
        named |= key == NAME;
        *has_children = key == CHILDREN;
        if (!*has_children && !take_value(scanner, key, scope))
            return FALSE;
    } while (!*has_children && take(&scanner->rest, ','));
    scope->name = (Text){scanner->name->str, scanner->name->len};
    scope->metadata = (Text){scanner->metadata->str, scanner->metadata->len};
    return named && take(&scanner->rest, *has_children ? '[' : '}') && scope_complete(scope);
}

/* Below a banner or a damaged line, a tree must name its thread, as other JSON can look alike. */
static Probe probe(Text start) {
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) metadata = g_string_new(NULL);
    Line line;
    for (int above = 0;
         above <= MAX_BANNER_LINES && input_line(input, &line) && !is_code_fence(line.text);) {
        Scanner scanner = {text_trim(line.text), name, metadata};
        Scope scope = SCOPE_EMPTY;
        gboolean has_children = FALSE;
        if (take_scope(&scanner, &scope, &has_children))
            return !above ? PROBE_LIKELY : scope.tid != NOT_GIVEN ? PROBE_MAYBE : PROBE_NO;
        above += text_trim(line.text).size > 0;
    }
    return PROBE_NO;
}

/* Moves to the next scope of the tree or to its end, and keeps count of the open ones. */
static gboolean take_closers(Text *rest, gboolean in_new_list, gint64 *level) {
    for (; *level && take(rest, ']'); (*level)--) {
        if (!take(rest, '}'))
            return FALSE;
        in_new_list = FALSE;
    }
    return *level ? in_new_list || take(rest, ',') : at_line_end(*rest);
}

/* A damaged tree keeps the scopes before the damage, and gives ERROR_CORRUPT. */
static gboolean read_tree(Input *input, Scanner *scanner, Source *source, GError **error) {
    Timing *timing = timing_of(source);
    gint64 level = 0;
    do {
        Text window = scanner->rest = input_peek(input, MAX_VALUE_BYTES);
        Scope scope = SCOPE_EMPTY;
        gboolean has_children = FALSE;
        if (!take_scope(scanner, &scope, &has_children))
            return FAIL(error, ERROR_CORRUPT, "no scope");
        if (scope.depth == NOT_GIVEN)
            scope.depth = level;
        if (!timing_add_scope(timing, source, &scope, error))
            return FALSE;
        level += has_children;
        if (!take_closers(&scanner->rest, has_children, &level))
            return FAIL(error, ERROR_CORRUPT, "no end of a scope");
        input_skip(input, window.size - scanner->rest.size);
    } while (level);
    return TRUE;
}

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) metadata = g_string_new(NULL);
    Scanner scanner = {.name = name, .metadata = metadata};
    for (Line line = {0};;) {
        g_autoptr(GError) fault = NULL;
        if (!at_line_end(input_peek(input, MAX_VALUE_BYTES)) &&
            !read_tree(input, &scanner, source, &fault) && fault->code != ERROR_CORRUPT) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return FALSE;
        }
        if (!input_line(input, &line)) {
            if (fault)
                damage_in_line(source, UNREADABLE_LINES, line.number + 1, TRUE);
            return TRUE;
        }
        gboolean is_banner = !timing_of(source)->scopes && !text_find(line.text, TEXT("\":"));
        if (fault && !is_banner)
            damage_in_line(source, "trees that could not be read to their end", line.number,
                           line.unterminated);
    }
}

const Format unreal_timing_json_format = {
    .name = "unreal_timing_json",
    .description =
        "Trees of timing events, one to a line, from the MinimalTimerExporter or export timing",
    .probe = probe,
    .parse = parse,
    .finish = timing_finish,
};
