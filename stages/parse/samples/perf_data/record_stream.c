/* Finds the records of perf.data: plain, compressed, or split into pieces. */
#include <zstd.h>

#include "base/order.h"
#include "stages/parse/input/layers.h"
#include "stages/parse/samples/perf_data/recording.h"
#include "stages/parse/samples/perf_data/unread_records.h"

enum {
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE = 71,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83,
    FIRST_SIMPLEPERF_RECORD = 32768,
    RECORD_SPLIT = 32772,
    RECORD_SPLIT_END = 32773,
};
enum { HEADER_BYTES = 8, MAX_QUEUED_BYTES = 32 << 20 };

typedef struct {
    gint64 ts_ns;
    PerfRecord record;
    char body[];
} Queued;

typedef struct {
    PerfFile *recording;
    ZSTD_DCtx *zstd;
    GString *unpacked; /* the start of a record that the next compressed one completes */
    gint64 unpacked_bytes;
    GString *pieces;

    /* perf writes one CPU's buffer after another, so a sample can precede the map that it needs.
     * Nothing in a round is older than the round before last. */
    GPtrArray *queue; /* Queued * */
    size_t queued_bytes;
    gint64 newest_ns;
    gint64 last_round_ns;
} Stream;

/* Returns the size of the record that `bytes` start with, or 0 if its header is not whole. Fills
 * in as much of the body as there is. */
static size_t read_header(Text bytes, gint64 offset, PerfRecord *record) {
    Fields fields = {bytes};
    *record = (PerfRecord){.type = fields_u32(&fields), .offset = offset};
    record->misc = fields_u16(&fields);
    size_t size = fields_u16(&fields);
    if (fields.broken)
        return 0;
    if (record->type >= FIRST_SIMPLEPERF_RECORD)
        size |= (size_t)record->misc << 16;
    record->body = fields_take(&fields, size - MIN(size, HEADER_BYTES));
    return MAX(size, 1);
}

static gboolean is_possible(size_t size) {
    return size >= HEADER_BYTES && size <= MAX_RECORD_BYTES;
}

static int oldest_first(gconstpointer a, gconstpointer b) {
    return ORDER((*(Queued *const *)a)->ts_ns, (*(Queued *const *)b)->ts_ns);
}

static void apply_queued(Stream *stream, gint64 until_ns) {
    g_ptr_array_sort(stream->queue, oldest_first);
    guint count = 0;
    for (; count < stream->queue->len; count++) {
        const Queued *queued = stream->queue->pdata[count];
        if (queued->ts_ns > until_ns)
            break;
        recording_apply(stream->recording, &queued->record);
        stream->queued_bytes -= sizeof *queued + queued->record.body.size;
    }
    g_ptr_array_remove_range(stream->queue, 0, count);
}

static void apply_in_time_order(Stream *stream, const PerfRecord *record) {
    if (record->type == RECORD_FINISHED_ROUND) {
        apply_queued(stream, stream->last_round_ns);
        stream->last_round_ns = stream->newest_ns;
        return;
    }
    Queued *queued = g_malloc(sizeof *queued + record->body.size);
    queued->ts_ns = recording_time_of(stream->recording, record);
    queued->record = *record;
    queued->record.body.at = queued->body;
    if (record->body.size)
        memcpy(queued->body, record->body.at, record->body.size);
    g_ptr_array_add(stream->queue, queued);
    stream->newest_ns = MAX(stream->newest_ns, queued->ts_ns);
    stream->queued_bytes += sizeof *queued + record->body.size;
    if (stream->queued_bytes > MAX_QUEUED_BYTES)
        apply_queued(stream, G_MAXINT64);
}

static void count_damage(const Stream *stream, gint64 offset) {
    source_count_damage(stream->recording->source, ISSUE_CORRUPT, "records that could not be read",
                        "offset", offset);
}

static void take_unpacked(Stream *stream, const PerfRecord *record) {
    GString *pieces = stream->pieces;
    if (record->type == RECORD_SPLIT) {
        if (pieces->len <= MAX_RECORD_BYTES)
            g_string_append_len(pieces, record->body.at, (gssize)record->body.size);
    } else if (record->type == RECORD_SPLIT_END) {
        PerfRecord joined;
        size_t size = read_header((Text){pieces->str, pieces->len}, record->offset, &joined);
        if (is_possible(size) && size <= pieces->len)
            recording_apply(stream->recording, &joined);
        else
            count_damage(stream, record->offset);
        g_string_truncate(pieces, 0);
    } else if (stream->recording->from_simpleperf || stream->recording->from_hiperf) {
        recording_apply(stream->recording, record);
    } else {
        apply_in_time_order(stream, record);
    }
}

static gboolean take_whole_records(Stream *stream, gint64 offset) {
    Text rest = {stream->unpacked->str, stream->unpacked->len};
    PerfRecord record;
    size_t size = 0;
    while (is_possible(size = read_header(rest, offset, &record)) && size <= rest.size) {
        take_unpacked(stream, &record);
        rest = text_after(rest, size);
    }
    g_string_erase(stream->unpacked, 0, rest.at - stream->unpacked->str);
    return !size || is_possible(size);
}

/* FALSE when the stream is damaged, after which nothing more of it can be read. */
static gboolean take_compressed(Stream *stream, const PerfRecord *record) {
    enum { STEP_BYTES = 128 << 10 };
    Fields fields = {record->body};
    Text packed = record->type == RECORD_COMPRESSED2 ? fields_take(&fields, fields_u64(&fields))
                                                     : record->body;
    ZSTD_inBuffer in = {packed.at, packed.size, 0};
    for (gboolean was_full = FALSE; in.pos < in.size || was_full;) {
        size_t held = stream->unpacked->len;
        g_string_set_size(stream->unpacked, held + STEP_BYTES);
        ZSTD_outBuffer out = {stream->unpacked->str + held, STEP_BYTES, 0};
        gboolean failed = ZSTD_isError(ZSTD_decompressStream(stream->zstd, &out, &in)) != 0;
        g_string_truncate(stream->unpacked, held + out.pos);
        stream->unpacked_bytes += (gint64)out.pos;
        if (failed || !take_whole_records(stream, record->offset) || stream->recording->failure ||
            !check_expansion(record->offset, stream->unpacked_bytes, &stream->recording->failure))
            return FALSE;
        was_full = out.pos == out.size;
    }
    return TRUE;
}

/* FALSE when the records cannot be followed further. */
static gboolean take_next(Stream *stream, Input *input, gint64 offset) {
    PerfRecord record;
    size_t size = read_header(input_peek(input, HEADER_BYTES), offset, &record);
    if (!is_possible(size))
        return FALSE;
    Text bytes = input_peek(input, size);
    if (bytes.size < size)
        return FALSE;
    read_header(bytes, offset, &record);
    input_skip(input, size);
    if (record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED2)
        return take_compressed(stream, &record);
    if (record.type == RECORD_AUXTRACE) {
        record_count_unread(stream->recording->source, record.type);
        return input_skip(input, fields_u64(&(Fields){record.body}));
    }
    take_unpacked(stream, &record);
    return TRUE;
}

void recording_read_records(PerfFile *recording) {
    g_autoptr(Input) input =
        file_copy_open(&recording->file, recording->data_offset, recording->data_size);
    g_autoptr(GString) unpacked = g_string_new(NULL);
    g_autoptr(GString) pieces = g_string_new(NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
    Stream stream = {recording, ZSTD_createDCtx(), unpacked, .pieces = pieces, .queue = queue};
    gint64 offset = 0;
    gboolean followed = TRUE;
    while (followed && !recording->failure && input_peek(input, 1).size) {
        offset = (gint64)recording->data_offset + input_offset(input);
        followed = take_next(&stream, input, offset);
    }
    if ((!followed || unpacked->len) && !recording->data_is_cut)
        source_add_issue(recording->source, ISSUE_CORRUPT,
                         "no record of at most %d MiB starts at offset %" G_GINT64_FORMAT
                         ", so the rest cannot be read",
                         MAX_RECORD_BYTES >> 20, offset);
    apply_queued(&stream, G_MAXINT64);
    ZSTD_freeDCtx(stream.zstd);
}
