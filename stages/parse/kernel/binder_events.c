/* The messages of Android's binder. */
#include "stages/parse/kernel/binder_pairs.h"
#include "stages/parse/kernel/event_table.h"
#include "stages/store/model/binder.h"

enum { ID, REPLY, FLAGS, CODE };

static gboolean add_end(const KernelEvent *event, BinderEnd end) {
    end.ts_ns = event->ts_ns;
    end.task = source_task(event->trace->source, event->tid);
    end.id = (gint32)event->values[ID].number;
    *(BinderEnd *)spool_append(&event->trace->binder_ends, end.ts_ns) = end;
    return TRUE;
}

static gboolean on_transaction(const KernelEvent *event) {
    enum { ONE_WAY = 1 };
    const KernelValue *values = event->values;
    int kind = values[REPLY].number             ? BINDER_REPLY
               : values[FLAGS].number & ONE_WAY ? BINDER_ONE_WAY
                                                : BINDER_CALL;
    return add_end(event, (BinderEnd){.kind = kind, .code = (int)values[CODE].number});
}

static gboolean on_received(const KernelEvent *event) {
    return add_end(event, (BinderEnd){.is_receipt = TRUE});
}

const KernelEventType kernel_binder_events[] = {
    {"binder_transaction",
     on_transaction,
     {NEEDED_AS(INT32, 1, "transaction", "debug_id"), NEEDED(INT, 5, "reply"),
      NEEDED(INT, 7, "flags"), OPTIONAL(INT, 6, "code")}},
    {"binder_transaction_received", on_received, {NEEDED_AS(INT32, 1, "transaction", "debug_id")}},
    {0},
};
