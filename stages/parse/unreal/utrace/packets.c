#include "stages/parse/unreal/utrace/packets.h"

#include <lz4.h>

#include "stages/parse/input/bytes.h"

enum { HEADER_BYTES = 4, COMPRESSED = 0x8000, CHECKED = 0x4000 };

typedef struct {
    gint64 offset; /* in the trace */
    gint64 kept_at;
    guint32 size; /* of the body */
    guint32 compressed;
} Packet;

struct Packets {
    Spool streams[STREAM_SYNC]; /* Packet */
};

typedef struct {
    SpoolCursor cursor;
    Text ready;
    char body[G_MAXUINT16];
    char plain[G_MAXUINT16];
} StreamReader;

void packets_free(Packets *packets) {
    for (int stream = 0; packets && stream < STREAM_SYNC; stream++)
        spool_clear(&packets->streams[stream]);
    g_free(packets);
}

static void keep(Spool *stream, Scratch *scratch, gint64 offset, Text body, gboolean compressed) {
    if (!stream->scratch)
        spool_init(stream, scratch, sizeof(Packet));
    Packet packet = {offset, scratch_append(scratch, body.at, body.size), body.size, compressed};
    *(Packet *)spool_append(stream, offset) = packet;
}

Packets *packets_read(Input *input, Source *source, GError **error) {
    g_autoptr(Packets) packets = g_new0(Packets, 1);
    for (Text ahead; (ahead = input_peek(input, HEADER_BYTES)).size;) {
        gint64 offset = input_offset(input);
        size_t size = ahead.size < HEADER_BYTES ? HEADER_BYTES : bytes_number(ahead.at, 2);
        ahead = input_peek(input, size);
        if (ahead.size < size || size < HEADER_BYTES) {
            source_add_issue(source, ahead.size < size ? ISSUE_TRUNCATED : ISSUE_CORRUPT,
                             "the trace ends in a broken packet, at offset %" G_GINT64_FORMAT,
                             offset);
            break;
        }
        guint word = bytes_number(ahead.at + 2, 2);
        if (word & CHECKED) {
            g_set_error(error, SPPIPE_ERROR, ERROR_UNSUPPORTED,
                        "the packet at offset %" G_GINT64_FORMAT " is damaged, or has the check "
                        "number that only special builds write",
                        offset);
            return NULL;
        }
        guint stream = word & STREAM_SYNC;
        if (stream != STREAM_SYNC && size > HEADER_BYTES)
            keep(&packets->streams[stream], source->store->scratch, offset,
                 (Text){ahead.at + HEADER_BYTES, size - HEADER_BYTES}, (word & COMPRESSED) != 0);
        input_skip(input, size);
    }
    return g_steal_pointer(&packets);
}

static gboolean load(StreamReader *reader, const Packet *packet) {
    if (!scratch_read(reader->cursor.spool->scratch, packet->kept_at, reader->body, packet->size))
        return FALSE;
    Text body = {reader->body, packet->size};
    guint64 size = 0;
    if (packet->compressed &&
        (!bytes_take_number(&body, 2, &size) ||
         LZ4_decompress_safe(body.at, reader->plain, (int)body.size, (int)size) != (int)size))
        return FALSE;
    reader->ready = packet->compressed ? (Text){reader->plain, size} : body;
    return TRUE;
}

static gssize read_stream(gpointer state, char *buffer, size_t size, GError **error) {
    StreamReader *reader = state;
    while (!reader->ready.size) {
        const Packet *packet = spool_next(&reader->cursor);
        if (!packet)
            return 0;
        if (!load(reader, packet)) {
            g_set_error(error, SPPIPE_ERROR, ERROR_CORRUPT,
                        "the packet at offset %" G_GINT64_FORMAT " does not decompress",
                        packet->offset);
            return -1;
        }
    }
    size = MIN(size, reader->ready.size);
    memcpy(buffer, reader->ready.at, size);
    reader->ready = text_after(reader->ready, size);
    return (gssize)size;
}

static void reader_free(gpointer reader) {
    spool_cursor_clear(&((StreamReader *)reader)->cursor);
    g_free(reader);
}

Input *packets_open_stream(const Packets *packets, int stream) {
    if (!packets->streams[stream].count)
        return NULL;
    StreamReader *reader = g_new(StreamReader, 1);
    reader->cursor = spool_cursor(&packets->streams[stream]);
    reader->ready = TEXT("");
    return input_new(read_stream, reader, reader_free);
}
