/* Switches, wake-ups, and what explains a wait. */
#include "stages/parse/input/scan.h"
#include "stages/parse/kernel/event_table.h"

static EndState end_state_of(KernelTrace *trace, const KernelValue *state) {
    if (!state->text.size)
        return end_state_from_number(trace->source, state->number);
    if (state->text.size > 1 || !g_ascii_isalpha(*state->text.at))
        return end_state_from_letters(trace->source, state->text);
    EndState *known = &trace->letter_states[(guint8)*state->text.at];
    if (G_UNLIKELY(!*known))
        *known = end_state_from_letters(trace->source, state->text);
    return *known;
}

static gboolean on_switch(const KernelEvent *event) {
    const KernelValue *values = event->values;
    KernelTrace *trace = event->trace;
    kernel_task_name(trace, event->ts_ns, values[SWITCH_PID].number, values[SWITCH_COMM].text);
    cpu_timeline_leave(kernel_timeline(trace, event->cpu), event->ts_ns,
                       values[SWITCH_PID].number ? PREVIOUS_BUSY : PREVIOUS_IDLE);
    kernel_switch(trace, event->cpu, event->ts_ns, end_state_of(trace, &values[SWITCH_STATE]),
                  values[SWITCH_TO_PID].number, values[SWITCH_TO_COMM].text,
                  values[SWITCH_TO_PRIO].number);
    return TRUE;
}

static gboolean wake(const KernelEvent *event, WakeupKind kind) {
    KernelTrace *trace = event->trace;
    const Task *task = kernel_task_name(trace, event->ts_ns, event->values[SUBJECT_PID].number,
                                        event->values[SUBJECT_COMM].text);
    if (task)
        cpu_timeline_wake(kernel_timeline(trace, event->cpu), event->ts_ns, kind, task,
                          event->tid ? source_task(trace->source, event->tid)->index
                                     : SWITCH_TO_IDLE,
                          event->context);
    return TRUE;
}

static gboolean on_waking(const KernelEvent *event) {
    return wake(event, WAKEUP_BEGUN);
}

static gboolean on_wakeup(const KernelEvent *event) {
    return wake(event, WAKEUP_DONE);
}

static gboolean on_first_wakeup(const KernelEvent *event) {
    return wake(event, WAKEUP_FIRST);
}

/* Text has FUNCTION+OFFSET/SIZE, or an address where the kernel hides its symbols. */
static Text function_of(Text caller) {
    caller = text_take_word(&caller);
    Text function = text_take_until(&caller, '+');
    Text rest = function;
    guint64 address = 0;
    text_take(&rest, TEXT("0x"));
    return !caller.size && text_take_hex(&rest, &address) && !rest.size ? TEXT("") : function;
}

static gboolean on_blocked_reason(const KernelEvent *event) {
    enum { PID, IO_WAIT, CALLER };
    Source *source = event->trace->source;
    Text function = function_of(event->values[CALLER].text);
    if (event->values[PID].number)
        cpu_timeline_block(
            source, event->cpu,
            (BlockedReason){event->ts_ns, source_task(source, event->values[PID].number)->index,
                            function.size ? names_intern(source->store->names, function)
                                          : NAME_NONE,
                            event->values[IO_WAIT].number != 0});
    return TRUE;
}

static gboolean interrupt(const KernelEvent *event, InterruptKind kind, gboolean enters) {
    cpu_timeline_interrupt(event->trace->source, event->cpu, event->ts_ns, kind, enters);
    return TRUE;
}

static gboolean on_irq_entry(const KernelEvent *event) {
    return interrupt(event, INTERRUPT_HARD, TRUE);
}

static gboolean on_irq_exit(const KernelEvent *event) {
    return interrupt(event, INTERRUPT_HARD, FALSE);
}

static gboolean on_softirq_entry(const KernelEvent *event) {
    return interrupt(event, INTERRUPT_SOFT, TRUE);
}

static gboolean on_softirq_exit(const KernelEvent *event) {
    return interrupt(event, INTERRUPT_SOFT, FALSE);
}

const KernelEventType kernel_sched_events[] = {
    {"sched_switch",
     on_switch,
     {OPTIONAL(TEXT, 1, "prev_comm"), NEEDED(INT32, 2, "prev_pid"), OPTIONAL(INT, 4, "prev_state"),
      OPTIONAL(TEXT, 5, "next_comm"), NEEDED(INT32, 6, "next_pid"),
      OPTIONAL(INT32, 7, "next_prio")}},
    {"sched_waking", on_waking, {OPTIONAL(TEXT, 1, "comm"), NEEDED(INT32, 2, "pid")}},
    {"sched_wakeup", on_wakeup, {OPTIONAL(TEXT, 1, "comm"), NEEDED(INT32, 2, "pid")}},
    {"sched_wakeup_new", on_first_wakeup, {OPTIONAL(TEXT, 1, "comm"), NEEDED(INT32, 2, "pid")}},
    {"sched_blocked_reason",
     on_blocked_reason,
     {NEEDED(INT32, 1, "pid"), NEEDED_AS(INT, 3, "iowait", "io_wait"),
      OPTIONAL(SYMBOL, 2, "caller")}},
    {"irq_handler_entry", on_irq_entry},
    {"irq_handler_exit", on_irq_exit},
    {"ipi_entry", on_irq_entry},
    {"ipi_exit", on_irq_exit},
    {"local_timer_entry", on_irq_entry},
    {"local_timer_exit", on_irq_exit},
    {"softirq_entry", on_softirq_entry},
    {"softirq_exit", on_softirq_exit},
    {0},
};
