/* Perfetto's protobuf trace: a stream of length-prefixed packets, some holding more, compressed. */
#include "stages/parse/input/layers.h"
#include "stages/parse/perfetto/packet_batches.h"
#include "stages/parse/perfetto/packets.h"

static PerfettoReader *reader_new(Source *source) {
    PerfettoReader *reader = g_new0(PerfettoReader, 1);
    reader->source = source;
    reader->kernel = kernel_trace_new(source);
    reader->frames = frame_timeline_new();
    reader->tracing_started_ns = -TIME_LIMIT_NS;
    perfetto_open_packets(reader, packet_handlers);
    return reader;
}

static void reader_close(PerfettoReader *reader) {
    Source *source = reader->source;
    if (source->clock == SOURCE_CLOCK_BOOT)
        source->complete_from_ns = MAX(source->complete_from_ns, reader->tracing_started_ns);
    kernel_trace_close(reader->kernel);
    g_free(reader);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfettoReader, reader_close)

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    g_autoptr(PerfettoReader) reader = reader_new(source);
    g_auto(Splitter) splitter = {input};
    Split end = perfetto_read_packets(reader, &splitter);
    if (end != SPLIT_WHOLE || input_failure(input))
        perfetto_lose_all_cpus(reader);
    perfetto_close_packets(reader);
    if (!check_expansion(reader->offset, splitter.unpacked_bytes, error))
        return FALSE;
    if (end == SPLIT_WHOLE)
        return TRUE;

    g_autofree char *problem =
        end == SPLIT_CUT
            ? g_strdup_printf("the trace ends inside the packet at offset %" G_GINT64_FORMAT,
                              reader->offset)
            : g_strdup_printf("no packet of at most %d MiB starts at offset %" G_GINT64_FORMAT
                              ", so the rest of the trace cannot be read",
                              MAX_PACKET_MIB, reader->offset);
    if (!source->events->len && !source->tracks->len && !interval_exists(source->extent))
        return FAIL(error, end == SPLIT_CUT ? ERROR_CUT_SHORT : ERROR_CORRUPT, "%s", problem);
    source_add_issue(source, end == SPLIT_CUT ? ISSUE_TRUNCATED : ISSUE_CORRUPT, "%s", problem);
    return TRUE;
}

const Format perfetto_format = {
    .name = "perfetto",
    .description = "Perfetto protobuf trace",
    .probe = splitter_probe,
    .parse = parse,
};
