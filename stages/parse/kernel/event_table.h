/* The one table of the kernel events that the model has a place for. A row gives an event's name,
 * its fields and its handler, and serves Perfetto, ftrace text and trace.dat alike. Any other event
 * is counted, and listed as unread.
 *
 * Rows stand beside their handlers, in the *_events.c file of their subject. */
#pragma once

#include "stages/parse/kernel/kernel_trace.h"

enum { KERNEL_MAX_FIELDS = 6 };

typedef enum {
    FIELD_INT = 1, /* in text, decimal or after 0x */
    FIELD_INT32,   /* the same, where Perfetto's upper 32 bits do not count */
    FIELD_HEX,     /* in text, hexadecimal with or without 0x */
    FIELD_TEXT,    /* in text, it runs up to the key of the row's next field */
    FIELD_SYMBOL,  /* a kernel function, which Perfetto interns; it is given as text */
} KernelFieldType;

typedef struct {
    KernelFieldType type;
    guint8 number; /* in the event's Perfetto message, below 16; 0 when that lacks it */
    Text key;      /* in text, with its '=' */
    Text alias;    /* another key, as of a vendor or of `trace-cmd report -R` */
    gboolean optional;
} KernelField;

#define FIELD_KEY(key)                                                                             \
    { key "=", sizeof(key) }
#define NEEDED(type, number, key)                                                                  \
    { FIELD_##type, number, FIELD_KEY(key), {0}, FALSE }
#define NEEDED_AS(type, number, key, alias)                                                        \
    { FIELD_##type, number, FIELD_KEY(key), FIELD_KEY(alias), FALSE }
#define OPTIONAL(type, number, key)                                                                \
    { FIELD_##type, number, FIELD_KEY(key), {0}, TRUE }

/* 0 and empty when the field is absent. */
typedef struct {
    gint64 number;
    Text text;
} KernelValue;

typedef struct {
    KernelTrace *trace;
    int cpu; /* that logged it */
    gint64 ts_ns;
    gint64 tid; /* that logged it */
    Text task;  /* its name, where the format gives one */
    CpuContext context;
    gboolean may_be_cut; /* its last value may have lost digits */
    KernelValue *values; /* one for each of the row's fields, in their order */
} KernelEvent;

typedef struct {
    const char *name;
    /* Has every needed field. FALSE refuses a value that cannot be right, and counts as damage. */
    gboolean (*handle)(const KernelEvent *event);
    KernelField fields[KERNEL_MAX_FIELDS + 1]; /* in the order that the kernel prints them */
} KernelEventType;

/* The table's parts. Each ends with {0}. */
extern const KernelEventType kernel_sched_events[];
extern const KernelEventType kernel_task_events[];
extern const KernelEventType kernel_power_events[];
extern const KernelEventType kernel_marker_events[];
extern const KernelEventType kernel_binder_events[];
extern const KernelEventType kernel_memory_events[];
/* All of them. Ends with NULL. */
extern const KernelEventType *const kernel_event_table[];

/* NULL for an event that has no row. */
const KernelEventType *kernel_event_type(Text name);

static inline void kernel_event_clear_values(KernelEvent *event, const KernelEventType *type) {
    for (int i = 0; type->fields[i].type; i++)
        event->values[i] = (KernelValue){0, TEXT("")};
}

/* The fields of the rows that text does not print as KEY=VALUE, or that it has a fast path for. */
enum { SWITCH_COMM, SWITCH_PID, SWITCH_STATE, SWITCH_TO_COMM, SWITCH_TO_PID, SWITCH_TO_PRIO };
enum { SUBJECT_COMM, SUBJECT_PID };
enum { CPU_STATE_VALUE, CPU_STATE_CPU };
enum { SUSPEND_ACTION, SUSPEND_VALUE, SUSPEND_BEGINS };
enum { CLOCK_NAME, CLOCK_RATE };
enum { PRINT_TEXT };
