/* Reads a trace's lines in order, while other threads decode later ones. */
#include "base/batches.h"
#include "stages/parse/ftrace/reader.h"

/* A longer line is not copied. */
enum { LONGEST_COPIED = 8 << 10, MOST_LINES = 2048 };

typedef struct {
    Pile lines;  /* DecodedLine */
    Pile values; /* KernelValue */
    char bytes[BATCH_BYTES + LONGEST_COPIED];
} Batch;

static gpointer batch_new(void) {
    Batch *batch = g_new(Batch, 1);
    batch->lines = batch->values = (Pile){0};
    return batch;
}

static void batch_free(gpointer data) {
    Batch *batch = data;
    pile_clear(&batch->lines);
    pile_clear(&batch->values);
    g_free(batch);
}

static BatchEnd fill(gpointer data, gpointer input) {
    Batch *batch = data;
    batch->lines.count = 0;
    for (size_t used = 0; used < BATCH_BYTES && batch->lines.count < MOST_LINES;) {
        Line *line = &pile_add(&batch->lines, DecodedLine)->line;
        if (!input_line(input, line)) {
            batch->lines.count--;
            return BATCH_LAST;
        }
        if (line->text.size > LONGEST_COPIED)
            return BATCH_BORROWS;
        line->text.at = memcpy(batch->bytes + used, line->text.at, line->text.size);
        used += line->text.size;
    }
    return BATCH_FULL;
}

static void decode(gpointer data, gpointer decoder) {
    Batch *batch = data;
    batch->values.count = 0;
    for (size_t i = 0; i < batch->lines.count; i++)
        line_decode(decoder, pile_at(&batch->lines, DecodedLine, i), &batch->values);
}

static void merge(gpointer data, gpointer reader) {
    const Batch *batch = data;
    for (size_t i = 0; i < batch->lines.count; i++)
        ftrace_read_decoded(reader, pile_at(&batch->lines, DecodedLine, i), &batch->values);
}

static gpointer decoder_new(void) {
    return line_decoder_new();
}

void ftrace_read_lines(FtraceReader *reader, Input *input) {
    static const BatchSteps steps = {
        batch_new, batch_free, decoder_new, (GDestroyNotify)line_decoder_free, fill, decode, merge};
    batches_run(&steps, input, reader);
}
