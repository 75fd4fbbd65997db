/* Where in the file to look for damage. Compressed data can unpack wrongly for long before that
 * shows, so all of it is named, and any run of zeros in it, which a failed write leaves. */
#include "stages/parse/perfetto/reader.h"

static void place_in_compressed(PerfettoReader *reader) {
    static const char zeros[32];
    Text bytes = reader->splitter->compressed;
    gint64 start = reader->splitter->compressed_offset;
    gint64 last = start + (gint64)bytes.size - 1;
    const char *blank = text_find(bytes, (Text){zeros, sizeof zeros});
    g_autoptr(GString) place = g_string_new(NULL);
    g_string_printf(place, "offset %" G_GINT64_FORMAT " to", reader->offset);
    if (blank)
        g_string_append_printf(place, " %" G_GINT64_FORMAT ", with a run of zeros at offset", last);
    reader->place = store_text(reader->source->store, text_of(place->str));
    reader->place_number = blank ? start + (blank - bytes.at) : last;
    reader->placed_offset = start;
}

void perfetto_count_damage(PerfettoReader *reader, IssueKind kind, const char *problem) {
    const Splitter *splitter = reader->splitter;
    if (kind != ISSUE_CORRUPT || !splitter || !splitter->compressed.size) {
        source_count_damage(reader->source, kind, problem, "offset", reader->offset);
        return;
    }
    if (reader->placed_offset != splitter->compressed_offset)
        place_in_compressed(reader);
    source_count_damage(reader->source, kind, problem, reader->place, reader->place_number);
}
