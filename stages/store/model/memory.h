/* What a trace says of memory: each process's sizes, the system's, and low-memory kills. Parsers
 * report in any order. When the input closes, reports are tied to processes and only changes kept.
 */
#pragma once

#include "stages/store/model/event_type.h"

/* Sizes are KiB. */
typedef enum {
    MEMORY_RSS,
    MEMORY_ANON,
    MEMORY_FILE,
    MEMORY_SHARED,
    MEMORY_SWAP,
    MEMORY_PSS,
    MEMORY_SWAP_PSS,
    MEMORY_GPU,
    MEMORY_OOM_SCORE,
    MEMORY_KINDS,
} MemoryKind;

enum { MEMORY_UNKNOWN = G_MININT32 };

typedef enum {
    MEMORY_POLLED,
    MEMORY_LOGGED,         /* on a change, and of the task's process */
    MEMORY_LOGGED_FOR_MAP, /* the same, of the address space `detail`, which is not the task's */
} MemoryOrigin;

typedef struct {
    gint64 ts_ns;
    const Task *task; /* NULL for the GPU memory of the whole system */
    gint32 value;
    guint32 detail; /* the id of the address space or of the GPU; can be 0 */
    MemoryKind kind;
    MemoryOrigin origin;
} MemoryReport;

/* A process's values from this time on. */
typedef struct {
    gint64 ts_ns;
    guint32 owner; /* index into Memory.owners */
    gint32 values[MEMORY_KINDS];
} MemoryState;

typedef struct {
    ProcessId process; /* PROCESS_NONE: the whole system */
    Interval alive;    /* open towards a birth or an end that the trace lacks */
    gint64 first_ns[MEMORY_KINDS];
    gint32 first_values[MEMORY_KINDS];
    gboolean logged; /* events give its sizes, and not polls alone */
} MemoryOwner;

typedef struct {
    gint64 ts_ns;
    const Task *victim;
    const char *killer; /* a literal */
    const char *reason; /* a literal, or NULL */
    gint32 oom_score;   /* or MEMORY_UNKNOWN */
    gint32 rss_kib;     /* the same; set when the input closes */
} MemoryKill;

struct Memory {
    Interval extent;
    Spool reports;             /* MemoryReport; emptied when the input closes */
    GArray *polls_ns;          /* gint64: when the processes were polled */
    gboolean polls_are_sparse; /* they leave out what has not changed */
    Interval meminfo_time;     /* from the first poll of the system to the last */
    GArray *kills;             /* MemoryKill; once the input is closed, in order and one a victim */

    Spool states;     /* MemoryState, in time order */
    GArray *owners;   /* MemoryOwner */
    gint64 ownerless; /* reports of no known process */
};

/* A line of /proc/meminfo that differs from the poll before. */
typedef struct {
    gint64 ts_ns;
    const char *name;
    gint64 kib;
} MeminfoChange;
DECLARE_EVENT_TYPE(meminfo, MeminfoChange, EVENT_FIELD(MeminfoChange, ts_ns, "ts"),
                   EVENT_FIELD(MeminfoChange, name, "name"),
                   EVENT_FIELD(MeminfoChange, kib, "kib"));

/* For how long some, or all, runnable tasks have waited for memory since boot. */
typedef struct {
    gint64 ts_ns;
    double some_ns;
    double full_ns;
} MemoryStall;
DECLARE_EVENT_TYPE(memory_stall, MemoryStall, EVENT_FIELD(MemoryStall, ts_ns, "ts"),
                   EVENT_FIELD(MemoryStall, some_ns, "some_ns"),
                   EVENT_FIELD(MemoryStall, full_ns, "full_ns"));

/* Finds or adds it. */
Memory *source_memory(Source *source);
/* The task of a number that is known to be a process's. */
const Task *memory_process_task(Source *source, gint64 ts_ns, gint64 pid);
void memory_add_report(Source *source, MemoryReport report);
void memory_add_kill(Source *source, MemoryKill kill);
/* For the two event types above. */
void memory_add_event(Source *source, const EventType *type, const void *record);

/* For intake.c. */
void memory_free(Memory *memory);
