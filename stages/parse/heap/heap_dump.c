/* The native heap dump of Android's malloc debug (`am dumpheap -n`), v1.0 to v1.2. */
#include "stages/parse/heap/frames.h"
#include "stages/parse/input/banner.h"
#include "stages/parse/samples/profiling.h"
#include "stages/store/model/heap_dumps.h"

#define TITLE "Android Native Heap Dump v"
#define REFUSAL "Native heap dump not available"
#define MAX_HEAP_BYTES (G_GINT64_CONSTANT(1) << 53)

typedef struct {
    gint64 bytes;
    gint64 allocations;
} Amount;

typedef struct {
    Amount counted; /* each record `num` times */
    Amount single;  /* each record once */
} Amounts;

typedef struct {
    GBytes *addresses;
    Amounts amounts;
} Backtrace;

typedef struct {
    Source *source;
    gboolean doubtful_num; /* as in v1.0 */
    gint64 stated_bytes;
    gint64 stated_records;
    gint64 records;
    Amounts whole;
    gboolean in_maps;
    gboolean maps_missing;
    gboolean ended;
    GPtrArray *backtraces;    /* Backtrace *, as first seen */
    GHashTable *by_addresses; /* GBytes * -> Backtrace * */
    GArray *addresses;        /* guint64: those of the newest record */
    HeapFrames *frames;
} Dump;

/* A manual that quotes a dump indents it. */
static Probe probe(Text start) {
    BelowBanner title = banner_pass(start, TEXT(TITLE));
    if (!title.rest.size)
        return text_starts(text_trim(start), TEXT(REFUSAL)) ? PROBE_CERTAIN : PROBE_NO;
    if (title.rest.at == text_trim(start).at)
        return PROBE_CERTAIN;
    return title.rest.at[-1] == '\n' || title.rest.at[-1] == '\r' ? PROBE_LIKELY : PROBE_NO;
}

static void backtrace_free(gpointer data) {
    g_bytes_unref(((Backtrace *)data)->addresses);
    g_free(data);
}

static Dump *dump_new(Source *source, gboolean doubtful_num) {
    Dump *dump = g_new(Dump, 1);
    *dump = (Dump){.source = source,
                   .doubtful_num = doubtful_num,
                   .backtraces = g_ptr_array_new_with_free_func(backtrace_free),
                   .by_addresses = g_hash_table_new(g_bytes_hash, g_bytes_equal),
                   .addresses = g_array_sized_new(FALSE, FALSE, sizeof(guint64), 1),
                   .frames = heap_frames_new(source)};
    return dump;
}

static void dump_free(Dump *dump) {
    g_hash_table_unref(dump->by_addresses);
    g_ptr_array_unref(dump->backtraces);
    g_array_unref(dump->addresses);
    heap_frames_free(dump->frames);
    g_free(dump);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dump, dump_free)

static gboolean take_field(Text *text, Text name, gint64 *value) {
    Text rest = *text;
    gint64 number = 0;
    if (!text_take(&rest, name) || !text_to_int(text_take_word(&rest), &number) || number < 0 ||
        number >= MAX_HEAP_BYTES)
        return FALSE;
    text_skip_blanks(&rest);
    *text = rest;
    *value = number;
    return TRUE;
}

static void amounts_add(Amounts *amounts, gint64 size, gint64 count) {
    amounts->counted.bytes += size * count;
    amounts->counted.allocations += count;
    amounts->single.bytes += size;
    amounts->single.allocations++;
}

static Backtrace *find_backtrace(Dump *dump) {
    g_autoptr(GBytes) key =
        g_bytes_new(dump->addresses->data, dump->addresses->len * sizeof(guint64));
    Backtrace *backtrace = g_hash_table_lookup(dump->by_addresses, key);
    if (!backtrace) {
        backtrace = g_new0(Backtrace, 1);
        backtrace->addresses = g_steal_pointer(&key);
        g_ptr_array_add(dump->backtraces, backtrace);
        g_hash_table_insert(dump->by_addresses, backtrace->addresses, backtrace);
    }
    return backtrace;
}

static gboolean add_record(Dump *dump, Text text, gint64 line) {
    gint64 zygote = 0;
    gint64 size = 0;
    gint64 count = 0;
    g_array_set_size(dump->addresses, 0);
    if (!take_field(&text, TEXT("z"), &zygote) || !take_field(&text, TEXT("sz"), &size) ||
        !take_field(&text, TEXT("num"), &count) || !text_take(&text, TEXT("bt")))
        return FALSE;
    const Amounts *whole = &dump->whole;
    if (size > (MAX_HEAP_BYTES - MAX(whole->counted.bytes, whole->single.bytes)) / MAX(count, 1) ||
        count > MAX_HEAP_BYTES - whole->counted.allocations)
        return FALSE;
    for (Text word; (word = text_take_word(&text)).size;) {
        guint64 address = 0;
        if (!text_take_hex(&word, &address) || word.size)
            return FALSE;
        g_array_append_val(dump->addresses, address);
    }
    if (dump->addresses->len > MAX_STACK_DEPTH) {
        source_count_damage(dump->source, ISSUE_UNSUPPORTED,
                            "backtraces past the limit of 4096 frames, which lost their outermost",
                            "line", line);
        g_array_set_size(dump->addresses, MAX_STACK_DEPTH);
    }
    amounts_add(&find_backtrace(dump)->amounts, size, count);
    amounts_add(&dump->whole, size, count);
    dump->records++;
    return TRUE;
}

static gboolean add_line(Dump *dump, const Line *line) {
    Text text = text_trim(line->text);
    if (text_equal(text, TEXT("MAPS")))
        dump->in_maps = TRUE;
    else if (text_equal(text, TEXT("END")))
        dump->ended = TRUE;
    else if (line->unterminated)
        return TRUE; /* the missing END reports it */
    else if (text_starts(text, TEXT("Could not open")))
        dump->maps_missing = TRUE;
    else if (dump->in_maps)
        return !text.size || heap_frames_add_map(dump->frames, text);
    else if (text_starts(text, TEXT("z ")) || text_starts(text, TEXT("z\t")))
        return add_record(dump, text, line->number);
    else if (text_take(&text, TEXT("bt_info")))
        return heap_frames_add_info(dump->frames, text, (const guint64 *)dump->addresses->data,
                                    dump->addresses->len);
    else if (text_take(&text, TEXT("Build fingerprint:")))
        source_set_info(dump->source, "build", text);
    else if (!take_field(&text, TEXT("Total memory:"), &dump->stated_bytes) &&
             !take_field(&text, TEXT("Allocation records:"), &dump->stated_records))
        return !text.size || !dump->records; /* the header's other lines vary */
    return TRUE;
}

static void report_faults(const Dump *dump, gint64 last_line) {
    if (!dump->ended)
        source_add_issue(dump->source, ISSUE_TRUNCATED,
                         "the dump stops at line %" G_GINT64_FORMAT
                         ", before its END; was it pulled while the app was still writing it?",
                         last_line);
    else if (dump->records < dump->stated_records)
        source_add_issue(dump->source, ISSUE_DATA_LOSS,
                         "the dump has %" G_GINT64_FORMAT " of its %" G_GINT64_FORMAT " records",
                         dump->records, dump->stated_records);
    if (dump->maps_missing)
        source_add_issue(dump->source, ISSUE_DATA_LOSS,
                         "the app could not open its maps, so libraries are not known");
    if (dump->ended && !dump->records)
        source_add_issue(dump->source, ISSUE_EMPTY,
                         "the dump lists no allocation; is malloc debug's backtrace option on?");
}

static const guint64 *addresses_of(const Backtrace *backtrace, guint *count) {
    *count = (guint)(g_bytes_get_size(backtrace->addresses) / sizeof(guint64));
    return g_bytes_get_data(backtrace->addresses, NULL);
}

static void name_frames(const Dump *dump, LibraryIndex *libraries) {
    for (guint i = 0; i < dump->backtraces->len; i++) {
        guint count = 0;
        const guint64 *addresses = addresses_of(dump->backtraces->pdata[i], &count);
        heap_frames_add_backtrace(dump->frames, addresses, count);
    }
    heap_frames_name(dump->frames, libraries);
}

static void save(const Dump *dump, gint64 last_line, LibraryIndex *libraries) {
    report_faults(dump, last_line);
    if (!dump->records)
        return;
    name_frames(dump, libraries);
    gboolean all_records = dump->records >= dump->stated_records;
    gboolean counted = !dump->doubtful_num || dump->whole.counted.bytes == dump->stated_bytes;
    gint64 id = source_add_heap_dump(dump->source, all_records, dump->ended && !dump->maps_missing);
    g_autoptr(GString) names = g_string_new(NULL);
    gint64 unlisted_bytes = dump->stated_bytes;
    for (guint i = 0; i < dump->backtraces->len; i++) {
        const Backtrace *backtrace = dump->backtraces->pdata[i];
        guint count = 0;
        const guint64 *addresses = addresses_of(backtrace, &count);
        Amount amount = counted ? backtrace->amounts.counted : backtrace->amounts.single;
        const char *library =
            heap_frames_describe(dump->frames, addresses, count, amount.bytes, names);
        source_add_heap_backtrace(
            dump->source, id,
            &(HeapBacktrace){library, names->str, amount.bytes, amount.allocations});
        unlisted_bytes -= amount.bytes;
    }
    heap_frames_save_unnamed(dump->frames, id);
    /* The header still knows the total, which must not look smaller for the loss. */
    if (!all_records && unlisted_bytes > 0)
        source_add_heap_backtrace(dump->source, id,
                                  &(HeapBacktrace){HEAP_UNKNOWN, HEAP_UNKNOWN, unlisted_bytes, 0});
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    source->clock = SOURCE_CLOCK_OWN;
    g_autoptr(Dump) dump = NULL;
    gint64 last_line = 0;
    for (Line line; input_line(input, &line); last_line = line.number) {
        Text text = text_trim(line.text);
        if (!text_take(&text, TEXT(TITLE))) {
            if (dump && !dump->ended && !add_line(dump, &line))
                damage_in_line(source, UNREADABLE_LINES, line.number, line.unterminated);
            continue;
        }
        if (!text_starts(text, TEXT("1.")))
            return FAIL(error, ERROR_UNSUPPORTED,
                        "line %" G_GINT64_FORMAT ": only heap dumps of version 1 are read",
                        line.number);
        if (dump)
            save(dump, last_line, options->libraries);
        g_clear_pointer(&dump, dump_free);
        dump = dump_new(source, text_equal(text, TEXT("1.0")));
    }
    if (dump)
        save(dump, last_line, options->libraries);
    else
        source_add_issue(source, ISSUE_EMPTY,
                         "the device had no heap dump to give: start the app with malloc debug's "
                         "backtrace option");
    return TRUE;
}

const Format heap_dump_format = {
    .name = "heap_dump",
    .description = "Android's native heap dump, from malloc debug and `am dumpheap -n`",
    .role = ROLE_PIECE,
    .probe = probe,
    .parse = parse,
};
