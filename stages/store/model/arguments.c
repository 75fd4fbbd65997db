#include "stages/store/model/arguments.h"

#include <xxhash.h>

#include "stages/store/db/declared_table.h"

enum { RECENT_SLOTS = 1 << 16 };

typedef struct {
    guint64 hash;
    gint64 id; /* 0 in a slot that is new to this hash */
} Recent;

struct Arguments {
    Spool all;        /* Argument, by set */
    GArray *pending;  /* Argument */
    GHashTable *keys; /* NameId -> its place in `pending`, from 1 */
    Recent sets[RECENT_SLOTS];
    Recent texts[RECENT_SLOTS];
};

DECLARE_TABLE(arg_text, "id INTEGER PRIMARY KEY, text TEXT");

static Arguments *arguments_of(Source *source) {
    if (!source->arguments) {
        source->arguments = g_new0(Arguments, 1);
        spool_init(&source->arguments->all, source->store->scratch, sizeof(Argument));
        source->arguments->pending = g_array_new(FALSE, FALSE, sizeof(Argument));
        source->arguments->keys = g_hash_table_new(NULL, NULL);
    }
    return source->arguments;
}

void arguments_free(Arguments *arguments) {
    spool_clear(&arguments->all);
    g_array_unref(arguments->pending);
    g_hash_table_unref(arguments->keys);
    g_free(arguments);
}

static Recent *recall(Recent *slots, const void *bytes, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    Recent *slot = &slots[hash.low64 % RECENT_SLOTS];
    if (slot->hash != hash.high64)
        *slot = (Recent){hash.high64, 0};
    return slot;
}

static void add(Source *source, Argument argument) {
    Arguments *arguments = arguments_of(source);
    gpointer key = GUINT_TO_POINTER(argument.key);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(arguments->keys, key));
    /* Places from earlier sets are never cleared, so each is checked. */
    if (place && place <= arguments->pending->len &&
        g_array_index(arguments->pending, Argument, place - 1).key == argument.key) {
        g_array_index(arguments->pending, Argument, place - 1) = argument;
        return;
    }
    g_array_append_val(arguments->pending, argument);
    if (place != arguments->pending->len)
        g_hash_table_insert(arguments->keys, key, GUINT_TO_POINTER(arguments->pending->len));
}

void arguments_add_int(Source *source, NameId key, gint64 value) {
    add(source, (Argument){0, key, ARG_INT, .integer = value});
}

void arguments_add_real(Source *source, NameId key, double value) {
    add(source, (Argument){0, key, ARG_REAL, .real = value});
}

void arguments_add_bool(Source *source, NameId key, gboolean value) {
    add(source, (Argument){0, key, ARG_BOOL, .integer = value != 0});
}

void arguments_add_text(Source *source, NameId key, Text value) {
    Recent *text = recall(arguments_of(source)->texts, value.at, value.size);
    if (!text->id)
        text->id = table_insert(source->store->database, &arg_text_table, NULL, value);
    add(source, (Argument){0, key, ARG_TEXT, .integer = text->id});
}

ArgsId arguments_end(Source *source) {
    Arguments *arguments = source->arguments;
    if (!arguments || !arguments->pending->len)
        return 0;
    GArray *pending = arguments->pending;
    Recent *set = recall(arguments->sets, pending->data, pending->len * sizeof(Argument));
    if (!set->id) {
        set->id = ++source->store->argument_sets_added;
        for (guint i = 0; i < pending->len; i++) {
            Argument *kept = spool_append(&arguments->all, set->id);
            *kept = g_array_index(pending, Argument, i);
            kept->set = set->id;
        }
    }
    g_array_set_size(pending, 0);
    return (ArgsId)set->id;
}

ArgsId arguments_join(Source *source, ArgsId first, ArgsId second) {
    if (!first || !second)
        return first | second;
    g_auto(ArgumentReader) reader = argument_reader(source);
    for (int i = 0; i < 2; i++) {
        argument_reader_start(&reader, i ? second : first);
        for (const Argument *found; (found = argument_reader_next(&reader));)
            add(source, (Argument){0, found->key, found->type, .integer = found->integer});
    }
    return arguments_end(source);
}

ArgumentReader argument_reader(const Source *source) {
    return (ArgumentReader){source,
                            spool_cursor(source->arguments ? &source->arguments->all : NULL)};
}

void argument_reader_clear(ArgumentReader *reader) {
    spool_cursor_clear(&reader->cursor);
    g_clear_pointer(&reader->texts, sqlite3_finalize);
}

void argument_reader_start(ArgumentReader *reader, ArgsId set) {
    reader->set = set;
    spool_seek(&reader->cursor, set);
}

const Argument *argument_reader_next(ArgumentReader *reader) {
    const Argument *argument = spool_next(&reader->cursor);
    if (argument && argument->set < reader->set)
        argument = spool_next(&reader->cursor);
    return argument && argument->set == reader->set ? argument : NULL;
}

Text argument_reader_text(ArgumentReader *reader, const Argument *argument) {
    Database *database = reader->source->store->database;
    if (!reader->texts)
        reader->texts = database_query(database, "SELECT text FROM arg_text WHERE id = ?");
    sqlite3_reset(reader->texts);
    sqlite3_bind_int64(reader->texts, 1, argument->integer);
    return database_next(database, reader->texts) ? text_of(query_text(reader->texts, 0))
                                                  : TEXT("");
}

static void write_arguments(BtreeWriter *writer, gconstpointer source) {
    g_auto(ArgumentReader) reader = argument_reader(source);
    Row row;
    for (const Argument *argument; (argument = spool_next(&reader.cursor));) {
        row_start(&row);
        row_put_int(&row, argument->set);
        row_put_int(&row, argument->key);
        row_put_int(&row, argument->type);
        if (argument->type == ARG_REAL)
            row_put_number(&row, argument->real);
        else
            row_put_int(&row, argument->integer);
        btree_writer_add(writer, &row);
    }
}

DECLARE_TABLE(arg_value, "args INT, key INT, type INT, value", .write_rows = write_arguments);
DECLARE_VIEW(
    arg,
    "SELECT args, name.text AS key,"
    " CASE type WHEN 0 THEN 'int' WHEN 1 THEN 'real' WHEN 2 THEN 'bool' ELSE 'text' END AS type,"
    " CASE type WHEN 1 THEN CAST(value AS REAL)"
    " WHEN 3 THEN (SELECT text FROM arg_text WHERE id = value) ELSE value END AS value"
    " FROM arg_value JOIN name ON name.id = arg_value.key");
