/* Polls of the battery, as the counters that `dumpsys battery` gives too. */
#include <math.h>

#include "stages/parse/perfetto/reader.h"
#include "stages/store/model/tracks.h"

enum { CHARGE = 1, LEVEL = 2, CURRENT = 3, MEAN_CURRENT = 4, NAME = 5, ENERGY = 6, VOLTAGE = 7 };

/* The field is meant to be in µV. No battery is near either bound in the other unit. */
static double millivolts(double voltage) {
    return voltage >= 1e5 ? voltage / 1000 : voltage < 100 ? voltage * 1000 : voltage;
}

static double value_of(const ProtoFlat *poll, guint32 field) {
    if (field != LEVEL)
        return field == VOLTAGE ? millivolts((double)poll->ints[field]) : (double)poll->ints[field];
    guint32 bits = (guint32)poll->ints[LEVEL];
    float level = 0;
    memcpy(&level, &bits, sizeof level);
    return isfinite(level) ? level : NAN;
}

static gboolean read_poll(PerfettoReader *reader, gint64 ts_ns, Text message) {
    /* A current has the vendor's unit and sign. */
    static const struct {
        guint32 field;
        const char *name;
        const char *unit;
    } counters[] = {{CHARGE, "charge", "µAh"}, {LEVEL, "level", "%"},
                    {CURRENT, "current", ""},  {MEAN_CURRENT, "mean_current", ""},
                    {ENERGY, "energy", "µWh"}, {VOLTAGE, "voltage", "mV"}};
    ProtoFlat poll;
    if (!proto_flatten(message, VOLTAGE, &poll))
        return FALSE;
    g_autofree char *battery = text_to_utf8(poll.texts[NAME]); /* only where there are several */
    for (guint i = 0; i < G_N_ELEMENTS(counters); i++) {
        if (!proto_has(&poll, counters[i].field))
            continue;
        g_autofree char *name =
            g_strconcat("battery/", battery, *battery ? "/" : "", counters[i].name, NULL);
        Track *track = source_named_track(reader->source, TRACK_COUNTER, text_of(name));
        track->unit = names_intern(reader->source->store->names, text_of(counters[i].unit));
        track->polled = TRUE;
        track_add(track, ts_ns, value_of(&poll, counters[i].field));
    }
    return TRUE;
}

const PacketHandler battery_counters_handler = {.field = 38, .read_timed = read_poll};
