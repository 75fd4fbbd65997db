/* dumpsys meminfo, for one process or, as lists of totals, for all. Values are KiB. */
#include "stages/parse/damage.h"
#include "stages/parse/dumpsys/fields.h"
#include "stages/parse/dumpsys/log.h"

#define PROCESS_HEADING TEXT("** MEMINFO in pid")

typedef enum { PART_OTHER, PART_TABLE, PART_SUMMARY, PART_PSS_LIST, PART_RSS_LIST } Part;

typedef struct {
    Part part;
    char *process;
    gboolean has_pss;
    gboolean has_rows; /* an app that fails to dump leaves only the heading */
} Meminfo;

static gboolean opens(Text line) {
    return text_has_key(line, TEXT("Applications Memory Usage")) ||
           text_has_key(line, PROCESS_HEADING);
}

/* Digits, which may be grouped. Not those that the file ends in, as they may be cut. */
static gboolean take_kib(const DumpLog *log, Text *text, double *kib) {
    enum { MOST_CHARACTERS = 18 };
    size_t at = 0;
    *kib = 0;
    for (; at < text->size && (g_ascii_isdigit(text->at[at]) || (at && strchr(",.", text->at[at])));
         at++)
        if (g_ascii_isdigit(text->at[at]))
            *kib = *kib * 10 + (text->at[at] - '0');
    *text = text_after(*text, at);
    gboolean may_be_cut = at && !text->size && log->line.unterminated;
    if (may_be_cut)
        dump_log_damage(log, UNREADABLE_LINES);
    return at && at <= MOST_CHARACTERS && !may_be_cut;
}

static gboolean value_after(const DumpLog *log, Text line, Text key, double *kib) {
    const char *found = text_find(line, key);
    Text rest = found ? text_between(found, text_end(line)) : TEXT("");
    return text_take_key(&rest, key) && take_kib(log, &rest, kib);
}

static void add_part(DumpLog *log, const Meminfo *info, const char *part, double kib) {
    g_autofree char *name = g_strconcat(info->process, "/", part, NULL);
    dump_log_add(log, TRACK_COUNTER, text_of(name), "KiB", kib);
}

static void add_pss(DumpLog *log, Meminfo *info, double kib) {
    if (!info->has_pss)
        dump_log_add(log, TRACK_MEMORY_PSS, text_of(info->process), NULL, kib);
    info->has_pss = TRUE;
}

static void read_summary(DumpLog *log, Meminfo *info, Text line) {
    /* Each has a PSS figure first; Unknown, which is not here, has only an RSS one. */
    static const char *const parts[] = {"Java Heap", "Native Heap",   "Code",  "Stack",
                                        "Graphics",  "Private Other", "System"};
    double kib = 0;
    if (text_starts(line, TEXT("TOTAL"))) {
        if (value_after(log, line, TEXT("TOTAL PSS:"), &kib) ||
            value_after(log, line, TEXT("TOTAL:"), &kib))
            add_pss(log, info, kib);
        if (value_after(log, line, TEXT("TOTAL RSS:"), &kib))
            dump_log_add(log, TRACK_MEMORY_RSS, text_of(info->process), NULL, kib);
        if (value_after(log, line, TEXT("TOTAL SWAP PSS:"), &kib))
            add_part(log, info, "Swap PSS", kib);
        info->part = PART_OTHER;
        return;
    }
    Text label = text_take_until(&line, ':');
    text_skip_blanks(&line);
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        if (text_equal_any_case(label, text_of(parts[i])) && take_kib(log, &line, &kib))
            add_part(log, info, parts[i], kib);
}

/* "123,456K: name (pid 7 / activities)", or "123456 kB: name (pid 7)". */
static gboolean read_listed(DumpLog *log, Meminfo *info, Text line) {
    double kib = 0;
    const char *pid = text_find(line, TEXT(" (pid "));
    Text rest = pid ? text_between(line.at, pid) : TEXT("");
    if (!take_kib(log, &rest, &kib)) {
        if (g_ascii_isdigit(*line.at))
            dump_log_damage(log, "processes whose memory could not be read");
        else
            info->part = PART_OTHER;
        return FALSE;
    }
    text_take_until(&rest, ':');
    dump_log_add(log, info->part == PART_PSS_LIST ? TRACK_MEMORY_PSS : TRACK_MEMORY_RSS,
                 text_trim(rest), NULL, kib);
    return TRUE;
}

static void end(DumpLog *log, gpointer state) {
    Meminfo *info = state;
    if (info->part == PART_SUMMARY ||
        (info->part == PART_TABLE && !info->has_pss && info->has_rows))
        source_count_damage(log->source, ISSUE_TRUNCATED, "dumps that end before their TOTAL",
                            "line", log->line.number);
    g_free(info->process);
    *info = (Meminfo){0};
}

static gboolean read_heading(DumpLog *log, Meminfo *info, Text line) {
    gint64 pid = 0;
    Text name;
    if (opens(line)) {
        end(log, info);
        if (text_take_key(&line, PROCESS_HEADING) && heading_read_process(line, &pid, &name))
            *info = (Meminfo){PART_TABLE, text_to_utf8(name)};
    } else if (info->process && text_has_key(line, TEXT("App Summary"))) {
        info->part = PART_SUMMARY;
    } else if (text_has_key(line, TEXT("Total PSS by process"))) {
        info->part = PART_PSS_LIST;
    } else if (text_has_key(line, TEXT("Total RSS by process"))) {
        info->part = PART_RSS_LIST;
    } else {
        return dump_log_uptime(log, line);
    }
    return TRUE;
}

static gboolean read_line(DumpLog *log, gpointer state, Text line) {
    Meminfo *info = state;
    double kib = 0;
    if (read_heading(log, info, line))
        return FALSE;
    info->has_rows = TRUE;
    if (info->part == PART_PSS_LIST || info->part == PART_RSS_LIST)
        return read_listed(log, info, line);
    if (info->part == PART_SUMMARY)
        read_summary(log, info, line);
    else if (info->part == PART_TABLE && text_take_key(&line, TEXT("TOTAL")) &&
             take_kib(log, &line, &kib))
        add_pss(log, info, kib);
    return info->has_pss;
}

const DumpKind meminfo_dump = {
    .opens = opens,
    .read = read_line,
    .end = end,
    .state_size = sizeof(Meminfo),
    .why_empty = "meminfo has no totals: the process was not running, or the dump was cut short",
};
