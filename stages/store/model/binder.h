/* Android's binder: each message that went from one thread to another.
 *
 * A synchronous call lasts from a BINDER_CALL until its sender receives a BINDER_REPLY. A thread
 * can be called back while it waits, so a reply answers its receiver's newest open call. */
#pragma once

#include "stages/store/model/event_type.h"

enum { BINDER_CALL, BINDER_ONE_WAY, BINDER_REPLY };

typedef struct {
    gint64 ts_ns;
    double dur_ns; /* until it was received; NaN when the capture does not show that */
    const Task *sender;
    const Task *receiver; /* likewise NULL */
    int kind;             /* BINDER_* */
    int code;             /* the method's number in its interface */
} BinderMessage;

DECLARE_EVENT_TYPE(binder_message, BinderMessage, EVENT_FIELD(BinderMessage, ts_ns, "ts"),
                   EVENT_FIELD(BinderMessage, dur_ns, "dur"),
                   EVENT_FIELD(BinderMessage, sender, "sender"),
                   EVENT_FIELD(BinderMessage, receiver, "receiver"),
                   EVENT_FIELD(BinderMessage, kind, "kind"),
                   EVENT_FIELD(BinderMessage, code, "code"));
