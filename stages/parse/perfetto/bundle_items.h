/* The contents of an FtraceEventBundle, taken out of protobuf. That needs nothing but the bundle's
 * bytes, so any thread can do it; ftrace_events.c then hands the items to the source in order. */
#pragma once

#include "base/pile.h"
#include "stages/parse/input/protobuf.h"
#include "stages/parse/kernel/event_table.h"
#include "stages/parse/perfetto/ftrace_ids.h"

enum {
    BUNDLE_CPU = 1,
    BUNDLE_EVENT = 2,
    BUNDLE_LOST_EVENTS = 3,
    BUNDLE_COMPACT_SCHED = 4,
    BUNDLE_FTRACE_CLOCK = 5,
    BUNDLE_FTRACE_TIMESTAMP = 6,
    BUNDLE_BOOT_TIMESTAMP = 7,
    BUNDLE_PAGE_ERROR = 8,
    BUNDLE_LAST_READ_EVENT_TIMESTAMP = 9,
    BUNDLE_PREVIOUS_END_TIMESTAMP = 10,
    BUNDLE_EVENT_DESCRIPTOR = 11,
};

typedef enum {
    ITEM_EVENT,          /* it has a row in the table of kernel events, and values */
    ITEM_SYMBOLIC_EVENT, /* the same, but a value's text is still to be looked up */
    ITEM_OTHER_EVENT,    /* generic, or only counted */
    ITEM_FOREIGN_EVENT,  /* it lacks the fields of its row */
    ITEM_BROKEN_EVENT,
    ITEM_COLUMNS, /* the compact events of `id` follow */
    ITEM_SWITCH,
    ITEM_WAKING,
    ITEM_DESCRIPTOR,
    ITEM_PAGE_ERROR,
    ITEM_DAMAGE,
} BundleItemType;

typedef struct {
    guint8 type;    /* BundleItemType */
    guint8 context; /* CpuContext */
    gint32 tid;     /* that logged an event; of a compact one, that runs next or is woken */
    gint64 ts_ns;   /* valid, and on the kernel's clock */
    union {
        struct {
            guint32 id; /* the kind's field of FtraceEvent */
            guint32 first_value;
        };
        gint64 previous_state;
    };
    const char *text; /* the event's or descriptor's message, or a compact event's name */
    guint32 text_size;
    gint32 priority;
} BundleItem;

static inline Text bundle_item_text(const BundleItem *item) {
    return (Text){item->text, item->text_size};
}

static inline void bundle_item_set_text(BundleItem *item, Text text) {
    item->text = text.at;
    item->text_size = text.size;
}

typedef struct BundleItems BundleItems;

/* Starts zeroed. Texts point into the bundles. */
struct BundleItems {
    Pile items;  /* BundleItem */
    Pile values; /* KernelValue; a symbol that is not looked up has NULL for its text */
    /* Optional: takes the items whenever there are many, after which they are dropped. */
    void (*spill)(BundleItems *items, gpointer data);
    gpointer spill_data;
};

void bundle_items_clear(BundleItems *items);
/* Spills them now. */
void bundle_items_spill(BundleItems *items);

/* Returns the item, zeroed but for its type, to be filled in before the next call. Filling it in
 * place takes half as long as copying it there. */
G_ALWAYS_INLINE static inline BundleItem *bundle_items_add(BundleItems *items,
                                                           BundleItemType type) {
    enum { MANY = 1024 };
    if (G_UNLIKELY(items->spill && items->items.count >= MANY))
        bundle_items_spill(items);
    BundleItem *item = pile_add(&items->items, BundleItem);
    memset(item, 0, sizeof *item);
    item->type = type;
    return item;
}

/* The bundle's own fields, by number. */
typedef struct {
    gint64 ints[BUNDLE_PREVIOUS_END_TIMESTAMP + 1];
    guint32 present; /* a bit for each */
} BundleHeader;

static inline gboolean bundle_has(const BundleHeader *header, guint32 number) {
    return (header->present >> number & 1) != 0;
}

/* A bundle that was decoded before its turn. */
typedef struct {
    const char *message;
    BundleHeader header;
    size_t first_item;
    size_t end_item;
    BundleItems *items;
} DecodedBundle;

/* Remembers how each kind of event is laid out. One serves one thread. */
typedef struct BundleDecoder BundleDecoder;

BundleDecoder *bundle_decoder_new(void);
void bundle_decoder_free(BundleDecoder *decoder);

/* Only the header, which bundle_decode() gives too. */
BundleHeader bundle_header(Text message);
BundleHeader bundle_decode(BundleDecoder *decoder, Text message, BundleItems *items);

/* bundle_compact.c. `comms` is room for a Pile of Text. FALSE on damage, after what precedes it. */
gboolean bundle_decode_compact(Text message, Pile *comms, BundleItems *items);
