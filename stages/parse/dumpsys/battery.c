/* dumpsys battery. Vendors add look-alike keys and logs, so only a whole key's first value counts.
 */
#include <math.h>

#include "stages/parse/dumpsys/fields.h"
#include "stages/parse/dumpsys/log.h"

enum { LEVEL, SCALE, VOLTAGE, TEMPERATURE, CHARGE, CURRENT, PLUGGED, VALUES };

static const char *const keys[PLUGGED] = {
    [LEVEL] = "level",           [SCALE] = "scale",
    [VOLTAGE] = "voltage",       [TEMPERATURE] = "temperature",
    [CHARGE] = "Charge counter", [CURRENT] = "current now",
};

typedef struct {
    gboolean known[VALUES];
    double values[VALUES];
} Battery;

static gboolean opens(Text line) {
    return text_has_key(line, TEXT("Current Battery Service state"));
}

static void add(DumpLog *log, const Battery *battery, int index, Text name, const char *unit) {
    if (battery->known[index])
        dump_log_add(log, TRACK_COUNTER, name, unit, battery->values[index]);
}

/* Some vendors give volts. */
static void add_voltage(DumpLog *log, Battery *battery) {
    const double lowest_mv = 100;
    const Text name = TEXT("battery/voltage");
    if (battery->values[VOLTAGE] > 0 && battery->values[VOLTAGE] < lowest_mv) {
        battery->values[VOLTAGE] *= 1000;
        source_named_track(log->source, TRACK_COUNTER, name)->rescaled = TRUE;
    }
    add(log, battery, VOLTAGE, name, "mV");
}

static void end(DumpLog *log, gpointer state) {
    Battery *battery = state;
    if (battery->values[SCALE] > 0)
        battery->values[LEVEL] = 100 * battery->values[LEVEL] / battery->values[SCALE];
    add(log, battery, LEVEL, TEXT("battery/level"), "%");
    add_voltage(log, battery);
    add(log, battery, CHARGE, TEXT("battery/charge"), "µAh");
    add(log, battery, CURRENT, TEXT("battery/current"), ""); /* the vendor's unit and sign */
    add(log, battery, PLUGGED, TEXT("battery/plugged"), "");
    if (battery->known[TEMPERATURE])
        dump_log_add(log, TRACK_THERMAL, TEXT("battery"), NULL, battery->values[TEMPERATURE] / 10);
    *battery = (Battery){0};
}

static gboolean read_line(DumpLog *log, gpointer state, Text line) {
    Battery *battery = state;
    if (opens(line))
        end(log, battery);
    if (text_has_key(line, TEXT("(UPDATES STOPPED")))
        source_count_damage(log->source, ISSUE_DATA_LOSS,
                            "battery dumps with frozen values (run `dumpsys battery reset`)",
                            "line", log->line.number);
    Text key = text_take_until(&line, ':');
    line = text_trim(line);
    if (text_ends(key, TEXT(" powered"))) {
        battery->known[PLUGGED] = TRUE;
        battery->values[PLUGGED] = fmax(battery->values[PLUGGED], text_has_key(line, TEXT("true")));
    }
    gint64 number = 0;
    for (int i = 0; i < PLUGGED; i++) {
        if (battery->known[i] || !text_equal_any_case(key, text_of(keys[i])) ||
            !text_to_int(line, &number))
            continue;
        battery->known[i] = TRUE;
        battery->values[i] = (double)number;
    }
    return battery->known[LEVEL];
}

const DumpKind battery_dump = {
    .opens = opens,
    .read = read_line,
    .end = end,
    .state_size = sizeof(Battery),
    .why_empty = "the battery dump has no level: it was probably cut short",
};
