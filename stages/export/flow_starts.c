#include "stages/export/flow_starts.h"

enum { MAX_FLOWS = 250000 };

static guint hash_flow(gconstpointer key) {
    const FlowStep *step = key;
    return g_int64_hash(&step->id) ^ step->name;
}

static gboolean same_flow(gconstpointer a, gconstpointer b) {
    const FlowStep *first = a;
    const FlowStep *second = b;
    return first->id == second->id && first->name == second->name;
}

GHashTable *flow_starts_find(const Source *source) {
    GHashTable *starts = g_hash_table_new_full(hash_flow, same_flow, g_free, NULL);
    for (guint i = 0; i < source->slice_tracks->len; i++) {
        const SliceTrack *track = source->slice_tracks->pdata[i];
        g_auto(SpoolCursor) cursor = spool_cursor(&track->flow_steps);
        for (const FlowStep *step; (step = spool_next(&cursor));) {
            FlowStep *earliest = g_hash_table_lookup(starts, step);
            if (earliest && step->ts_ns < earliest->ts_ns)
                *earliest = *step;
            else if (!earliest && g_hash_table_size(starts) < MAX_FLOWS)
                g_hash_table_add(starts, g_memdup2(step, sizeof *step));
        }
    }
    return starts;
}

FlowRole flow_starts_role(GHashTable *starts, const FlowStep *step) {
    const FlowStep *earliest = g_hash_table_lookup(starts, step);
    if (step->role != FLOW_STEP || !earliest || earliest->role != FLOW_STEP ||
        earliest->ts_ns != step->ts_ns)
        return step->role;
    g_hash_table_remove(starts, step);
    return FLOW_START;
}
