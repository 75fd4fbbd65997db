#include "stages/parse/kernel/event_table.h"

const KernelEventType *const kernel_event_table[] = {kernel_sched_events,
                                                     kernel_task_events,
                                                     kernel_power_events,
                                                     kernel_marker_events,
                                                     kernel_binder_events,
                                                     kernel_memory_events,
                                                     NULL};

const KernelEventType *kernel_event_type(Text name) {
    for (const KernelEventType *const *part = kernel_event_table; *part; part++)
        for (const KernelEventType *type = *part; type->name; type++)
            if (text_equal(name, text_of(type->name)))
                return type;
    return NULL;
}
