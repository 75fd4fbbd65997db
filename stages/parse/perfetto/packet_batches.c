#include "stages/parse/perfetto/packet_batches.h"

#include "base/batches.h"
#include "stages/parse/perfetto/packet_fields.h"
#include "stages/parse/perfetto/packets.h"

/* A longer packet is neither copied nor decoded ahead, so that memory stays bounded. */
enum { LONGEST_COPIED = 256 << 10, MOST_PACKETS = 2048 };

typedef struct {
    Split split;
    gint64 offset;
    CompressedPlace compressed;
    Text bytes;
    DecodedBundle bundle; /* `message` is NULL without one */
} Packet;

typedef struct {
    Pile packets; /* Packet */
    BundleItems items;
    char bytes[BATCH_BYTES + LONGEST_COPIED];
} Batch;

typedef struct {
    PerfettoReader *reader;
    Split end;
} Reading;

static gpointer batch_new(void) {
    Batch *batch = g_new(Batch, 1);
    batch->packets = (Pile){0};
    batch->items = (BundleItems){0};
    return batch;
}

static void batch_free(gpointer data) {
    Batch *batch = data;
    pile_clear(&batch->packets);
    bundle_items_clear(&batch->items);
    g_free(batch);
}

static BatchEnd fill(gpointer data, gpointer stream) {
    Batch *batch = data;
    Splitter *splitter = stream;
    batch->packets.count = 0;
    for (size_t used = 0; used < BATCH_BYTES && batch->packets.count < MOST_PACKETS;) {
        Text bytes = TEXT("");
        Split split = splitter_next(splitter, &bytes);
        Packet *packet = pile_add(&batch->packets, Packet);
        packet->split = split;
        packet->offset = splitter->offset;
        packet->compressed = splitter->compressed;
        packet->bytes = split == SPLIT_PACKET ? bytes : TEXT("");
        if (split != SPLIT_PACKET && split != SPLIT_BAD_COMPRESSION)
            return BATCH_LAST;
        if (packet->bytes.size > LONGEST_COPIED)
            return BATCH_BORROWS;
        packet->bytes.at = memcpy(batch->bytes + used, packet->bytes.at, packet->bytes.size);
        used += packet->bytes.size;
    }
    return BATCH_FULL;
}

static gboolean find_bundle(Text packet, Text *bundle) {
    ProtoField field;
    for (Proto proto = proto_open(packet); proto_next(&proto, &field);) {
        *bundle = field.bytes;
        if (field.number == PACKET_FTRACE_EVENTS && field.type == WIRE_BYTES)
            return TRUE;
    }
    return FALSE;
}

static void decode(gpointer data, gpointer decoder) {
    Batch *batch = data;
    BundleItems *items = &batch->items;
    items->items.count = items->values.count = 0;
    for (size_t i = 0; i < batch->packets.count; i++) {
        Packet *packet = pile_at(&batch->packets, Packet, i);
        Text message;
        packet->bundle.message = NULL;
        if (packet->bytes.size > LONGEST_COPIED || !find_bundle(packet->bytes, &message))
            continue;
        size_t first = items->items.count;
        BundleHeader header = bundle_decode(decoder, message, items);
        packet->bundle = (DecodedBundle){message.at, header, first, items->items.count, items};
    }
}

static void merge(gpointer data, gpointer target) {
    const Batch *batch = data;
    Reading *reading = target;
    PerfettoReader *reader = reading->reader;
    for (size_t i = 0; i < batch->packets.count; i++) {
        const Packet *packet = pile_at(&batch->packets, Packet, i);
        reader->offset = packet->offset;
        reader->compressed = packet->compressed;
        reader->bundle = &packet->bundle;
        reading->end = packet->split;
        if (packet->split == SPLIT_PACKET) {
            perfetto_packet(reader, packet->bytes);
        } else if (packet->split == SPLIT_BAD_COMPRESSION) {
            perfetto_count_damage(reader, ISSUE_CORRUPT,
                                  "compressed packets that could not be read");
            perfetto_lose_all_cpus(reader);
        }
    }
    reader->compressed = (CompressedPlace){0};
    reader->bundle = NULL;
}

static gpointer decoder_new(void) {
    return bundle_decoder_new();
}

Split perfetto_read_packets(PerfettoReader *reader, Splitter *splitter) {
    static const BatchSteps steps = {
        batch_new, batch_free, decoder_new, (GDestroyNotify)bundle_decoder_free,
        fill,      decode,     merge};
    Reading reading = {reader};
    batches_run(&steps, splitter, &reading);
    return reading.end;
}
