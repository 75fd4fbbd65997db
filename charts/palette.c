#include "charts/palette.h"

#include <math.h>

enum { UNKNOWN_GREY = 0xc4c4c4, OTHER_GREY = 0x949494, RULE_GREY = 0x444444 };
enum { BAND_BLUE = 0xd3e3f0, ALARMING_BAND_PINK = 0xf8d7d5 };

/* Okabe and Ito's colours without their yellow, which is lost on white, then four of Paul Tol's. */
static const guint32 COLOURS[] = {0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0x56b4e9,
                                  0xcc79a7, 0x332288, 0x999933, 0x882255, 0x222222};
/* Their hues again. Merely lightened, the two blues would meet, and so would the two pinks. */
static const guint32 ON_DARK[G_N_ELEMENTS(COLOURS)] = {0x3d8bff, 0xf0b429, 0x2ec495, 0xf2703a,
                                                       0xa5e6f7, 0xf5b0d7, 0xa78bfa, 0xb4c93c,
                                                       0xd1478c, 0xf4f4f4};
/* Samples of viridis and of ColorBrewer's YlGnBu. */
static const guint32 RAMP[] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                               0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
static const guint32 HEAT[] = {0xfbf6bd, 0xc7e9b4, 0x7fcdbb, 0x41b6c4,
                               0x1d91c0, 0x225ea8, 0x253494, 0x081d58};
/* ColorBrewer's RdBu, with a middle dark enough to show on white. */
static const guint32 CHANGE[] = {0x2166ac, 0x67a9cf, 0xc1dcec, 0xe4e4e4,
                                 0xfbcfb6, 0xef8a62, 0xb2182b};
static const guint32 WARM[] = {0xf08a6c, 0xf6a65e, 0xf9c35f, 0xf3de7c};

static guint32 blend(const guint32 *stops, guint count, double fraction) {
    double place = fmin(fmax(fraction, 0), 1) * (count - 1);
    guint below = MIN((guint)place, count - 2);
    guint32 colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double from = (stops[below] >> shift) & 0xff;
        double to = (stops[below + 1] >> shift) & 0xff;
        colour |= (guint32)lround(from + (to - from) * (place - below)) << shift;
    }
    return colour;
}

guint32 ramp_colour(double fraction) {
    return blend(RAMP, G_N_ELEMENTS(RAMP), fraction);
}

guint32 heat_colour(double fraction) {
    return blend(HEAT, G_N_ELEMENTS(HEAT), fraction);
}

guint32 change_colour(double fraction) {
    return blend(CHANGE, G_N_ELEMENTS(CHANGE), isnan(fraction) ? 0.5 : (fraction + 1) / 2);
}

guint32 name_colour(const char *name) {
    enum { SHADES = 16 };
    guint32 mixed = g_str_hash(name) * 2654435761U; /* so that similar names differ */
    return blend(WARM, G_N_ELEMENTS(WARM), (double)(mixed >> 16 & (SHADES - 1)) / (SHADES - 1));
}

guint32 block_colour(BlockKind kind, gboolean on_path) {
    static const guint32 colours[] = {
        [BLOCK_RUNNING] = 0x007a5a, [BLOCK_RUNNABLE] = 0x56b4e9,  [BLOCK_IO] = 0xe69f00,
        [BLOCK_BLOCKED] = 0x882255, [BLOCK_SLEEPING] = 0x6b7280,  [BLOCK_UNKNOWN] = UNKNOWN_GREY,
        [BLOCK_SLICE] = 0xe2ddf0,   [BLOCK_MOMENT] = ALARM_COLOUR};
    if (on_path || kind >= BLOCK_SLICE)
        return colours[kind];
    return blend((guint32[]){colours[kind], 0xffffff}, 2, kind == BLOCK_SLEEPING ? 0.8 : 0.5);
}

gboolean colour_is_dark(guint32 colour) {
    return 0.299 * (colour >> 16) + 0.587 * ((colour >> 8) & 0xff) + 0.114 * (colour & 0xff) < 140;
}

guint32 colour_on_dark(guint32 colour) {
    for (guint i = 0; i < G_N_ELEMENTS(COLOURS); i++)
        if (COLOURS[i] == colour)
            return ON_DARK[i];
    if (colour == ALARM_COLOUR)
        return 0xff5c57;
    return blend((guint32[]){colour, 0xffffff}, 2, colour == RULE_GREY ? 0.6 : 0.2);
}

/* 0 for a series that takes the next colour in turn. */
static guint32 fixed_colour(const Chart *chart, guint index) {
    const Series *series = chart->series->pdata[index];
    gboolean xy = chart->kind == CHART_XY;
    if (chart->kind == CHART_TIMELINE)
        return block_colour(MIN(index, BLOCK_UNKNOWN), TRUE);
    if (xy && series->style == SERIES_BAND)
        return series->alarming ? ALARMING_BAND_PINK : BAND_BLUE;
    if (series->alarming)
        return ALARM_COLOUR;
    if (xy && series->style == SERIES_RULE)
        return RULE_GREY;
    if (series->name && g_ascii_strcasecmp(series->name, "unknown") == 0)
        return UNKNOWN_GREY;
    return series->name && g_ascii_strcasecmp(series->name, "other") == 0 ? OTHER_GREY : 0;
}

static guint coloured_before(const Chart *chart, guint index) {
    guint count = 0;
    for (guint i = 0; i < index; i++)
        count += !fixed_colour(chart, i);
    return count;
}

guint32 series_colour(const Chart *chart, guint index) {
    guint32 fixed = fixed_colour(chart, index);
    if (fixed)
        return fixed;
    guint place = coloured_before(chart, index);
    if (!chart->ordinal)
        return COLOURS[place % G_N_ELEMENTS(COLOURS)];
    guint steps = coloured_before(chart, chart->series->len);
    return ramp_colour(steps > 1 ? (double)place / (steps - 1) : 0.5);
}

static gboolean is_rule(const Chart *chart, guint index) {
    const Series *series = chart->series->pdata[index];
    return chart->kind == CHART_XY && series->style == SERIES_RULE;
}

guint series_pattern(const Chart *chart, guint index) {
    if (is_rule(chart, index)) {
        guint pattern = 1;
        for (guint i = 0; i < index; i++)
            pattern += is_rule(chart, i);
        return pattern;
    }
    if (chart->ordinal || fixed_colour(chart, index))
        return 0;
    return coloured_before(chart, index) / G_N_ELEMENTS(COLOURS);
}
