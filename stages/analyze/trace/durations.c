#include "stages/analyze/trace/durations.h"

#include "stages/analyze/percentile.h"

enum { BLOCK_VALUES = 256, BYTE_VALUES = 256, MAX_HELD_VALUES = 1 << 17 };

typedef struct {
    gint64 offset;
    guint count;
} Block;

typedef struct {
    gint64 rank; /* from 1, among the values that start with `prefix` */
    gint64 prefix;
    gint64 counts[BYTE_VALUES]; /* of those, by their next byte */
} Search;

void durations_clear(Durations *durations) {
    g_clear_pointer(&durations->held, g_array_unref);
    g_clear_pointer(&durations->blocks, g_array_unref);
}

static void add_blocks(Durations *durations, const void *blocks, guint count) {
    if (!durations->blocks)
        durations->blocks = g_array_new(FALSE, FALSE, sizeof(Block));
    g_array_append_vals(durations->blocks, blocks, count);
}

void durations_spill(Durations *durations, Scratch *scratch) {
    g_autoptr(GArray) held = g_steal_pointer(&durations->held);
    if (!held)
        return;
    Block block = {scratch_append(scratch, held->data, held->len * sizeof(gint64)), held->len};
    add_blocks(durations, &block, 1);
}

void durations_add(Durations *durations, Scratch *scratch, gint64 duration_ns) {
    if (!durations->held)
        durations->held = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_array_append_val(durations->held, duration_ns);
    durations->count++;
    durations->longest_ns = MAX(durations->longest_ns, duration_ns);
    if (durations->held->len == BLOCK_VALUES)
        durations_spill(durations, scratch);
}

void durations_include(Durations *durations, const Durations *other) {
    add_blocks(durations, other->blocks->data, other->blocks->len);
    durations->count += other->count;
    durations->longest_ns = MAX(durations->longest_ns, other->longest_ns);
}

/* Returns whether the value can still be one of the percentiles. */
static inline gboolean count_byte(guint64 value, int shift, Search *searches) {
    guint64 start = value >> shift;
    gboolean wanted = FALSE;
    for (int which = 0; which < DURATION_PERCENTILES; which++) {
        if (start / BYTE_VALUES != (guint64)searches[which].prefix)
            continue;
        searches[which].counts[start % BYTE_VALUES]++;
        wanted = TRUE;
    }
    return wanted;
}

/* Returns the values that are still wanted, or NULL when they are too many to hold. */
static GArray *count_in_file(const Durations *durations, Scratch *scratch, int shift,
                             Search *searches) {
    GArray *wanted = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; i < durations->blocks->len; i++) {
        Block block = g_array_index(durations->blocks, Block, i);
        gint64 values[BLOCK_VALUES];
        if (!scratch_read(scratch, block.offset, values, block.count * sizeof(gint64)))
            break;
        guint kept = 0;
        for (guint at = 0; at < block.count; at++)
            if (count_byte(values[at], shift, searches))
                values[kept++] = values[at];
        if (wanted && wanted->len + kept > MAX_HELD_VALUES)
            g_clear_pointer(&wanted, g_array_unref);
        if (wanted)
            g_array_append_vals(wanted, values, kept);
    }
    return wanted;
}

static void count_in_memory(GArray *wanted, int shift, Search *searches) {
    gint64 *values = (gint64 *)wanted->data;
    guint kept = 0;
    for (guint at = 0; at < wanted->len; at++)
        if (count_byte(values[at], shift, searches))
            values[kept++] = values[at];
    g_array_set_size(wanted, kept);
}

static void narrow(Search *search) {
    int byte = 0;
    for (; byte < BYTE_VALUES - 1 && search->rank > search->counts[byte]; byte++)
        search->rank -= search->counts[byte];
    *search = (Search){search->rank, (gint64)((guint64)search->prefix * BYTE_VALUES + byte)};
}

void durations_percentiles(const Durations *durations, Scratch *scratch,
                           gint64 percentiles_ns[DURATION_PERCENTILES]) {
    static const int percents[DURATION_PERCENTILES] = {50, 95, 99};
    Search searches[DURATION_PERCENTILES];
    for (int which = 0; which < DURATION_PERCENTILES; which++)
        searches[which] = (Search){percentile_rank(durations->count, percents[which])};
    g_autoptr(GArray) wanted = NULL;
    int top_bit = (int)g_bit_storage((gulong)durations->longest_ns) - 1;
    for (int shift = top_bit / 8 * 8; shift >= 0; shift -= 8) {
        if (wanted)
            count_in_memory(wanted, shift, searches);
        else
            wanted = count_in_file(durations, scratch, shift, searches);
        for (int which = 0; which < DURATION_PERCENTILES; which++)
            narrow(&searches[which]);
    }
    for (int which = 0; which < DURATION_PERCENTILES; which++)
        percentiles_ns[which] = searches[which].prefix;
}
