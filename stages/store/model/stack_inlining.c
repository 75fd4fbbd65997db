#include "stages/store/model/stack_inlining.h"

/* A stack's id must stay above its parent's, so the tree is grown again. Returns the new ids. */
static StackId *regrow_stacks(Profile *profile, const GPtrArray *inlined) {
    g_auto(CallTree) old = profile->stacks;
    profile->stacks = call_tree_start();
    StackId *ids = g_new0(StackId, call_tree_count(&old));
    for (StackId id = STACK_EMPTY + 1; id < call_tree_count(&old); id++) {
        CallNode stack = call_tree_at(&old, id);
        ids[id] = profile_call(profile, ids[stack.caller], stack.label);
        const GArray *functions = inlined->pdata[stack.label];
        StackFrame frame = *(const StackFrame *)profile->frames->pdata[stack.label];
        frame.kind = CODE_INLINED;
        for (guint i = 0; functions && i < functions->len; i++) {
            frame.function = g_array_index(functions, NameId, i);
            ids[id] = profile_call(profile, ids[id], profile_frame(profile, frame));
        }
    }
    return ids;
}

static void renumber(Spool *samples, const StackId *ids) {
    Spool renumbered;
    spool_init(&renumbered, samples->scratch, sizeof(StackSample));
    g_auto(SpoolCursor) cursor = spool_cursor(samples);
    for (const StackSample *found; (found = spool_next(&cursor));) {
        StackSample sample = *found;
        sample.stack = ids[sample.stack];
        *(StackSample *)spool_append(&renumbered, sample.ts_ns) = sample;
    }
    spool_clear(samples);
    *samples = renumbered;
}

void profile_add_inlined(Profile *profile, const GPtrArray *inlined) {
    gboolean has_any = FALSE;
    for (guint i = 0; i < inlined->len; i++)
        has_any |= inlined->pdata[i] != NULL;
    if (!has_any)
        return;
    g_autofree StackId *ids = regrow_stacks(profile, inlined);
    for (guint i = 0; i < profile->samples->len; i++)
        if (profile->samples->pdata[i])
            renumber(profile->samples->pdata[i], ids);
}
