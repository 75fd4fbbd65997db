/* Unreal's own trace file: its header, and the order in which its streams are read. */
#include "stages/parse/input/bytes.h"
#include "stages/parse/unreal/utrace/packets.h"
#include "stages/parse/unreal/utrace/trace.h"

enum { OLDEST_PROTOCOL = 5, NEWEST_PROTOCOL = 7, OLDEST_TRANSPORT = 3, NEWEST_TRANSPORT = 4 };
enum { MAX_HEADER_BYTES = 8 + G_MAXUINT16 };

typedef struct {
    guint64 transport;
    guint64 protocol;
    gboolean big_endian;
} Header;

static gboolean take_header(Text *start, Header *header) {
    *header = (Header){0};
    header->big_endian = text_starts(*start, TEXT("TRC2")) || text_starts(*start, TEXT("TRCE"));
    gboolean has_metadata = text_take(start, TEXT("2CRT")) || text_take(start, TEXT("TRC2"));
    if (!has_metadata && !text_take(start, TEXT("ECRT")) && !text_take(start, TEXT("TRCE")))
        return FALSE;
    guint64 size = 0;
    Text metadata;
    return (!has_metadata ||
            (bytes_take_number(start, 2, &size) &&
             bytes_take(start, header->big_endian ? GUINT16_SWAP_LE_BE(size) : size, &metadata))) &&
           bytes_take_number(start, 1, &header->transport) &&
           bytes_take_number(start, 1, &header->protocol);
}

/* Text can start with those letters, but goes on with none of these numbers. */
static Probe probe(Text start) {
    Header header;
    return take_header(&start, &header) && header.transport < '\t' ? PROBE_CERTAIN : PROBE_NO;
}

static gboolean read_header(Input *input, Header *header, GError **error) {
    Text start = input_peek(input, MAX_HEADER_BYTES);
    Text rest = start;
    if (!take_header(&rest, header))
        return FAIL(error, ERROR_NOT_MINE, "no trace header at offset 0");
    if (header->big_endian)
        return FAIL(error, ERROR_UNSUPPORTED, "the trace is big-endian, which is not read");
    if (header->protocol < OLDEST_PROTOCOL || header->protocol > NEWEST_PROTOCOL ||
        header->transport < OLDEST_TRANSPORT || header->transport > NEWEST_TRANSPORT)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "the trace has protocol %d and transport %d; only protocols 5 to 7 (Unreal 5) "
                    "are read. Export its timing events from Unreal Insights instead",
                    (int)header->protocol, (int)header->transport);
    return input_skip(input, start.size - rest.size);
}

static void read_streams(Trace *trace, const Packets *packets, Pass pass) {
    trace->pass = pass;
    for (int stream = STREAM_TYPES; stream < STREAM_SYNC; stream++) {
        g_autoptr(Input) input = packets_open_stream(packets, stream);
        if (input)
            trace_read_stream(trace, input, stream);
    }
}

static void check_times(const Trace *trace) {
    gboolean has_cpu = interval_exists(trace->cpu_time);
    gboolean has_gpu = interval_exists(trace->gpu_time);
    if (!has_cpu && !has_gpu)
        source_add_issue(trace->source, ISSUE_EMPTY,
                         "it holds no timer, frame or counter; record with -trace=cpu,gpu,frame");
    else if (has_cpu && has_gpu &&
             !interval_exists(interval_overlap(trace->cpu_time, trace->gpu_time)))
        source_add_issue(trace->source, ISSUE_UNALIGNED_CLOCK,
                         "the GPU's times lie outside the CPU's, so a trim cannot place them");
}

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      GError **error) {
    Header header;
    if (!read_header(input, &header, error))
        return FALSE;
    g_autoptr(Packets) packets = packets_read(input, source, error);
    if (!packets)
        return FALSE;
    source->clock = SOURCE_CLOCK_OWN;
    g_autoptr(Trace) trace = trace_new(source, (int)header.protocol);
    read_streams(trace, packets, PASS_DEFINITIONS);
    if (!trace->cycles_per_s)
        return scratch_check(source->store->scratch, error) &&
               FAIL(error, ERROR_CORRUPT,
                    "the trace does not give its clock's frequency; its start is damaged or cut");
    read_streams(trace, packets, PASS_METADATA);
    read_streams(trace, packets, PASS_TIMES);
    for (int kind = 0; kind < LOOP_KINDS; kind++)
        frame_loop_finish(&trace->loops[kind], source);
    check_times(trace);
    return TRUE;
}

const Format utrace_format = {
    .name = "utrace",
    .description = "Unreal's .utrace, protocols 5 to 7 (experimental)",
    .probe = probe,
    .parse = parse,
};
