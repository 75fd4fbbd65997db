#include "stages/capture/sources/text_proto.h"

#include "base/error.h"

enum { DEEPEST = 32 };

typedef struct {
    const char *at;
    int line;
} Reader;

static ProtoField *field_new(char *name) {
    ProtoField *field = g_new(ProtoField, 1);
    *field =
        (ProtoField){.fields = g_ptr_array_new_with_free_func((GDestroyNotify)proto_field_free)};
    field->name = name;
    return field;
}

void proto_field_free(ProtoField *field) {
    if (!field)
        return;
    g_free(field->name);
    g_free(field->value);
    g_ptr_array_unref(field->fields);
    g_free(field);
}

/* Passes over blanks, separators and comments, and returns what comes next. */
static char peek(Reader *reader) {
    for (;; reader->at++) {
        if (*reader->at == '#')
            reader->at += strcspn(reader->at, "\n");
        if (!*reader->at || !strchr(" \t\r\n,;", *reader->at))
            return *reader->at;
        reader->line += *reader->at == '\n';
    }
}

static gboolean take(Reader *reader, char mark) {
    gboolean found = peek(reader) == mark;
    reader->at += found;
    return found;
}

/* A name, a number or a closed string; else NULL. */
static char *take_word(Reader *reader) {
    gboolean quoted = peek(reader) == '"';
    const char *start = reader->at;
    const char *end = start + strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.+-");
    if (quoted) {
        for (end = start + 1; *end && *end != '"'; end++)
            end += end[0] == '\\' && end[1];
        end = *end ? end + 1 : start;
    }
    for (; reader->at < end; reader->at++)
        reader->line += *reader->at == '\n';
    return end > start ? g_strndup(start, (gsize)(end - start)) : NULL;
}

static gboolean read_fields(Reader *reader, ProtoField *message, int depth, GError **error) {
    int opened = reader->line;
    if (depth > DEEPEST)
        return FAIL(error, ERROR_USAGE, "%d: over %d braces are open", opened, DEEPEST);
    while (peek(reader) && !(depth && peek(reader) == '}')) {
        if (!g_ascii_isalpha(peek(reader)))
            return FAIL(error, ERROR_USAGE, "%d: a field's name is expected", reader->line);
        ProtoField *field = field_new(take_word(reader));
        g_ptr_array_add(message->fields, field);
        int line = reader->line;
        gboolean has_colon = take(reader, ':');
        if (take(reader, '{')) {
            if (!read_fields(reader, field, depth + 1, error))
                return FALSE;
        } else if (!has_colon || !(field->value = take_word(reader))) {
            return FAIL(error, ERROR_USAGE,
                        "%d: %s needs a {, or a colon and a number, a word or a \"string\"", line,
                        field->name);
        }
    }
    return !depth || take(reader, '}') ||
           FAIL(error, ERROR_USAGE, "%d: the { of %s is not closed", opened, message->name);
}

ProtoField *text_proto_parse(const char *text, GError **error) {
    g_autoptr(ProtoField) message = field_new(NULL);
    return read_fields(&(Reader){text, 1}, message, 0, error) ? g_steal_pointer(&message) : NULL;
}

/* A NULL `value` matches any. */
static ProtoField *find_with(const ProtoField *message, const char *name, const char *value) {
    for (guint i = 0; message && i < message->fields->len; i++) {
        ProtoField *field = message->fields->pdata[i];
        if (g_str_equal(field->name, name) && (!value || g_strcmp0(field->value, value) == 0))
            return field;
    }
    return NULL;
}

ProtoField *text_proto_find(const ProtoField *message, const char *name) {
    return find_with(message, name, NULL);
}

guint text_proto_count(const ProtoField *message, const char *name) {
    guint count = 0;
    for (guint i = 0; i < message->fields->len; i++)
        count += g_str_equal(((const ProtoField *)message->fields->pdata[i])->name, name);
    return count;
}

void text_proto_remove(ProtoField *message, const char *name) {
    for (ProtoField *field = NULL; (field = text_proto_find(message, name));)
        g_ptr_array_remove(message->fields, field);
}

void text_proto_merge(ProtoField *message, ProtoField *other, const char *const *lists) {
    while (other->fields->len) {
        g_autoptr(ProtoField) field = g_ptr_array_steal_index(other->fields, 0);
        ProtoField *same = find_with(message, field->name,
                                     g_strv_contains(lists, field->name) ? field->value : NULL);
        if (same)
            text_proto_merge(same, field, lists);
        else
            g_ptr_array_add(message->fields, g_steal_pointer(&field));
    }
}

static void print_fields(GString *text, const ProtoField *message, int indent) {
    for (guint i = 0; i < message->fields->len; i++) {
        const ProtoField *field = message->fields->pdata[i];
        g_string_append_printf(text, "%*s%s", indent, "", field->name);
        if (field->value) {
            g_string_append_printf(text, ": %s\n", field->value);
            continue;
        }
        g_string_append(text, " {\n");
        print_fields(text, field, indent + 2);
        g_string_append_printf(text, "%*s}\n", indent, "");
    }
}

char *text_proto_print(const ProtoField *message) {
    GString *text = g_string_new(NULL);
    print_fields(text, message, 0);
    return g_string_free(text, FALSE);
}
