#include "base/batches.h"

#include "base/parallel.h"

/* Merging is serial and over a quarter of the work, so more threads would only wait. */
enum { MOST_THREADS = 4, SLOTS_A_THREAD = 4 };

typedef struct {
    gpointer batch; /* NULL until it is needed */
    gboolean is_decoded;
} Slot;

typedef struct {
    const BatchSteps *steps;
    gpointer stream;
    guint slot_count;

    GMutex lock; /* of the rest */
    GCond changed;
    Slot slots[MOST_THREADS * SLOTS_A_THREAD];
    guint64 filled;
    guint64 merged;
    gboolean is_filling;
    BatchEnd newest;
} Belt;

static gboolean can_fill(const Belt *belt) {
    guint room = belt->newest == BATCH_FULL ? belt->slot_count : belt->newest == BATCH_BORROWS;
    return !belt->is_filling && belt->filled - belt->merged < room;
}

/* This and the next are entered and left with the lock. */
static void fill_and_decode(Belt *belt, gpointer decoder) {
    Slot *slot = &belt->slots[belt->filled % belt->slot_count];
    belt->is_filling = TRUE;
    g_mutex_unlock(&belt->lock);
    if (!slot->batch)
        slot->batch = belt->steps->new_batch();
    BatchEnd end = belt->steps->fill(slot->batch, belt->stream);

    g_mutex_lock(&belt->lock);
    belt->is_filling = FALSE;
    belt->newest = end;
    belt->filled++;
    g_cond_broadcast(&belt->changed);
    g_mutex_unlock(&belt->lock);
    if (belt->steps->decode)
        belt->steps->decode(slot->batch, decoder);

    g_mutex_lock(&belt->lock);
    slot->is_decoded = TRUE;
    g_cond_broadcast(&belt->changed);
}

static void merge(Belt *belt, Slot *slot, gpointer target) {
    g_mutex_unlock(&belt->lock);
    belt->steps->merge(slot->batch, target);
    g_mutex_lock(&belt->lock);
    slot->is_decoded = FALSE;
    belt->merged++;
    /* To wake a thread for every batch would slow the one step that cannot be shared. */
    if (belt->filled - belt->merged <= belt->slot_count / 2)
        g_cond_broadcast(&belt->changed);
}

static gpointer decoder_new(const BatchSteps *steps) {
    return steps->decode ? steps->new_decoder() : NULL;
}

static gpointer help(gpointer data) {
    Belt *belt = data;
    gpointer decoder = decoder_new(belt->steps);
    g_mutex_lock(&belt->lock);
    while (belt->newest != BATCH_LAST) {
        if (can_fill(belt))
            fill_and_decode(belt, decoder);
        else
            g_cond_wait(&belt->changed, &belt->lock);
    }
    g_mutex_unlock(&belt->lock);
    g_clear_pointer(&decoder, belt->steps->free_decoder);
    return NULL;
}

void batches_run(const BatchSteps *steps, gpointer stream, gpointer target) {
    guint threads = parallel_threads();
    threads = MIN(threads, steps->decode ? MOST_THREADS : 2);
    Belt belt = {steps, stream, threads > 1 ? threads * SLOTS_A_THREAD : 1};
    g_mutex_init(&belt.lock);
    g_cond_init(&belt.changed);
    gpointer decoder = decoder_new(steps);
    GThread *helpers[MOST_THREADS];
    guint started = 0;

    g_mutex_lock(&belt.lock);
    fill_and_decode(&belt, decoder);
    while (belt.newest != BATCH_LAST && started + 1 < threads)
        helpers[started++] = g_thread_new("decode", help, &belt);
    while (belt.newest != BATCH_LAST || belt.merged < belt.filled) {
        Slot *next = &belt.slots[belt.merged % belt.slot_count];
        if (next->is_decoded)
            merge(&belt, next, target);
        else if (can_fill(&belt))
            fill_and_decode(&belt, decoder);
        else
            g_cond_wait(&belt.changed, &belt.lock);
    }
    g_mutex_unlock(&belt.lock);

    while (started)
        g_thread_join(helpers[--started]);
    for (guint i = 0; i < belt.slot_count; i++)
        g_clear_pointer(&belt.slots[i].batch, steps->free_batch);
    g_clear_pointer(&decoder, steps->free_decoder);
    g_cond_clear(&belt.changed);
    g_mutex_clear(&belt.lock);
}
