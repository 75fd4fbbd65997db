/* perf.data, as simpleperf, hiperf and Linux perf write it. Its symbols follow its records, so it
 * is read from a copy in the scratch file. */
#include "stages/parse/samples/perf_data/recording.h"

static void attr_clear(gpointer attr) {
    g_free(((Attr *)attr)->name);
}

static void recording_clear(PerfFile *recording) {
    g_array_unref(recording->attrs);
    g_hash_table_unref(recording->attr_of);
    symbols_free(recording->symbols);
    maps_free(recording->maps);
    g_clear_pointer(&recording->shared_stacks, hiperf_stacks_free);
    g_array_unref(recording->chain);
    g_clear_error(&recording->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PerfFile, recording_clear)

static const char *advice_on_symbols(const PerfFile *recording) {
    if (recording->from_simpleperf)
        return "set `symbols:`, record without --no-dump-symbols, or give the output of "
               "`report_sample.py --symfs`";
    return recording->from_hiperf
               ? "set `symbols:`"
               : "set `symbols:`, or give the output of `perf script`, run where it was recorded";
}

static void report_missing_detail(const PerfFile *recording) {
    if (recording->profile->has_no_symbols && !recording->data_is_cut)
        recording->profile->no_symbols_advice = advice_on_symbols(recording);
    if (recording->has_raw_stacks)
        source_add_issue(recording->source, ISSUE_UNSUPPORTED,
                         "the stacks were not unwound, so callers are missing: record without "
                         "--no-unwind, or give the output of `perf script`");
}

static gboolean parse(Input *input, Source *source, const ParseOptions *options, GError **error) {
    g_auto(PerfFile) recording = {
        .source = source,
        .profile = profiling_start(source),
        .file = file_copy_make(input, source->store->scratch),
        .attrs = g_array_new(FALSE, FALSE, sizeof(Attr)),
        .attr_of = g_hash_table_new(NULL, NULL),
        .keeps_art_frames = options->art_frames,
        .symbols = symbols_new(source->store->names),
        .maps = maps_new(),
        .chain = call_chain_new(),
    };
    g_array_set_clear_func(recording.attrs, attr_clear);
    if (!scratch_check(recording.file.scratch, error) ||
        !recording_read_sections(&recording, error))
        return FALSE;
    recording_read_records(&recording);
    if (recording.failure) {
        g_propagate_error(error, g_steal_pointer(&recording.failure));
        return FALSE;
    }
    if (recording.data_is_cut && recording.data_size && !profile_sample_count(recording.profile))
        return FAIL(error, ERROR_CUT_SHORT,
                    "the recording breaks off at offset %" G_GUINT64_FORMAT ", before any sample",
                    recording.file.size);
    recording.profile->has_no_symbols = symbols_are_empty(recording.symbols);
    report_missing_detail(&recording);
    return profiling_finish(recording.profile,
                            MAX(recording.lost_in_records, recording.lost_in_summary), error);
}

static Probe probe(Text start) {
    return text_take(&start, TEXT("PERFILE2")) && (start.size < 2 || !start.at[1]) ? PROBE_CERTAIN
                                                                                   : PROBE_NO;
}

const Format perf_data_format = {
    .name = "perf_data",
    .description = "perf.data from simpleperf or hiperf, with its symbols, or from Linux perf",
    .probe = probe,
    .parse = parse,
};
