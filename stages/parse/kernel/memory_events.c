#include "stages/parse/kernel/memory_events.h"

#include "stages/parse/input/scan.h"
#include "stages/parse/kernel/event_table.h"
#include "stages/store/model/memory.h"

static gint32 to_kib(gint64 bytes) {
    return (gint32)MIN(bytes / 1024, G_MAXINT32);
}

static gboolean on_rss_stat(const KernelEvent *event) {
    enum { MAP, IS_OWN, MEMBER, TYPE, BYTES };
    static const struct {
        const char *type;
        MemoryKind kind;
    } members[] = {{"MM_FILEPAGES", MEMORY_FILE},
                   {"MM_ANONPAGES", MEMORY_ANON},
                   {"MM_SWAPENTS", MEMORY_SWAP},
                   {"MM_SHMEMPAGES", MEMORY_SHARED}};
    const KernelValue *values = event->values;
    guint64 member = values[MEMBER].number;
    /* Newer kernels print the member's name. */
    while (values[TYPE].text.size && member < G_N_ELEMENTS(members) &&
           !text_equal(values[TYPE].text, text_of(members[member].type)))
        member++;
    /* Vendors add members, and a count can dip under 0 while the kernel sums it. */
    if (member >= G_N_ELEMENTS(members) || values[BYTES].number < 0)
        return TRUE;
    Source *source = event->trace->source;
    gboolean is_own = values[IS_OWN].number || !values[MAP].number;
    if (!is_own || event->tid > 0)
        memory_add_report(source, (MemoryReport){event->ts_ns,
                                                 is_own ? source_task(source, event->tid) : NULL,
                                                 to_kib(values[BYTES].number),
                                                 (guint32)values[MAP].number, members[member].kind,
                                                 is_own ? MEMORY_LOGGED : MEMORY_LOGGED_FOR_MAP});
    return TRUE;
}

gboolean memory_report_gpu(Source *source, gint64 ts_ns, gint64 gpu, gint64 pid, gint64 bytes) {
    if (pid < 0 || bytes < 0)
        return FALSE;
    memory_add_report(source,
                      (MemoryReport){ts_ns, pid ? memory_process_task(source, ts_ns, pid) : NULL,
                                     to_kib(bytes), (guint32)gpu, MEMORY_GPU, MEMORY_LOGGED});
    return TRUE;
}

static gboolean on_gpu_memory(const KernelEvent *event) {
    enum { GPU, PID, BYTES };
    return memory_report_gpu(event->trace->source, event->ts_ns, event->values[GPU].number,
                             event->values[PID].number, event->values[BYTES].number);
}

static gboolean on_oom_score(const KernelEvent *event) {
    enum { PID, COMM, SCORE };
    Source *source = event->trace->source;
    /* Old recorders got the upper bits of a negative score wrong. */
    gint16 score = (gint16)event->values[SCORE].number;
    if (event->values[PID].number > 0)
        memory_add_report(source, (MemoryReport){event->ts_ns,
                                                 source_task(source, event->values[PID].number),
                                                 score, 0, MEMORY_OOM_SCORE, MEMORY_LOGGED});
    return TRUE;
}

static gboolean add_kernel_kill(const KernelEvent *event, gint64 tid, Text name, const char *killer,
                                const char *reason) {
    if (tid <= 0)
        return FALSE;
    Source *source = event->trace->source;
    task_list_name(source, source_task(source, tid), event->ts_ns, name);
    memory_add_kill(source, (MemoryKill){event->ts_ns, source_task(source, tid), killer, reason,
                                         MEMORY_UNKNOWN});
    return TRUE;
}

static gboolean on_low_memory_kill(const KernelEvent *event) {
    return add_kernel_kill(event, event->values[LOW_MEMORY_KILL_PID].number,
                           event->values[LOW_MEMORY_KILL_COMM].text, "kernel", "low memory");
}

static gboolean on_oom_victim(const KernelEvent *event) {
    return add_kernel_kill(event, event->values[0].number, TEXT(""), "kernel", "out of memory");
}

static const char *lmkd_reason(gint64 code) {
    enum { FIRST_OF_VENDORS = 1000, LAST_OF_VENDORS = 1999 };
    static const char *const reasons[] = {"pressure after a kill",
                                          "device not responding",
                                          "low swap and thrashing",
                                          "low memory and swap",
                                          "low memory and thrashing",
                                          "direct reclaim and thrashing",
                                          "low memory, high swap use",
                                          "low file cache after thrashing",
                                          "low memory",
                                          "direct reclaim stuck"};
    if (code >= FIRST_OF_VENDORS && code <= LAST_OF_VENDORS)
        return "a vendor's reason";
    return (guint64)code < G_N_ELEMENTS(reasons) ? reasons[code] : NULL;
}

static void add_lmkd_kill(Source *source, gint64 ts_ns, gint64 pid, const char *reason,
                          gint32 score) {
    if (pid > 0 && pid <= G_MAXINT32)
        memory_add_kill(source, (MemoryKill){ts_ns, memory_process_task(source, ts_ns, pid), "lmkd",
                                             reason, score});
}

void lmkd_read_name(Source *source, gint64 ts_ns, Text name) {
    gint64 pid = 0;
    gint64 reason = 0;
    gint64 score = 0;
    if (text_take(&name, TEXT("lmk,")) && text_to_int(text_take_until(&name, ','), &pid) &&
        text_to_int(text_take_until(&name, ','), &reason) &&
        text_to_int(text_take_until(&name, ','), &score))
        add_lmkd_kill(source, ts_ns, pid, lmkd_reason(reason), (gint16)score);
}

void lmkd_read_counter(Source *source, gint64 ts_ns, Text name, double value) {
    if (text_equal(name, TEXT("kill_one_process")) && value > 0 && value <= G_MAXINT32)
        add_lmkd_kill(source, ts_ns, (gint64)value, NULL, MEMORY_UNKNOWN);
}

const KernelEventType kernel_memory_events[] = {
    {"rss_stat",
     on_rss_stat,
     {OPTIONAL(INT, 4, "mm_id"), OPTIONAL(INT, 3, "curr"), OPTIONAL(INT32, 1, "member"),
      OPTIONAL(TEXT, 0, "type"), NEEDED(INT, 2, "size")}},
    {"rss_stat_throttled",
     on_rss_stat,
     {OPTIONAL(INT, 3, "mm_id"), OPTIONAL(INT, 1, "curr"), NEEDED(INT32, 2, "member"),
      OPTIONAL(TEXT, 0, "type"), NEEDED(INT, 4, "size")}},
    {"gpu_mem_total",
     on_gpu_memory,
     {OPTIONAL(INT, 1, "gpu_id"), NEEDED(INT32, 2, "pid"), NEEDED(INT, 3, "size")}},
    {"oom_score_adj_update",
     on_oom_score,
     {NEEDED(INT32, 3, "pid"), OPTIONAL(TEXT, 1, "comm"), NEEDED(INT, 2, "oom_score_adj")}},
    {"lowmemory_kill", on_low_memory_kill, {OPTIONAL(TEXT, 1, "comm"), NEEDED(INT32, 2, "pid")}},
    {"mark_victim", on_oom_victim, {NEEDED(INT32, 1, "pid")}},
    {0},
};
