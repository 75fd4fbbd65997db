#include "stages/parse/kernel/binder_pairs.h"

#include <math.h>

#include "stages/store/model/binder.h"
#include "stages/store/model/spool_sort.h"

/* The kernel numbers messages in turn. One that is still not received after this many more is kept
 * without a receiver, so that memory is bounded. */
enum { WAITING_SLOTS = 1 << 16 };

static void add_message(Source *source, const BinderEnd *send, const BinderEnd *receipt) {
    BinderMessage message = {send->ts_ns, receipt ? (double)(receipt->ts_ns - send->ts_ns) : NAN,
                             send->task,  receipt ? receipt->task : NULL,
                             send->kind,  send->code};
    source_add_event(source, &binder_message_events, &message);
}

void binder_add_messages(Source *source, Spool *ends) {
    if (!ends->count)
        return;
    g_autofree BinderEnd *waiting = g_new0(BinderEnd, WAITING_SLOTS);
    g_auto(SortedCursor) cursor = sorted_cursor(ends);
    for (const BinderEnd *end; (end = sorted_next(&cursor));) {
        BinderEnd *slot = &waiting[(guint32)end->id % WAITING_SLOTS];
        if (!end->is_receipt) {
            if (slot->task)
                add_message(source, slot, NULL);
            *slot = *end;
        } else if (slot->task && slot->id == end->id) {
            add_message(source, slot, end);
            slot->task = NULL;
        }
    }
    for (int i = 0; i < WAITING_SLOTS; i++)
        if (waiting[i].task)
            add_message(source, &waiting[i], NULL);
}
