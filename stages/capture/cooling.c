#include "stages/capture/cooling.h"

#include <math.h>

#include "stages/capture/sources/sources.h"

#define NEAR_ENOUGH_C 1.0
enum { LONGEST_PAUSE_MS = 10000, FIRST_PAUSE_MS = 500 };

static double number_after(const char *dump, const char *key) {
    g_autofree char *pattern = g_strdup_printf("^\\s*%s: (-?\\d+)", key);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *number =
        g_regex_match(regex, dump ? dump : "", 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return number ? g_ascii_strtod(number, NULL) : NAN;
}

/* The battery is the one sensor that every version shows to the shell. */
static Warmth read_warmth(const Target *target) {
    g_autofree char *dump =
        target->kind == TARGET_ADB
            ? target_ask(target, "dumpsys battery; dumpsys thermalservice; true", NULL)
            : NULL;
    return (Warmth){number_after(dump, "temperature") / 10, number_after(dump, "Thermal Status")};
}

Warmth cooling_measure(const CaptureRequest *request, const Target *target) {
    /* A failure is reported by the launch. */
    if (request->launch.wanted)
        launch_stop_app(target, request->launch.app, NULL);
    return read_warmth(target);
}

static gboolean is_warmer(Warmth now, Warmth goal) {
    return now.battery_c > goal.battery_c + NEAR_ENOUGH_C || now.status > goal.status;
}

static void say_warmth(Say say, const char *what, Warmth now, Warmth goal) {
    if (now.status > goal.status)
        say("%s: its thermal status is %g, and was %g", what, now.status, goal.status);
    else
        say("%s: its battery is at %.1f °C, and was at %.1f °C", what, now.battery_c,
            goal.battery_c);
}

gboolean cooling_wait(const CaptureRequest *request, const Target *target, Warmth goal, Say say,
                      GError **error) {
    gint64 end_ms = g_get_monotonic_time() / 1000 + request->cool_down_ms;
    Warmth now = cooling_measure(request, target);
    if (is_warmer(now, goal) && request->cool_down_ms)
        say_warmth(say, "waiting for the phone to cool", now, goal);
    for (gint64 pause_ms = FIRST_PAUSE_MS; is_warmer(now, goal); now = read_warmth(target)) {
        gint64 left_ms = end_ms - g_get_monotonic_time() / 1000;
        if (left_ms <= 0) {
            say_warmth(say, "warning: this repeat starts on a warm phone", now, goal);
            break;
        }
        g_usleep((gulong)MIN(pause_ms, left_ms) * 1000);
        pause_ms = MIN(2 * pause_ms, LONGEST_PAUSE_MS);
    }
    g_autofree char *answer = target_ask(target, "true", error);
    return answer != NULL;
}
