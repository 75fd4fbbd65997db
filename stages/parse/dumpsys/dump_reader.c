#include "stages/parse/dumpsys/dump_reader.h"

#include "stages/parse/dumpsys/fields.h"
#include "stages/parse/input/loose_csv.h"

const DumpKind *const dump_kinds[KINDS] = {
    [GFXINFO] = &gfxinfo_dump,
    [LATENCY] = &latency_dump,
    [MEMINFO] = &meminfo_dump,
    [CPUINFO] = &cpuinfo_dump,
    [BATTERY] = &battery_dump,
    [THERMAL] = &thermal_dump,
    [TIME_IN_STATE] = &time_in_state_dump,
    [TIMESTATS] = &timestats_dump,
};

gboolean dump_next_line(Input *input, Line *line, Text *text) {
    while (input_line(input, line)) {
        *text = text_strip(line->text, CSV_PADDING);
        if (text->size)
            return TRUE;
    }
    return FALSE;
}

Text dump_service_heading(Text line) {
    if (!text_take_key(&line, TEXT("DUMP OF SERVICE ")) || !text_drop_suffix(&line, TEXT(":")))
        return TEXT("");
    return text_take_last(&line, ' ');
}

static void reader_free(gpointer data) {
    DumpReader *reader = data;
    for (int kind = 0; kind < KINDS; kind++) {
        if (dump_kinds[kind]->clear_state)
            dump_kinds[kind]->clear_state(reader->states[kind]);
        g_free(reader->states[kind]);
    }
    dump_log_clear(&reader->log);
    g_free(reader);
}

static DumpReader *reader_of(Source *source) {
    DumpReader *reader = g_datalist_get_data(&source->parser_state, "dumpsys");
    if (reader)
        return reader;
    reader = g_new0(DumpReader, 1);
    dump_log_init(&reader->log, source);
    for (int kind = 0; kind < KINDS; kind++)
        reader->states[kind] = g_malloc0(dump_kinds[kind]->state_size);
    g_datalist_set_data_full(&source->parser_state, "dumpsys", reader, reader_free);
    return reader;
}

DumpReader *dump_reader_begin_file(Source *source) {
    DumpReader *reader = reader_of(source);
    reader->current = NO_DUMP;
    for (int kind = 0; kind < KINDS; kind++)
        reader->opened[kind] = reader->had_data[kind] = FALSE;
    dump_log_stamp(&reader->log, (Stamp){0});
    g_clear_pointer(&reader->log.subject, g_free);
    g_string_truncate(reader->log.caption, 0);
    return reader;
}

void dump_reader_switch(DumpReader *reader, int kind) {
    if (reader->current != NO_DUMP && dump_kinds[reader->current]->end)
        dump_kinds[reader->current]->end(&reader->log, reader->states[reader->current]);
    reader->current = kind;
    if (kind == NO_DUMP)
        return;
    reader->opened[kind] = TRUE;
    dump_log_open_dump(&reader->log);
}

void dump_reader_read(DumpReader *reader, Text line) {
    int kind = reader->current;
    if (kind != NO_DUMP)
        reader->had_data[kind] |= dump_kinds[kind]->read(&reader->log, reader->states[kind], line);
}

gboolean dump_reader_report_empty(const DumpReader *reader, const char *error) {
    gboolean told = FALSE;
    for (int kind = 0; kind < KINDS; kind++) {
        if (!reader->opened[kind] || reader->had_data[kind])
            continue;
        source_add_issue(reader->log.source, ISSUE_EMPTY, "%s%s%.200s", dump_kinds[kind]->why_empty,
                         error ? "; the device said: " : "", error ? error : "");
        told = TRUE;
    }
    return told;
}

gboolean dump_reader_opened_any(const DumpReader *reader) {
    gboolean opened = FALSE;
    for (int kind = 0; kind < KINDS; kind++)
        opened |= reader->opened[kind];
    return opened;
}

void dump_reader_finish(Source *source) {
    DumpReader *reader = reader_of(source);
    for (int kind = 0; kind < KINDS; kind++)
        if (dump_kinds[kind]->finish)
            dump_kinds[kind]->finish(&reader->log, reader->states[kind]);
    dump_log_settle(&reader->log);
}
