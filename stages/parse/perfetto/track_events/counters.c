/* The values of counter tracks. */
#include <math.h>

#include "stages/parse/perfetto/track_events/writers.h"

void append_fixed64(const ProtoField *field, GArray *values) {
    guint64 value = field->value;
    if (field->type != WIRE_BYTES)
        g_array_append_val(values, value);
    for (size_t at = 0; at + sizeof value <= field->bytes.size; at += sizeof value) {
        memcpy(&value, field->bytes.at + at, sizeof value);
        value = GUINT64_FROM_LE(value);
        g_array_append_val(values, value);
    }
}

gboolean track_events_count(TrackEvents *events, Writer *writer, guint64 uuid, const Slice *event,
                            double value) {
    const DescribedTrack *track = track_table_find(events->tracks, uuid);
    DescribedCounter *counter = track ? track->counter : NULL;
    if (!counter || counter->is_thread_usage) {
        events->usage_values += counter != NULL;
        return counter != NULL;
    }
    value *= counter->multiplier;
    if (counter->is_incremental) {
        double *total = g_hash_table_lookup(writer->totals, counter);
        if (!total)
            g_hash_table_insert(writer->totals, counter, total = g_new0(double, 1));
        value = *total += value;
    }
    track_add(track_table_counter(events->tracks, track, event->name), event->ts_ns,
              isfinite(value) ? value : NAN);
    return TRUE;
}

static gboolean count_list(TrackEvents *events, Writer *writer, Text message, gint64 ts_ns,
                           gboolean is_real) {
    events->numbers->len = events->uuids->len = 0;
    ProtoField field;
    for (Proto proto = proto_open(message); proto_next(&proto, &field);) {
        if (field.number == (is_real ? EVENT_EXTRA_REAL_UUIDS : EVENT_EXTRA_UUIDS))
            proto_append_ints(&field, events->uuids);
        else if (field.number == (is_real ? EVENT_EXTRA_REAL_VALUES : EVENT_EXTRA_VALUES))
            (is_real ? append_fixed64 : proto_append_ints)(&field, events->numbers);
    }
    const GArray *uuids = events->uuids->len ? events->uuids
                          : is_real          ? writer->extra_real_uuids
                                             : writer->extra_uuids;
    gboolean whole = events->numbers->len <= uuids->len;
    for (guint i = 0; whole && i < events->numbers->len; i++) {
        guint64 bits = g_array_index(events->numbers, guint64, i);
        whole =
            track_events_count(events, writer, g_array_index(uuids, guint64, i), &(Slice){ts_ns},
                               is_real ? proto_double(bits) : (double)(gint64)bits);
    }
    return whole;
}

static gboolean are_all_usage(TrackEvents *events, const GArray *uuids) {
    for (guint i = 0; i < uuids->len; i++) {
        const DescribedTrack *track =
            track_table_find(events->tracks, g_array_index(uuids, guint64, i));
        if (!track || !track->counter || !track->counter->is_thread_usage)
            return FALSE;
    }
    return uuids->len > 0;
}

gboolean track_events_count_extras(TrackEvents *events, Writer *writer, Text message,
                                   gint64 ts_ns) {
    writer->extras_are_usage = are_all_usage(events, writer->extra_uuids);
    return count_list(events, writer, message, ts_ns, FALSE) &&
           count_list(events, writer, message, ts_ns, TRUE);
}
