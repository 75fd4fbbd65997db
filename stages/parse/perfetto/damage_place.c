/* Where in the file to look for damage. Compressed data can unpack wrongly for long before that
 * shows, so all of it is named, and any run of zeros in it, which a failed write leaves. */
#include "stages/parse/perfetto/reader.h"

static void place_in_compressed(PerfettoReader *reader) {
    gint64 last = reader->compressed.last_offset;
    gint64 zeros = reader->compressed.zeros_offset;
    g_autoptr(GString) place = g_string_new(NULL);
    g_string_printf(place, "offset %" G_GINT64_FORMAT " to", reader->offset);
    if (zeros)
        g_string_append_printf(place, " %" G_GINT64_FORMAT ", with a run of zeros at offset", last);
    reader->place = store_text(reader->source->store, text_of(place->str));
    reader->place_number = zeros ? zeros : last;
    reader->placed_offset = last;
}

void perfetto_count_damage(PerfettoReader *reader, IssueKind kind, const char *problem) {
    if (kind != ISSUE_CORRUPT || !reader->compressed.last_offset) {
        source_count_damage(reader->source, kind, problem, "offset", reader->offset);
        return;
    }
    if (reader->placed_offset != reader->compressed.last_offset)
        place_in_compressed(reader);
    source_count_damage(reader->source, kind, problem, reader->place, reader->place_number);
}
