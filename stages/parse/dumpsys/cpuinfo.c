/* dumpsys cpuinfo: each process's CPU use over a stretch that ended before the dump. Android
 * starts a new stretch only now and then, so polls repeat one. */
#include "stages/parse/dumpsys/fields.h"
#include "stages/parse/dumpsys/log.h"
#include "stages/store/model/device_reports.h"

#define HEADING TEXT("CPU usage from")

typedef struct {
    GArray *shares; /* CpuShare, with names of its own; NULL outside a report */
    gint64 dur_ns;
    char *stretch;    /* what tells it from others */
    GHashTable *seen; /* a set of those */
} Cpuinfo;

static gboolean opens(Text line) {
    return text_has_key(line, HEADING);
}

static void share_clear(gpointer share) {
    g_free((char *)((CpuShare *)share)->process);
}

static void forget_report(Cpuinfo *info) {
    g_clear_pointer(&info->shares, g_array_unref);
    g_clear_pointer(&info->stretch, g_free);
}

static void end(DumpLog *log, gpointer state) {
    Cpuinfo *info = state;
    if (info->shares)
        source_count_damage(log->source, ISSUE_TRUNCATED, "cpuinfo dumps with no TOTAL, left out",
                            "line", log->line.number);
    forget_report(info);
}

/* "20187ms to 1422ms ago (2026-07-17 09:02:45.289 to ...)"; old versions lack the dates. */
static void begin_report(Cpuinfo *info, Text rest) {
    gint64 from_ms = 0;
    gint64 to_ms = 0;
    if (!text_take_int(&rest, &from_ms) || !text_take_key(&rest, TEXT("ms to")) ||
        !text_take_int(&rest, &to_ms) || MAX(ABS(from_ms), ABS(to_ms)) > G_MAXUINT32 ||
        from_ms == to_ms)
        return;
    info->dur_ns = ABS(from_ms - to_ms) * NS_PER_MS;
    text_take_until(&rest, '(');
    g_autofree char *dates = text_to_utf8(text_take_until(&rest, ')'));
    info->stretch = g_strdup_printf("%" G_GINT64_FORMAT " %s", info->dur_ns, dates);
    info->shares = g_array_new(FALSE, FALSE, sizeof(CpuShare));
    g_array_set_clear_func(info->shares, share_clear);
}

static gboolean take_percent(Text *text, double *percent) {
    return written_number_read(text_trim(text_take_until(text, '%')), DECIMAL_EITHER, percent) &&
           *percent >= 0;
}

/* "50% 18078/name: 35% user + 15% kernel ...", where the name can hold colons and slashes. */
static gboolean read_share(Text line, CpuShare *share, Text *label) {
    const char *user = text_find(line, TEXT("% user"));
    const char *colon = user ? text_find_last(text_between(line.at, user), ':') : NULL;
    if (!colon)
        return FALSE;
    *label = text_between(line.at, colon);
    Text figures = text_between(colon + 1, text_end(line));
    return take_percent(label, &share->total) && take_percent(&figures, &share->user) &&
           text_take(&figures, TEXT(" user +")) && take_percent(&figures, &share->kernel);
}

static void keep_report(DumpLog *log, Cpuinfo *info) {
    if (!info->seen)
        info->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (g_hash_table_add(info->seen, g_steal_pointer(&info->stretch)))
        for (guint i = 0; i < info->shares->len; i++)
            source_add_cpu_share(log->source, (int)g_hash_table_size(info->seen), info->dur_ns,
                                 &g_array_index(info->shares, CpuShare, i));
    forget_report(info);
}

static gboolean read_line(DumpLog *log, gpointer state, Text line) {
    Cpuinfo *info = state;
    if (text_take_key(&line, HEADING)) {
        end(log, info);
        begin_report(info, line);
        return FALSE;
    }
    CpuShare share = {0};
    Text label;
    line = text_strip(line, "+-");
    if (!info->shares || !line.size || !g_ascii_isdigit(*line.at))
        return FALSE;
    if (!read_share(line, &share, &label)) {
        dump_log_damage(log, "processes whose CPU use could not be read");
        return FALSE;
    }
    gboolean total = text_equal_any_case(text_trim(label), TEXT("TOTAL"));
    text_take_until(&label, '/');
    share.process = total ? NULL : text_to_utf8(label);
    g_array_append_val(info->shares, share);
    if (total)
        keep_report(log, info);
    return total;
}

static void clear(gpointer state) {
    g_clear_pointer(&((Cpuinfo *)state)->seen, g_hash_table_unref);
}

const DumpKind cpuinfo_dump = {
    .opens = opens,
    .read = read_line,
    .end = end,
    .state_size = sizeof(Cpuinfo),
    .clear_state = clear,
    .why_empty = "cpuinfo has no TOTAL line: the dump was probably cut short",
};
