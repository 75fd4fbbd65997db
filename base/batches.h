/* Reads a stream on several threads: it is cut into batches, each is decoded by itself, and they
 * are merged in the order of the stream. Only a few batches exist at once, and they are reused. */
#pragma once

#include <glib.h>

/* What a batch should hold of the stream. With its decoded form, that fits a core's own cache. */
enum { BATCH_BYTES = 96 << 10 };

typedef enum {
    BATCH_FULL,
    BATCH_BORROWS, /* it points into the stream, so no other is filled until it is merged */
    BATCH_LAST,
} BatchEnd;

typedef struct {
    gpointer (*new_batch)(void);
    GDestroyNotify free_batch;
    /* What one thread remembers from batch to batch. It may save time, and change nothing else.
     * Without these two and `decode`, batches are only filled ahead. */
    gpointer (*new_decoder)(void);
    GDestroyNotify free_decoder;

    /* One batch at a time, on any thread. */
    BatchEnd (*fill)(gpointer batch, gpointer stream);
    /* Several at a time. */
    void (*decode)(gpointer batch, gpointer decoder);
    /* In order, on the calling thread, while later batches are filled and decoded. */
    void (*merge)(gpointer batch, gpointer target);
} BatchSteps;

void batches_run(const BatchSteps *steps, gpointer stream, gpointer target);
