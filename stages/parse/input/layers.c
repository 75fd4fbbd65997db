#include "stages/parse/input/layers.h"

#include <errno.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/error.h"

gboolean check_expansion(gint64 packed, gint64 unpacked, GError **error) {
    enum { FREE_MIB = 256, MAX_RATIO = 300 };
    return unpacked <= ((gint64)FREE_MIB << 20) + packed * MAX_RATIO ||
           FAIL(error, ERROR_UNSUPPORTED,
                "the data expands past the limit of %d MiB plus %d times its size", FREE_MIB,
                MAX_RATIO);
}

typedef struct {
    Input *inner;
    z_stream stream;
    gint64 unpacked;
    gboolean ended;
} Inflater;

static gssize read_inflated(gpointer state, char *buffer, size_t size, GError **error) {
    Inflater *inflater = state;
    z_stream *stream = &inflater->stream;
    stream->next_out = (Bytef *)buffer;
    stream->avail_out = size;
    while (stream->avail_out == size && !inflater->ended) {
        Text packed = input_peek(inflater->inner, 1);
        packed.size = MIN(packed.size, G_MAXUINT);
        stream->next_in = (const Bytef *)packed.at;
        stream->avail_in = packed.size;
        int code = inflate(stream, Z_NO_FLUSH);
        input_skip(inflater->inner, packed.size - stream->avail_in);
        if (code == Z_STREAM_END) {
            inflater->ended = !text_starts(input_peek(inflater->inner, 2), TEXT("\x1f\x8b"));
            inflateReset(stream);
        } else if (code == Z_BUF_ERROR) {
            return input_fail_short(inflater->inner, "compressed data", error);
        } else if (code != Z_OK && stream->avail_out == size) {
            g_set_error(error, SPPIPE_ERROR, ERROR_CORRUPT, "the compressed data is damaged: %s",
                        stream->msg ? stream->msg : zError(code));
            return -1;
        }
    }
    gssize got = (gssize)(size - stream->avail_out);
    inflater->unpacked += got;
    return check_expansion(input_offset(inflater->inner), inflater->unpacked, error) ? got : -1;
}

static void inflater_free(gpointer state) {
    inflateEnd(&((Inflater *)state)->stream);
    g_free(state);
}

Input *input_inflate(Input *inner) {
    enum { EITHER_HEADER = 32 };
    Inflater *inflater = g_new0(Inflater, 1);
    inflater->inner = inner;
    inflateInit2(&inflater->stream, MAX_WBITS + EITHER_HEADER);
    return input_new(read_inflated, inflater, inflater_free);
}

typedef struct {
    Input *inner;
    ZSTD_DCtx *context;
    gint64 unpacked;
    gboolean in_frame;
} Unzstd;

static gssize read_unzstd(gpointer state, char *buffer, size_t size, GError **error) {
    Unzstd *unzstd = state;
    ZSTD_outBuffer out = {buffer, size, 0};
    while (!out.pos) {
        Text packed = input_peek(unzstd->inner, 1);
        if (!packed.size && !unzstd->in_frame && !input_failure(unzstd->inner))
            return 0;
        ZSTD_inBuffer in = {packed.at, packed.size, 0};
        size_t code = ZSTD_decompressStream(unzstd->context, &out, &in);
        if (ZSTD_isError(code)) {
            g_set_error(error, SPPIPE_ERROR, ERROR_CORRUPT, "the compressed data is damaged: %s",
                        ZSTD_getErrorName(code));
            return -1;
        }
        input_skip(unzstd->inner, in.pos);
        unzstd->in_frame = code != 0;
        if (!packed.size && !out.pos)
            return input_fail_short(unzstd->inner, "compressed data", error);
    }
    unzstd->unpacked += (gint64)out.pos;
    return check_expansion(input_offset(unzstd->inner), unzstd->unpacked, error) ? (gssize)out.pos
                                                                                 : -1;
}

static void unzstd_free(gpointer state) {
    ZSTD_freeDCtx(((Unzstd *)state)->context);
    g_free(state);
}

Input *input_unzstd(Input *inner) {
    Unzstd *unzstd = g_new(Unzstd, 1);
    *unzstd = (Unzstd){inner, ZSTD_createDCtx()};
    return input_new(read_unzstd, unzstd, unzstd_free);
}

typedef struct {
    Input *inner;
    GIConv converter;
} Utf16;

static gssize read_utf16(gpointer state, char *buffer, size_t size, GError **error) {
    enum { LONGEST_CHARACTER = 4 };
    Utf16 *utf16 = state;
    gsize room = size;
    while (room == size) {
        Text wide = input_peek(utf16->inner, LONGEST_CHARACTER);
        if (!wide.size && !input_failure(utf16->inner))
            return 0;
        char *at = (char *)wide.at;
        gsize left = wide.size;
        g_iconv(utf16->converter, &at, &left, &buffer, &room);
        if (left == wide.size && left < LONGEST_CHARACTER)
            return input_fail_short(utf16->inner, "UTF-16 text", error);
        if (left == wide.size) {
            g_set_error(error, SPPIPE_ERROR, ERROR_CORRUPT, "the UTF-16 text is damaged");
            return -1;
        }
        input_skip(utf16->inner, wide.size - left);
    }
    return (gssize)(size - room);
}

static void utf16_free(gpointer state) {
    g_iconv_close(((Utf16 *)state)->converter);
    g_free(state);
}

Input *input_from_utf16(Input *inner) {
    Utf16 *utf16 = g_new(Utf16, 1);
    *utf16 = (Utf16){inner, g_iconv_open("UTF-8", "UTF-16")};
    return input_new(read_utf16, utf16, utf16_free);
}
