/* Perfetto's protobuf trace: a stream of length-prefixed packets, some holding more, compressed. */
#include "stages/parse/format.h"
#include "stages/parse/input/layers.h"
#include "stages/parse/perfetto/reader.h"

enum { PACKET_TAG = 0x0a, MAX_HEADER_BYTES = 11, MAX_PACKET_MIB = 256 };

typedef enum { FRAME_WHOLE, FRAME_CUT, FRAME_BROKEN } Framing;

/* On FRAME_WHOLE, `header_size` and `size` are set; the packet itself may not be in `bytes`. */
static Framing read_header(Text bytes, size_t *header_size, guint64 *size) {
    if (bytes.at[0] != PACKET_TAG)
        return FRAME_BROKEN;
    Proto header = proto_open(text_after(bytes, 1));
    if (!proto_varint(&header, size))
        return bytes.size < MAX_HEADER_BYTES ? FRAME_CUT : FRAME_BROKEN;
    *header_size = (const char *)header.at - bytes.at;
    return *size > (guint64)MAX_PACKET_MIB << 20 ? FRAME_BROKEN : FRAME_WHOLE;
}

static Probe probe(Text start) {
    enum { CONVINCING_PACKETS = 4, LONG_PACKET = 4096 };
    int packets = 0;
    size_t header_size = 0;
    guint64 size = 0;
    while (start.size && read_header(start, &header_size, &size) == FRAME_WHOLE) {
        start = text_after(start, header_size);
        if (size > start.size)
            return packets ? PROBE_LIKELY : size > LONG_PACKET ? PROBE_MAYBE : PROBE_NO;
        ProtoFlat unused;
        if (!proto_flatten((Text){start.at, size}, 0, &unused))
            break;
        start = text_after(start, size);
        packets += size > 0;
        if (packets == CONVINCING_PACKETS)
            return PROBE_CERTAIN;
    }
    return !packets ? PROBE_NO : start.size ? PROBE_MAYBE : PROBE_LIKELY;
}

static Framing peek_packet(Input *input, size_t *header_size, Text *packet) {
    guint64 size = 0;
    Framing framing = read_header(input_peek(input, MAX_HEADER_BYTES), header_size, &size);
    if (framing != FRAME_WHOLE)
        return framing;
    Text bytes = input_peek(input, *header_size + size);
    *packet = (Text){bytes.at + *header_size, size};
    return bytes.size < *header_size + size ? FRAME_CUT : FRAME_WHOLE;
}

static Framing read_packets(PerfettoReader *reader, Input *input, gboolean nested);

static void read_compressed(PerfettoReader *reader, Text bytes, Input *(*decode)(Input *)) {
    g_autoptr(Input) packed = input_from_memory(bytes.at, bytes.size);
    g_autoptr(Input) packets = decode(packed);
    if (read_packets(reader, packets, TRUE) != FRAME_WHOLE || input_failure(packets)) {
        perfetto_count_damage(reader, ISSUE_CORRUPT, "compressed packets that could not be read");
        perfetto_lose_all_cpus(reader);
    }
    /* A packet that breaks off was unpacked too, though never passed. */
    reader->unpacked_bytes += input_offset(packets) + (gint64)input_peek(packets, 0).size;
}

static Framing read_packets(PerfettoReader *reader, Input *input, gboolean nested) {
    while (input_peek(input, 1).size &&
           check_expansion(reader->offset, reader->unpacked_bytes, NULL)) {
        if (!nested)
            reader->offset = input_offset(input);
        size_t header_size = 0;
        Text packet;
        Framing framing = peek_packet(input, &header_size, &packet);
        if (framing != FRAME_WHOLE)
            return framing;
        Text deflated = {0};
        Text zstd = {0};
        perfetto_packet(reader, packet, &deflated, &zstd);
        if (nested && (deflated.size || zstd.size))
            return FRAME_BROKEN;
        if (deflated.size)
            read_compressed(reader, deflated, input_inflate);
        if (zstd.size)
            read_compressed(reader, zstd, input_unzstd);
        input_skip(input, header_size + packet.size);
    }
    return FRAME_WHOLE;
}

static PerfettoReader *reader_new(Source *source) {
    PerfettoReader *reader = g_new0(PerfettoReader, 1);
    reader->source = source;
    reader->kernel = kernel_trace_new(source);
    reader->sequences = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    reader->described_tallies = g_hash_table_new(NULL, NULL);
    reader->comms = g_array_new(FALSE, FALSE, sizeof(Text));
    reader->frames = frame_timeline_new();
    reader->gpu_counters = gpu_counters_new();
    reader->tracing_started_ns = -TIME_LIMIT_NS;
    return reader;
}

static void reader_close(PerfettoReader *reader) {
    Source *source = reader->source;
    if (source->clock == SOURCE_CLOCK_BOOT)
        source->complete_from_ns = MAX(source->complete_from_ns, reader->tracing_started_ns);
    kernel_trace_close(reader->kernel);
    for (int clock = 0; clock < BUILTIN_CLOCKS; clock++)
        g_clear_pointer(&reader->clock_readings[clock], g_array_unref);
    g_hash_table_unref(reader->sequences);
    g_hash_table_unref(reader->described_tallies);
    g_array_unref(reader->comms);
    g_hash_table_unref(reader->gpu_counters);
    g_free(reader);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfettoReader, reader_close)

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    g_autoptr(PerfettoReader) reader = reader_new(source);
    Framing framing = read_packets(reader, input, FALSE);
    perfetto_close_frames(reader);
    if (!check_expansion(reader->offset, reader->unpacked_bytes, error))
        return FALSE;
    if (framing != FRAME_WHOLE || input_failure(input))
        perfetto_lose_all_cpus(reader);
    if (framing == FRAME_WHOLE)
        return TRUE;

    g_autofree char *problem =
        framing == FRAME_CUT
            ? g_strdup_printf("the trace ends inside the packet at offset %" G_GINT64_FORMAT,
                              reader->offset)
            : g_strdup_printf("no packet of at most %d MiB starts at offset %" G_GINT64_FORMAT
                              ", so the rest of the trace cannot be read",
                              MAX_PACKET_MIB, reader->offset);
    if (!source->events->len && !source->tracks->len && !interval_exists(source->extent))
        return FAIL(error, framing == FRAME_CUT ? ERROR_CUT_SHORT : ERROR_CORRUPT, "%s", problem);
    source_add_issue(source, framing == FRAME_CUT ? ISSUE_TRUNCATED : ISSUE_CORRUPT, "%s", problem);
    return TRUE;
}

const Format perfetto_format = {
    .name = "perfetto",
    .description = "Perfetto protobuf trace",
    .probe = probe,
    .parse = parse,
};
