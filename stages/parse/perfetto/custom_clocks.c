#include "stages/parse/perfetto/custom_clocks.h"

#include "base/interval.h"

enum { FIRST_GLOBAL_CLOCK = 128 };

typedef struct {
    gint64 key;
    gint64 unit_ns;
    gboolean is_incremental;
    gint64 latest_ns; /* on this clock */
    guint64 builtin_id;
    gint64 to_builtin_ns;
} CustomClock;

struct CustomClocks {
    GHashTable *all;
    CustomClock *recent; /* packets come in long runs from one writer */
};

CustomClocks *custom_clocks_new(void) {
    CustomClocks *clocks = g_new0(CustomClocks, 1);
    clocks->all = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return clocks;
}

void custom_clocks_free(CustomClocks *clocks) {
    g_hash_table_unref(clocks->all);
    g_free(clocks);
}

static gint64 key_of(guint32 sequence_id, guint32 clock_id) {
    return clock_id < FIRST_GLOBAL_CLOCK ? (gint64)sequence_id * FIRST_GLOBAL_CLOCK + clock_id
                                         : -(gint64)clock_id;
}

gboolean custom_clocks_define(CustomClocks *clocks, guint32 sequence_id, const ProtoFlat *clock,
                              ClockTime builtin) {
    CustomClock defined = {.key = key_of(sequence_id, (guint32)clock->ints[CLOCK_FIELD_ID]),
                           .unit_ns = MAX(clock->ints[CLOCK_FIELD_UNIT_NS], 1),
                           .is_incremental = clock->ints[CLOCK_FIELD_IS_INCREMENTAL] != 0,
                           .builtin_id = builtin.clock_id};
    if (__builtin_mul_overflow(clock->ints[CLOCK_FIELD_TIME], defined.unit_ns,
                               &defined.latest_ns) ||
        !time_is_valid(defined.latest_ns))
        return FALSE;
    defined.to_builtin_ns = builtin.ts_ns - defined.latest_ns;
    clocks->recent = g_memdup2(&defined, sizeof defined);
    g_hash_table_add(clocks->all, clocks->recent);
    return TRUE;
}

void custom_clocks_resolve(CustomClocks *clocks, guint32 sequence_id, ClockTime *time) {
    gint64 key = key_of(sequence_id, (guint32)time->clock_id);
    if (!clocks->recent || clocks->recent->key != key)
        clocks->recent = g_hash_table_lookup(clocks->all, &key);
    CustomClock *clock = clocks->recent;
    if (!clock)
        return;
    gint64 ts_ns = 0;
    gboolean overflows =
        __builtin_mul_overflow(time->ts_ns, clock->unit_ns, &ts_ns) ||
        __builtin_add_overflow(ts_ns, clock->is_incremental ? clock->latest_ns : 0, &ts_ns);
    if (!overflows)
        clock->latest_ns = ts_ns;
    overflows = overflows || __builtin_add_overflow(ts_ns, clock->to_builtin_ns, &ts_ns);
    *time = (ClockTime){clock->builtin_id, overflows ? TIME_LIMIT_NS : ts_ns};
}

void custom_clocks_lose(CustomClocks *clocks, guint32 sequence_id) {
    clocks->recent = NULL;
    for (guint32 id = BUILTIN_CLOCKS; id < FIRST_GLOBAL_CLOCK; id++) {
        gint64 key = key_of(sequence_id, id);
        const CustomClock *clock = g_hash_table_lookup(clocks->all, &key);
        if (clock && clock->is_incremental)
            g_hash_table_remove(clocks->all, &key);
    }
}
