#include "stages/store/model/present_histograms.h"

#include "stages/store/db/declared_table.h"
#include "stages/store/model/frames.h"

DECLARE_TABLE(present_histogram, "id INTEGER PRIMARY KEY, source INT, dump INT, since INT,"
                                 " layer TEXT, frames INT, janky INT");
DECLARE_TABLE(present_bucket, "histogram INT, ms REAL, frames INT");

void source_add_present_histogram(Source *source, const PresentHistogram *histogram) {
    Database *database = source->store->database;
    const PresentBucket *buckets = (const PresentBucket *)histogram->buckets->data;
    g_autofree char *layer = text_to_utf8(layer_without_run_details(histogram->layer));
    gint64 frames = 0;
    for (guint i = 0; i < histogram->buckets->len; i++)
        frames += buckets[i].frames;
    gint64 id = table_insert(database, &present_histogram_table, NULL, source->id, histogram->dump,
                             histogram->since, layer, frames, histogram->janky);
    for (guint i = 0; i < histogram->buckets->len; i++)
        table_insert(database, &present_bucket_table, id, buckets[i].ms, buckets[i].frames);
}
