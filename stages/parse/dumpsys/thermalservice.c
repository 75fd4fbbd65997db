/* dumpsys thermalservice: the throttling status, and the sensors' current values. The cached
 * values that it also lists can be several degrees off. */
#include "stages/parse/dumpsys/fields.h"
#include "stages/parse/dumpsys/log.h"

#define STATUS TEXT("Thermal Status:")
#define CURRENT TEXT("Current temperatures from HAL")

static gboolean opens(Text line) {
    return text_has_key(line, TEXT("IsStatusOverride:")) || text_has_key(line, STATUS) ||
           text_has_key(line, CURRENT);
}

/* "30.9, mType=0, mName=AP, mStatus=0}" */
static gboolean read_sensor(DumpLog *log, Text rest) {
    enum { BATTERY_VOLTAGE = 6, BATTERY_PERCENTAGE = 8, COLDEST = -60, HOTTEST = 200 };
    Text value = text_take_until(&rest, ',');
    gint64 type = 0;
    if (!text_take_key(&rest, TEXT(" mType=")) || !text_take_int(&rest, &type) ||
        !text_take_key(&rest, TEXT(", mName=")) || !text_find(rest, TEXT(","))) {
        dump_log_damage(log, "temperatures that could not be read");
        return FALSE;
    }
    double celsius = 0; /* which is also what an absent sensor reads */
    if (!text_to_double(value, &celsius) || celsius == 0 || celsius < COLDEST ||
        celsius > HOTTEST || (type >= BATTERY_VOLTAGE && type <= BATTERY_PERCENTAGE))
        return FALSE;
    dump_log_add(log, TRACK_THERMAL, text_take_until(&rest, ','), NULL, celsius);
    return TRUE;
}

static gboolean read_line(DumpLog *log, gpointer state, Text line) {
    gboolean *in_current = state;
    if (text_take_key(&line, TEXT("Temperature{mValue=")))
        return *in_current && read_sensor(log, line);
    *in_current = text_has_key(line, CURRENT);
    gint64 status = 0;
    if (text_take_key(&line, STATUS) && text_to_int(line, &status))
        dump_log_add(log, TRACK_COUNTER, TEXT("thermal/status"), "", (double)status);
    return FALSE;
}

const DumpKind thermal_dump = {
    .opens = opens,
    .read = read_line,
    .state_size = sizeof(gboolean),
    .why_empty =
        "thermalservice has no current temperatures: the device probably lacks a thermal HAL",
};
