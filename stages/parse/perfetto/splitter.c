#include "stages/parse/perfetto/splitter.h"

#include "stages/parse/input/layers.h"
#include "stages/parse/input/protobuf.h"
#include "stages/parse/perfetto/packet_fields.h"

enum { PACKET_TAG = 0x0a, MAX_HEADER_BYTES = 11 };

/* On SPLIT_PACKET, `header_size` and `size` are set; the packet itself may not be in `bytes`. */
static Split read_header(Text bytes, size_t *header_size, guint64 *size) {
    if (bytes.at[0] != PACKET_TAG)
        return SPLIT_BROKEN;
    Proto header = proto_open(text_after(bytes, 1));
    if (!proto_varint(&header, size))
        return bytes.size < MAX_HEADER_BYTES ? SPLIT_CUT : SPLIT_BROKEN;
    *header_size = (const char *)header.at - bytes.at;
    return *size > (guint64)MAX_PACKET_MIB << 20 ? SPLIT_BROKEN : SPLIT_PACKET;
}

Probe splitter_probe(Text start) {
    enum { CONVINCING_PACKETS = 4, LONG_PACKET = 4096 };
    int packets = 0;
    size_t header_size = 0;
    guint64 size = 0;
    while (start.size && read_header(start, &header_size, &size) == SPLIT_PACKET) {
        start = text_after(start, header_size);
        if (size > start.size)
            return packets ? PROBE_LIKELY : size > LONG_PACKET ? PROBE_MAYBE : PROBE_NO;
        if (!proto_is_whole((Text){start.at, size}))
            break;
        start = text_after(start, size);
        packets += size > 0;
        if (packets == CONVINCING_PACKETS)
            return PROBE_CERTAIN;
    }
    return !packets ? PROBE_NO : start.size ? PROBE_MAYBE : PROBE_LIKELY;
}

gboolean packet_runs_into_others(Text packet) {
    gboolean has_payload = FALSE;
    ProtoField field;
    for (Proto proto = proto_open(packet); proto_next(&proto, &field);) {
        if (has_payload && field.number == PACKET_TAG >> 3)
            return TRUE;
        has_payload |= packet_field_name(field.number) != NULL;
    }
    return FALSE;
}

/* `taken` is the size of the packet before, and then of this one. */
static Split take_packet(Input *input, size_t *taken, Text *packet) {
    input_skip(input, *taken);
    *taken = 0;
    Text bytes = input_peek(input, MAX_HEADER_BYTES);
    size_t header_size = 0;
    guint64 size = 0;
    Split split = bytes.size ? read_header(bytes, &header_size, &size) : SPLIT_WHOLE;
    if (split != SPLIT_PACKET)
        return split;
    bytes = text_after(input_peek(input, header_size + size), header_size);
    if (bytes.size < size)
        return packet_runs_into_others(bytes) ? SPLIT_BROKEN : SPLIT_CUT;
    *packet = (Text){bytes.at, size};
    *taken = header_size + size;
    return SPLIT_PACKET;
}

static gboolean find_compressed(Text packet, ProtoField *field) {
    for (Proto proto = proto_open(packet); proto_next(&proto, field);)
        if (field->bytes.size && (field->number == PACKET_DEFLATED || field->number == PACKET_ZSTD))
            return TRUE;
    return FALSE;
}

static CompressedPlace place_of(Text compressed, gint64 offset) {
    static const char zeros[32];
    const char *blank = text_find(compressed, (Text){zeros, sizeof zeros});
    return (CompressedPlace){offset + (gint64)compressed.size - 1,
                             blank ? offset + (blank - compressed.at) : 0};
}

void splitter_clear(Splitter *splitter) {
    g_clear_pointer(&splitter->unpacked, input_free);
    g_clear_pointer(&splitter->packed, input_free);
}

static Split next_unpacked(Splitter *splitter, Text *packet) {
    Input *unpacked = splitter->unpacked;
    ProtoField nested;
    Split split = take_packet(unpacked, &splitter->unpacked_taken, packet);
    if (split == SPLIT_PACKET && !find_compressed(*packet, &nested))
        return SPLIT_PACKET;
    gboolean whole = split == SPLIT_WHOLE && !input_failure(unpacked);
    /* A packet that breaks off was unpacked too, though never passed. */
    splitter->unpacked_bytes += input_offset(unpacked) + (gint64)input_peek(unpacked, 0).size;
    splitter->unpacked_taken = 0;
    splitter_clear(splitter);
    return whole ? SPLIT_WHOLE : SPLIT_BAD_COMPRESSION;
}

Split splitter_next(Splitter *splitter, Text *packet) {
    for (;;) {
        Split split = splitter->unpacked ? next_unpacked(splitter, packet) : SPLIT_WHOLE;
        if (split != SPLIT_WHOLE ||
            !check_expansion(splitter->offset, splitter->unpacked_bytes, NULL))
            return split;
        split = take_packet(splitter->file, &splitter->file_taken, packet);
        splitter->offset = input_offset(splitter->file);
        splitter->compressed = (CompressedPlace){0};
        ProtoField field;
        if (split != SPLIT_PACKET || !find_compressed(*packet, &field))
            return split;
        splitter->compressed =
            place_of(field.bytes, splitter->offset + (gint64)(splitter->file_taken - packet->size) +
                                      (field.bytes.at - packet->at));
        splitter->packed = input_from_memory(field.bytes.at, field.bytes.size);
        splitter->unpacked = field.number == PACKET_ZSTD ? input_unzstd(splitter->packed)
                                                         : input_inflate(splitter->packed);
    }
}
