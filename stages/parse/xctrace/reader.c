#include "stages/parse/xctrace/reader.h"

#include <expat.h>

#include "stages/parse/input/banner.h"
#include "stages/parse/samples/profiling.h"

enum { MAX_DEPTH = 1024, MAX_TEXT_BYTES = 4096, MAX_CHILDREN = 1 << 20, FEED_BYTES = 256 << 10 };

typedef enum {
    TAG_OTHER,
    TAG_ROW,
    TAG_WORDS,
    TAG_PROCESS,
    TAG_THREAD,
    TAG_FRAME,
    TAG_BINARY,
    TAG_BACKTRACE,
    TAG_NODE,
    TAG_SCHEMA,
    TAG_MNEMONIC,
} Tag;

typedef struct {
    Tag tag;
    gint64 id; /* this and the next: -1 without one */
    gint64 ref;
    guint first_child; /* in Reader.children */
    NameId label;      /* in Reader.labels: its fmt, name or path, where that is needed */
    guint64 address;
} Element;

typedef struct {
    NameId path;
    guint64 load_address;
} Binary;

typedef struct {
    XML_Parser parser;
    Actors *actors;
    const RowSink *sink;
    GHashTable *values;
    Element open[MAX_DEPTH];
    int depth;
    int row_depth;    /* how many of the open elements are rows */
    GArray *children; /* Value: of the open elements in a row */
    GString *text;    /* since the last tag */
    Names *labels;
    GArray *binaries;
    GPtrArray *mnemonics;
    gint64 rows;
    gint64 banner_lines;
    size_t pending_bytes; /* fed since the last tag */
    const char *refusal;
} Reader;

static Tag tag_of(const char *name) {
    static const struct {
        const char *name;
        Tag tag;
    } tags[] = {
        {"row", TAG_ROW},
        {"process", TAG_PROCESS},
        {"thread", TAG_THREAD},
        {"core-state", TAG_WORDS},
        {"thread-state", TAG_WORDS},
        {"string", TAG_WORDS},
        {"frame", TAG_FRAME},
        {"binary", TAG_BINARY},
        {"backtrace", TAG_BACKTRACE},
        {"tagged-backtrace", TAG_BACKTRACE},
        {"node", TAG_NODE},
        {"schema", TAG_SCHEMA},
        {"mnemonic", TAG_MNEMONIC},
    };
    for (guint i = 0; i < G_N_ELEMENTS(tags); i++)
        if (*name == *tags[i].name && g_str_equal(name, tags[i].name))
            return tags[i].tag;
    return TAG_OTHER;
}

static void refuse(Reader *reader, const char *reason) {
    reader->refusal = reason;
    XML_StopParser(reader->parser, XML_FALSE);
}

/* Without a DOCTYPE there are no entities to expand or to fetch. */
static void on_doctype(void *reader, G_GNUC_UNUSED const char *name,
                       G_GNUC_UNUSED const char *system_id, G_GNUC_UNUSED const char *public_id,
                       G_GNUC_UNUSED int has_subset) {
    refuse(reader, "a DOCTYPE, which xctrace does not write");
}

/* 0, which xctrace does not use, for one that cannot be read. */
static gint64 read_id(const char *text) {
    gint64 id = 0;
    return text_to_int(text_of(text), &id) && id >= 0 && id <= G_MAXUINT32 ? id : 0;
}

static void read_detail(Reader *reader, Element *element, const char *key, Text value) {
    gboolean by_fmt = element->tag == TAG_PROCESS || element->tag == TAG_THREAD;
    if ((by_fmt && g_str_equal(key, "fmt")) || g_str_equal(key, "path") ||
        (g_str_equal(key, "name") && !element->label))
        element->label = names_intern(reader->labels, value);
    else if (g_str_has_suffix(key, "addr") && text_take(&value, TEXT("0x")))
        text_take_hex(&value, &element->address);
}

static void on_start(void *data, const char *name, const char **attributes) {
    Reader *reader = data;
    if (reader->depth == MAX_DEPTH || reader->children->len == MAX_CHILDREN) {
        refuse(reader, "elements nest over 1024 deep, or a row has over a million");
        return;
    }
    Element *element = &reader->open[reader->depth++];
    *element = (Element){tag_of(name), -1, -1, reader->children->len};
    for (; *attributes; attributes += 2) {
        if (g_str_equal(*attributes, "id"))
            element->id = read_id(attributes[1]);
        else if (g_str_equal(*attributes, "ref"))
            element->ref = read_id(attributes[1]);
        else if (element->tag > TAG_WORDS)
            read_detail(reader, element, *attributes, text_of(attributes[1]));
    }
    reader->row_depth += element->tag == TAG_ROW;
    if (!reader->row_depth && (element->tag == TAG_NODE || element->tag == TAG_SCHEMA))
        g_ptr_array_set_size(reader->mnemonics, 0);
    if (!reader->row_depth && element->tag == TAG_NODE)
        reader->sink->begin_table(reader->sink->state, "", reader->mnemonics);
    g_string_truncate(reader->text, 0);
    reader->pending_bytes = 0;
}

static void on_text(void *data, const char *text, int size) {
    Reader *reader = data;
    g_string_append_len(reader->text, text, MIN(size, MAX_TEXT_BYTES - (int)reader->text->len));
}

static Text label_of(const Reader *reader, const Element *element) {
    return text_of(element->label ? names_text(reader->labels, element->label) : "");
}

static Value child_of(const Reader *reader, const Element *element, ValueKind kind) {
    for (guint i = element->first_child; i < reader->children->len; i++)
        if (g_array_index(reader->children, Value, i).kind == kind)
            return g_array_index(reader->children, Value, i);
    return (Value){VALUE_NONE};
}

static Value number_of(Text text) {
    gint64 whole = 0;
    double real = 0;
    if (text_to_int(text, &whole))
        return value_of(VALUE_INT, whole);
    if (text.size && text_to_double(text, &real) && real >= 0 && real < 1e12)
        return value_of(VALUE_REAL, (gint64)(real * 1e6 + 0.5));
    return (Value){VALUE_NONE};
}

static Value add_binary(Reader *reader, const Element *element) {
    Names *names = reader->actors->source->store->names;
    Binary binary = {names_intern(names, label_of(reader, element)), element->address};
    g_array_append_val(reader->binaries, binary);
    return value_of(VALUE_BINARY, reader->binaries->len - 1);
}

/* Code with no symbol is named by its address, which would differ in the next process. */
static Value add_frame(const Reader *reader, const Element *element) {
    Source *source = reader->actors->source;
    Names *names = source->store->names;
    gint64 index = value_as(child_of(reader, element, VALUE_BINARY), VALUE_BINARY);
    Binary binary = index < 0 ? (Binary){0} : g_array_index(reader->binaries, Binary, index);
    Text name = label_of(reader, element);
    StackFrame frame = {.library = binary.path, .address = element->address};
    if (binary.load_address && (!name.size || text_starts(name, TEXT("0x"))))
        frame.function = name_by_offset(names, text_of(names_text(names, binary.path)),
                                        frame.address - binary.load_address);
    else
        frame.function = names_intern(names, name.size ? name : TEXT("[unknown]"));
    return value_of(VALUE_FRAME, profile_frame(source_profile(source), frame));
}

static Value add_stack(const Reader *reader, const Element *element) {
    Value wrapped = child_of(reader, element, VALUE_STACK);
    if (wrapped.kind)
        return wrapped;
    Profile *profile = source_profile(reader->actors->source);
    StackId stack = STACK_EMPTY;
    guint depth = profile_admit_depth(profile, reader->children->len - element->first_child);
    for (guint i = element->first_child + depth; i-- > element->first_child;) {
        gint64 frame = value_as(g_array_index(reader->children, Value, i), VALUE_FRAME);
        if (frame >= 0)
            stack = profile_call(profile, stack, (StackFrameId)frame);
    }
    return value_of(VALUE_STACK, stack);
}

static Value evaluate(Reader *reader, const Element *element) {
    Text text = text_trim((Text){reader->text->str, reader->text->len});
    gint64 first_number = value_as(child_of(reader, element, VALUE_INT), VALUE_INT);
    switch (element->tag) {
    case TAG_WORDS:
        return value_of(VALUE_TEXT, names_intern(reader->actors->source->store->names, text));
    case TAG_PROCESS:
        return actors_add_process(reader->actors, first_number, label_of(reader, element));
    case TAG_THREAD:
        return actors_add_thread(reader->actors, first_number, label_of(reader, element),
                                 child_of(reader, element, VALUE_PROCESS));
    case TAG_BINARY:
        return add_binary(reader, element);
    case TAG_FRAME:
        return add_frame(reader, element);
    case TAG_BACKTRACE:
        return add_stack(reader, element);
    default:
        return number_of(text);
    }
}

static void end_cell(Reader *reader, const Element *element) {
    Value value = {VALUE_NONE};
    if (element->ref < 0)
        value = evaluate(reader, element);
    else if (!values_get(reader->values, (guint32)element->ref, &value))
        source_count_damage(reader->actors->source, ISSUE_CORRUPT,
                            "references to an id that was never given", "offset",
                            XML_GetCurrentByteIndex(reader->parser));
    if (element->id > 0)
        values_set(reader->values, (guint32)element->id, value);
    g_array_set_size(reader->children, element->first_child);
    g_array_append_val(reader->children, value);
}

static void on_end(void *data, G_GNUC_UNUSED const char *name) {
    Reader *reader = data;
    if (reader->refusal)
        return;
    const RowSink *sink = reader->sink;
    const Element *element = &reader->open[--reader->depth];
    reader->row_depth -= element->tag == TAG_ROW;
    if (reader->row_depth) {
        end_cell(reader, element);
    } else if (element->tag == TAG_ROW) {
        sink->add_row(sink->state, (const Value *)reader->children->data, reader->children->len,
                      XML_GetCurrentByteIndex(reader->parser));
        g_array_set_size(reader->children, 0);
        reader->rows++;
    } else if (element->tag == TAG_MNEMONIC) {
        g_ptr_array_add(reader->mnemonics, g_strstrip(g_strdup(reader->text->str)));
    } else if (element->tag == TAG_SCHEMA) {
        sink->begin_table(sink->state, label_of(reader, element).at, reader->mnemonics);
    }
    g_string_truncate(reader->text, 0);
}

static Reader *reader_new(Actors *actors, const RowSink *sink) {
    Reader *reader = g_new0(Reader, 1);
    /* The input is UTF-8 by now, whatever its declaration says. */
    reader->parser = XML_ParserCreate("UTF-8");
    reader->actors = actors;
    reader->sink = sink;
    reader->values = values_new();
    reader->children = g_array_new(FALSE, FALSE, sizeof(Value));
    reader->text = g_string_new(NULL);
    reader->labels = names_new();
    reader->binaries = g_array_new(FALSE, FALSE, sizeof(Binary));
    reader->mnemonics = g_ptr_array_new_with_free_func(g_free);
    XML_SetUserData(reader->parser, reader);
    XML_SetElementHandler(reader->parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader->parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader->parser, on_doctype);
    return reader;
}

static void reader_free(Reader *reader) {
    XML_ParserFree(reader->parser);
    g_hash_table_unref(reader->values);
    g_array_unref(reader->children);
    g_string_free(reader->text, TRUE);
    names_free(reader->labels);
    g_array_unref(reader->binaries);
    g_ptr_array_unref(reader->mnemonics);
    g_free(reader);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

static gboolean report_break(const Reader *reader, gboolean at_end, GError **error) {
    unsigned long line = XML_GetCurrentLineNumber(reader->parser) + reader->banner_lines;
    if (reader->refusal)
        return FAIL(error, ERROR_UNSUPPORTED, "line %lu: %s", line, reader->refusal);
    const char *problem =
        at_end ? "the XML is cut short" : XML_ErrorString(XML_GetErrorCode(reader->parser));
    if (!reader->rows)
        return FAIL(error, at_end ? ERROR_CUT_SHORT : ERROR_CORRUPT, "line %lu: %s", line, problem);
    source_add_issue(reader->actors->source, at_end ? ISSUE_TRUNCATED : ISSUE_CORRUPT,
                     "line %lu: %s; only the rows before it are used", line, problem);
    return TRUE;
}

gboolean xctrace_read(Input *input, Actors *actors, const RowSink *sink, GError **error) {
    g_autoptr(Reader) reader = reader_new(actors, sink);
    Text start = input_peek(input, PROBE_BYTES);
    BelowBanner xml = banner_pass(start, TEXT("<"));
    reader->banner_lines = xml.lines;
    input_skip(input, xml.rest.size ? start.size - xml.rest.size : 0);
    for (gboolean at_end = FALSE; !at_end;) {
        Text bytes = input_peek(input, FEED_BYTES);
        bytes.size = MIN(bytes.size, FEED_BYTES);
        at_end = !bytes.size;
        reader->pending_bytes += bytes.size;
        if (reader->pending_bytes > MAX_LINE_BYTES)
            reader->refusal = "an element is over 4 MiB long";
        if (reader->refusal ||
            XML_Parse(reader->parser, bytes.at, (int)bytes.size, at_end) != XML_STATUS_OK)
            return report_break(reader, at_end, error);
        input_skip(input, bytes.size);
    }
    return TRUE;
}
