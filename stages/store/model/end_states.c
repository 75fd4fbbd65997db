/* Keeps each switch's state as the capture gives it, and decodes the few that differ. */
#include "stages/store/db/declared_table.h"
#include "stages/store/model/sched.h"

DECLARE_TABLE(end_state, "source INT, end_state, state TEXT, PRIMARY KEY (source, end_state)",
              .replaces = TRUE);

EndState end_state_from_letters(Source *source, Text letters) {
    if (!letters.size || names_bound(source->end_states) >= G_MAXINT16)
        return END_STATE_NONE;
    return (EndState)(-(int)names_intern(source->end_states, letters));
}

EndState end_state_from_number(Source *source, gint64 number) {
    if (number >= 0 && number <= G_MAXINT16)
        return (EndState)number;
    g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, number);
    return end_state_from_letters(source, text_of(digits));
}

const char *end_state_text(const Source *source, EndState state) {
    return state >= 0 || state == END_STATE_NONE ? NULL : names_text(source->end_states, -state);
}

/* Returns the numbers among them, ORed together. */
static guint32 list_seen_states(CpuTimeline *timeline) {
    guint32 numbers = 0;
    for (guint word = 0; word < G_N_ELEMENTS(timeline->seen_states); word++) {
        for (guint64 bits = timeline->seen_states[word]; bits; bits &= bits - 1) {
            DecodedState seen = {(EndState)(word * 64 + __builtin_ctzll(bits))};
            numbers |= MAX(seen.given, 0);
            if (seen.given != END_STATE_NONE)
                g_array_append_val(timeline->states, seen);
        }
    }
    return numbers;
}

static void decode(const Source *source, DecodedState *seen, StateBits bits) {
    Database *database = source->store->database;
    const char *letters = end_state_text(source, seen->given);
    seen->state = letters ? task_state_from_letters(text_of(letters))
                          : task_state_from_number(seen->given, bits);
    if (letters)
        table_insert(database, &end_state_table, source->id, letters, task_state_name(seen->state));
    else
        table_insert(database, &end_state_table, source->id, (int)seen->given,
                     task_state_name(seen->state));
}

void end_states_settle(Source *source) {
    guint32 numbers = 0;
    for (guint cpu = 0; cpu < source->cpus->len; cpu++)
        if (source->cpus->pdata[cpu])
            numbers |= list_seen_states(source->cpus->pdata[cpu]);
    Database *database = source->store->database;
    g_autoptr(Query) kernel = database_query(
        database, "SELECT value FROM source_info WHERE source = ? AND key = 'Kernel'", source->id);
    StateBits bits = state_bits_of_kernel(
        database_next(database, kernel) ? query_text(kernel, 0) : NULL, numbers);
    for (guint cpu = 0; cpu < source->cpus->len; cpu++) {
        CpuTimeline *timeline = source->cpus->pdata[cpu];
        for (guint i = 0; timeline && i < timeline->states->len; i++)
            decode(source, &g_array_index(timeline->states, DecodedState, i), bits);
    }
}

TaskState switch_previous_state(const CpuTimeline *timeline, const Switch *record) {
    if (!timeline->states->len)
        return TASK_STATE_UNKNOWN;
    /* States come in no order, so the search has no branch to mispredict. */
    const DecodedState *found = (const DecodedState *)timeline->states->data;
    for (guint left = timeline->states->len; left > 1; left -= left / 2)
        found += (guint16)found[left / 2].given <= (guint16)record->previous_state ? left / 2 : 0;
    return found->given == record->previous_state ? found->state : TASK_STATE_UNKNOWN;
}
