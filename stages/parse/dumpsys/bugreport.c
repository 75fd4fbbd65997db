/* The text of an Android bugreport: sections between lines of dashes, and in some of them the dumps
 * of each service. Logs quote all manner of things, so only a service's own section is read. */
#include "stages/parse/dumpsys/dump_reader.h"
#include "stages/parse/dumpsys/fields.h"
#include "stages/parse/input/banner.h"
#include "stages/store/model/unread.h"

typedef struct {
    DumpReader *dumps;
    int expected;        /* the kind that this section can hold, or NO_DUMP */
    char *unread;        /* its name, until something of it is read */
    gboolean is_service; /* and not one of the bugreport's own sections */
    gboolean in_framestats;
    gboolean in_header;
} Bugreport;

static Probe probe(Text start) {
    g_autoptr(Input) input = input_from_memory(start.at, start.size);
    gboolean follows_rule = FALSE;
    Line line;
    Text text;
    for (int lines = 0;
         lines <= MAX_BANNER_LINES && dump_next_line(input, &line, &text) && !is_code_fence(text);
         lines++) {
        if (follows_rule && text_has_key(text, TEXT("== dumpstate:")))
            return PROBE_CERTAIN;
        follows_rule = text_starts(text, TEXT("========"));
    }
    return PROBE_NO;
}

static int kind_of_service(Text name) {
    static const char *const services[KINDS] = {
        [GFXINFO] = "gfxinfo", [MEMINFO] = "meminfo",        [CPUINFO] = "cpuinfo",
        [BATTERY] = "battery", [THERMAL] = "thermalservice", [TIMESTATS] = "SurfaceFlinger"};
    int kind = 0;
    while (kind < KINDS && !(services[kind] && text_equal_any_case(name, text_of(services[kind]))))
        kind++;
    return kind;
}

static void end_section(Bugreport *report) {
    dump_reader_switch(report->dumps, NO_DUMP);
    if (report->unread)
        source_count_unread_of(report->dumps->log.source,
                               report->is_service ? "dumpsys" : "bugreport",
                               text_of(report->unread), 1);
    g_clear_pointer(&report->unread, g_free);
    report->expected = NO_DUMP;
    report->in_framestats = report->in_header = FALSE;
}

static void begin_section(Bugreport *report, Text name, gboolean is_service) {
    enum { LONGEST_NAME = 80 };
    end_section(report);
    report->is_service = is_service;
    report->expected = is_service ? kind_of_service(name) : NO_DUMP;
    report->unread = text_to_utf8((Text){name.at, MIN(name.size, LONGEST_NAME)});
}

/* "------ NAME (COMMAND) ------" opens a section, and a line with its duration ends a section or a
 * service. Before Android 9, "DUMPSYS MEMINFO" and "DUMPSYS CPUINFO" were sections of their own. */
static gboolean read_heading(Bugreport *report, Text line) {
    Text service = dump_service_heading(line);
    if (service.size) {
        begin_section(report, service, TRUE);
    } else if (text_starts(line, TEXT("------")) &&
               text_find(line, TEXT(" was the duration of "))) {
        end_section(report);
    } else if (text_take(&line, TEXT("------ ")) && text_drop_suffix(&line, TEXT(" ------"))) {
        Text name = text_trim(text_take_until(&line, '('));
        if (!text_take(&name, TEXT("DUMPSYS")))
            begin_section(report, name, FALSE);
        else if (kind_of_service(text_trim(name)) != NO_DUMP)
            begin_section(report, text_trim(name), TRUE);
        else
            end_section(report);
    } else {
        return FALSE;
    }
    return TRUE;
}

static void read_in_service(Bugreport *report, Text line) {
    DumpReader *dumps = report->dumps;
    if (text_starts(line, TEXT("*** SERVICE '"))) {
        source_count_damage(dumps->log.source, ISSUE_DATA_LOSS, "services whose dump timed out",
                            "line", dumps->log.line.number);
        end_section(report);
        return;
    }
    /* These are the last frames of each window, however long ago. The totals above them are read.
     */
    if (text_equal(line, TEXT("---PROFILEDATA---"))) {
        report->in_framestats = !report->in_framestats;
        if (report->in_framestats)
            source_count_unread(dumps->log.source, TEXT("dumpsys.gfxinfo framestats"), 1);
        return;
    }
    if (dumps->current == NO_DUMP && dump_kinds[report->expected]->opens(line)) {
        dump_reader_switch(dumps, report->expected);
        g_clear_pointer(&report->unread, g_free);
    }
    if (!report->in_framestats)
        dump_reader_read(dumps, line);
}

static gboolean parse(Input *input, Source *source, G_GNUC_UNUSED const ParseOptions *options,
                      G_GNUC_UNUSED GError **error) {
    Bugreport report = {dump_reader_begin_file(source), NO_DUMP, .in_header = TRUE};
    DumpLog *log = &report.dumps->log;
    log->is_one_moment = TRUE;
    for (Text line; dump_next_line(input, &log->line, &line);) {
        if (read_heading(&report, line))
            continue;
        if (report.expected != NO_DUMP)
            read_in_service(&report, line);
        else if (report.in_header && text_take_key(&line, TEXT("Build fingerprint:")))
            source_set_info(source, "Android build", text_strip(line, " '"));
    }
    if (report.dumps->current != NO_DUMP)
        source_add_issue(source, ISSUE_TRUNCATED,
                         "the bugreport ends inside a service's dump, at line %" G_GINT64_FORMAT,
                         log->line.number);
    end_section(&report);
    dump_reader_report_empty(report.dumps, NULL);
    if (!dump_reader_opened_any(report.dumps))
        source_add_issue(source, ISSUE_EMPTY,
                         "the bugreport has no dump of gfxinfo, meminfo, cpuinfo, battery or "
                         "thermalservice");
    return TRUE;
}

const Format bugreport_format = {
    .name = "bugreport",
    .description = "Android bugreport: its gfxinfo, meminfo, cpuinfo, battery and thermalservice",
    .probe = probe,
    .parse = parse,
    .finish = dump_reader_finish,
};
