#include "stages/store/model/stack_inlining.h"

/* A stack's id must stay above its parent's, so the tree is grown again. Returns the new ids. */
static StackId *regrow_stacks(Profile *profile, const GPtrArray *inlined) {
    g_autoptr(GArray) old = g_array_copy(profile->stacks);
    g_array_set_size(profile->stacks, 1);
    g_hash_table_remove_all(profile->stack_ids);
    StackId *ids = g_new0(StackId, old->len);
    for (StackId id = STACK_EMPTY + 1; id < old->len; id++) {
        Stack stack = g_array_index(old, Stack, id);
        ids[id] = profile_call(profile, ids[stack.parent], stack.frame);
        const GArray *functions = inlined->pdata[stack.frame];
        StackFrame frame = *(const StackFrame *)profile->frames->pdata[stack.frame];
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
