#include "stages/parse/macrobenchmark/report_reader.h"

#include "base/error.h"

enum { MAX_PART_BYTES = 1 << 20, BANNER_BYTES = 1 << 10, KEY_BYTES = 16 };

typedef struct {
    gint64 line;
    gint64 depth;
    gboolean in_string;
    gboolean escaped;
    char last;
    GString *key; /* the start of the last string */
    gboolean in_tests;
    gint64 skip_depth; /* of the list that is being passed over, or 0 */

    GString *part;
    gint64 part_depth; /* 0 between parts */
    gint64 part_line;
} Scan;

Text report_after_banner(Text start) {
    gboolean starts_line = TRUE;
    for (size_t i = 0; i < MIN(start.size, BANNER_BYTES); i++) {
        char next = start.at[i];
        if (next == '{' && starts_line)
            return (Text){start.at + i, start.size - i};
        starts_line = next == '\n' || next == '\r' || (starts_line && g_ascii_isspace(next));
    }
    return TEXT("");
}

static void count_line(Scan *scan, char next) {
    scan->line += next == '\r' ? scan->last != '\r' : next == '\n' && scan->last != '\r';
    scan->last = next;
}

static void open_bracket(Scan *scan, char bracket) {
    const char *key = scan->key->str;
    scan->depth++;
    if (scan->depth == 2)
        scan->in_tests = bracket == '[' && g_str_equal(key, "benchmarks");
    if (bracket == '{' && !scan->part_depth &&
        (scan->in_tests ? scan->depth == 3 : scan->depth == 2 && g_str_equal(key, "context"))) {
        scan->part_depth = scan->depth;
        scan->part_line = scan->line;
        g_string_truncate(scan->part, 0);
    }
    if (bracket == '[' && scan->part_depth && !scan->skip_depth &&
        (g_str_equal(key, "runs") || g_str_equal(key, "profilerOutputs"))) {
        scan->skip_depth = scan->depth;
        g_string_append_c(scan->part, '[');
    }
}

/* Returns whether the byte ends a part. */
static gboolean scan_byte(Scan *scan, char next) {
    gboolean was_in_string = scan->in_string;
    gboolean closes = !was_in_string && (next == '}' || next == ']');
    count_line(scan, next);
    if (was_in_string) {
        scan->in_string = scan->escaped || next != '"';
        scan->escaped = !scan->escaped && next == '\\';
        if (scan->in_string && scan->key->len < KEY_BYTES)
            g_string_append_c(scan->key, next);
    } else if (next == '"') {
        scan->in_string = TRUE;
        g_string_truncate(scan->key, 0);
    } else if (next == '{' || next == '[') {
        open_bracket(scan, next);
    } else if (closes && scan->skip_depth == scan->depth) {
        scan->skip_depth = 0;
    }
    if (scan->part_depth && !scan->skip_depth && (was_in_string || !g_ascii_isspace(next)))
        g_string_append_c(scan->part, next);
    return closes && scan->depth-- == scan->part_depth;
}

static gboolean give_part(Scan *scan, ReportVisitor *visit, gpointer data) {
    json_object *object = json_tokener_parse(scan->part->str);
    gboolean wants_more =
        visit(scan->in_tests ? REPORT_TEST : REPORT_CONTEXT, object, scan->part_line, data);
    json_object_put(object);
    scan->part_depth = 0;
    return wants_more;
}

/* Reports that were joined into one file are read one after another. */
gboolean report_read(Input *input, ReportVisitor *visit, gpointer data, GError **error) {
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GString) part = g_string_new(NULL);
    Scan scan = {.line = 1, .key = key, .part = part};
    for (Text bytes; (bytes = input_peek(input, 1)).size; input_skip(input, bytes.size)) {
        for (size_t i = 0; i < bytes.size; i++) {
            char next = bytes.at[i];
            gboolean starts_line = !scan.last || strchr("\r\n\t }", scan.last);
            if (!scan.depth && (next != '{' || !starts_line))
                count_line(&scan, next);
            else if (scan_byte(&scan, next) && !give_part(&scan, visit, data))
                return TRUE;
            if (part->len > MAX_PART_BYTES)
                return FAIL(error, ERROR_UNSUPPORTED,
                            "line %" G_GINT64_FORMAT ": a test is past the limit of 1 MiB, its "
                            "lists of runs aside",
                            scan.part_line);
        }
    }
    return !scan.depth ||
           FAIL(error, ERROR_CORRUPT,
                "line %" G_GINT64_FORMAT ": the file ends before its JSON does", scan.line);
}

const char *report_text(json_object *object, const char *path) {
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key && object; key++)
        object = json_object_object_get(object, *key);
    return json_object_get_string(object);
}
